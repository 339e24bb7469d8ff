"""Whole depth frames: a hand on a person in a room, seen by a faulty sensor."""

from dataclasses import dataclass

import numpy as np

from gesture.model.prediction import NONE
from gesture.render.capsules import Camera, capsule, draw_capsules
from gesture.render.hand_model import PALM_RADIUS
from gesture.render.placement import Truth, place_hand
from gesture.render.poses import Pose, random_pose
from gesture.render.sensor import as_sensed, noise, sense
from gesture.render.skeleton import unit
from gesture.render.stance import View
from gesture.render.surroundings import FAR, SHOULDER, desk, furniture, person, plane, slab

_CLEARANCE = 50.0  # mm that the rest of the scene keeps behind the hand


@dataclass(frozen=True, eq=False)
class Scene:
    depth: np.ndarray  # float32 millimetres, 0 where invalid
    distance: float  # to the hand, or to whatever stands in its place
    truth: Truth | None


@dataclass(frozen=True)
class Shot:
    """How a scene is framed."""

    width: int = 320
    height: int = 240
    palm: tuple[float, float] = (16, 28)  # least and greatest radius in pixels
    view: View = "shown"


def render_frame(label: str, rng: np.random.Generator) -> np.ndarray:
    """A 320×240 frame of 16-bit millimetres that shows a digit, `other` or `none`."""
    while True:
        pose = None if label == NONE else random_pose(label, rng)
        scene = render_scene(pose, Shot(), rng)
        if pose is None or scene.truth is None or scene.truth.shows(pose):
            return np.rint(scene.depth).astype(np.uint16)


def render_scene(pose: Pose | None, shot: Shot, rng: np.random.Generator) -> Scene:
    """A random scene around a hand in `pose`, or without one."""
    radius = np.exp(rng.uniform(*np.log(shot.palm)))
    size = rng.uniform(0.82, 1.12)
    camera = Camera(shot.width, shot.height, rng.uniform(max(210, 7.5 * radius), max(420, 24 * radius)))
    distance = PALM_RADIUS * size * camera.focal / radius
    frame = np.array([shot.width, shot.height])
    margin = np.minimum(3.6 * radius, frame / 2)
    spot = rng.uniform(margin, frame - margin)
    place = camera.point_at(spot[0], spot[1], distance)

    hand = np.full((shot.height, shot.width), FAR, np.float32)
    truth, attached = None, []
    if pose is None:
        attached = [person(place + rng.normal(0, (150, 150, 30)), (-1, 1), rng)] * (rng.random() < 0.65)
    else:
        placed = place_hand(pose, shot.view, camera, place, size, rng)
        draw_capsules(hand, as_sensed(placed.capsules, rng), camera)
        truth = placed.truth

    depth = room(camera, spot, distance, hand, rng)
    if pose is not None:
        forearm, elbow = placed.forearm(rng)
        if rng.random() < 0.9:
            draw_capsules(depth, forearm, camera)
            attached = [owner(elbow, distance, rng)] * (rng.random() < 0.8)
    for capsules in attached:
        layer = np.full_like(depth, FAR)
        draw_capsules(layer, capsules, camera)
        add_behind(depth, layer + noise(depth.shape, radius * 0.8, rng) * np.float32(3), hand)
    return Scene(sense(np.minimum(depth, hand), distance, distance / camera.focal, rng), distance, truth)


def owner(elbow: np.ndarray, distance: float, rng: np.random.Generator) -> np.ndarray:
    """The upper arm from `elbow`, and the person it belongs to."""
    side = int(rng.choice([-1, 1]))
    shoulder = elbow + 290 * unit(np.array([rng.normal(0, 0.5), rng.uniform(-1, 0.1), rng.uniform(0.1, 1)]))
    shoulder[2] = max(shoulder[2], distance + rng.uniform(170, 300))
    upper_arm = capsule(elbow, rng.uniform(38, 50), shoulder, rng.uniform(48, 60))
    return np.vstack([upper_arm, person(shoulder - (side * SHOULDER, 55, 0), (-side,), rng)])


def room(
    camera: Camera, spot: np.ndarray, distance: float, hand: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """A wall, with furniture, a desk and bystanders at any distance before it."""
    gap = np.exp(rng.uniform(np.log(130), np.log(4000)))
    depth = np.full_like(hand, FAR)
    if rng.random() < 0.85:
        add_behind(depth, plane(camera, spot, distance + gap, rng.normal(0, 0.35, 2)), hand)
    for _ in range(rng.integers(0, 7)):
        away = distance * rng.uniform(0.55, 1.1) if rng.random() < 0.25 else distance + gap * rng.random()
        place = camera.point_at(rng.uniform(0, camera.width), rng.uniform(0, camera.height), away)
        kind = rng.random()
        if kind < 0.35:
            layer = slab(camera, away, rng)
        elif kind < 0.47:
            layer = desk(camera, away, rng)
        else:
            layer = np.full_like(hand, FAR)
            draw_capsules(layer, furniture(place, rng) if kind < 0.9 else person(place, (-1, 1), rng), camera)
        if not np.any((layer < hand + _CLEARANCE) & (hand < FAR)):
            np.minimum(depth, layer, out=depth)
    return depth


def add_behind(depth: np.ndarray, layer: np.ndarray, hand: np.ndarray, clearance: float = _CLEARANCE) -> None:
    """Draws `layer`, moved back as far as it takes to leave the hand in plain view."""
    covered = hand < FAR
    overlap = float(np.max(hand[covered] + clearance - layer[covered], initial=0))
    np.minimum(depth, layer + np.float32(overlap), out=depth)
