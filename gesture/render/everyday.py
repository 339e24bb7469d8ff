"""Scenes of ordinary life, which the depth networks learn from: several hands or none, faces, held things,
tight crops, and sensors at the limits of their range."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from gesture.render.capsules import Camera, capsule, draw_capsules
from gesture.render.encoding import encode
from gesture.render.hand_model import PALM_RADIUS
from gesture.render.placement import PlacedHand, Truth, place_hand
from gesture.render.poses import Pose
from gesture.render.scenes import add_behind, owner, room
from gesture.render.sensor import as_sensed, noise, sense
from gesture.render.skeleton import unit
from gesture.render.stance import View
from gesture.render.surroundings import FAR, furniture, person, plane
from gesture.sources.frame import Near


@dataclass(frozen=True, eq=False)
class EverydayScene:
    pixels: np.ndarray  # as a file holds them
    near: Near
    camera: Camera  # before the crop
    corner: np.ndarray  # x and y of the crop in the camera's image
    hands: dict[int, PlacedHand]  # by their place in what was to be shown
    too_close: bool  # the sensor lost most of the first hand


def everyday_scene(
    shown: Sequence[tuple[Pose, View]], radius: float, frame: tuple[int, int], rng: np.random.Generator
) -> EverydayScene:
    """The first hand has a palm of `radius` pixels. Another stays out if it would overlap or not be seen."""
    focal = max(110, radius * np.exp(rng.uniform(np.log(5), np.log(40))))
    camera, size = Camera(frame[0], frame[1], focal), rng.uniform(0.8, 1.14)
    distance = PALM_RADIUS * size * focal / radius
    margin = np.minimum(radius * (0.7 if rng.random() < 0.12 else 3.3), np.array(frame) / 2)
    spot = rng.uniform(margin, frame - margin)
    place = camera.point_at(spot[0], spot[1], distance)

    hands, nearest = _hands(shown, camera, place, size, rng)
    depth = room(camera, spot, distance, nearest, rng)
    for hand in hands.values():
        _add_arm(depth, hand, nearest, camera, rng)
    if not hands:
        _add_decoy(depth, place, radius, camera, rng)
    true_depth = np.minimum(depth, nearest)
    depth = sense(true_depth, distance, distance / focal, rng)
    if rng.random() < 0.12:
        _scatter(depth, true_depth > distance + rng.uniform(200, 600), distance, radius, rng)
    _lose_pixels(depth, distance, radius, rng)
    if too_close := bool(hands) and rng.random() < 0.02:
        depth[cv2.erode(nearest, np.ones((3, 3))) < distance + rng.uniform(0, 120)] = 0
        depth[depth < distance] = 0
    pixels, near = encode(depth, distance, rng)
    left, top, right, bottom = _crop(hands[0].truth if hands else None, spot, radius, frame, rng)
    return EverydayScene(
        pixels[top:bottom, left:right], near, camera, np.array([left, top]), hands, too_close
    )


def _hands(
    shown: Sequence[tuple[Pose, View]],
    camera: Camera,
    place: np.ndarray,
    size: float,
    rng: np.random.Generator,
) -> tuple[dict[int, PlacedHand], np.ndarray]:
    """The hands, and their depth image."""
    hands: dict[int, PlacedHand] = {}
    nearest = np.full((camera.height, camera.width), FAR, np.float32)
    for index, (pose, view) in enumerate(shown):
        if hands:
            aside = rng.choice([-1, 1]) * (120 + rng.exponential(130))
            place = hands[0].palm * rng.uniform(0.88, 1.2) + (aside, rng.normal(0, 70), 0)
        hand, layer = place_hand(pose, view, camera, place, size, rng), np.full_like(nearest, FAR)
        draw_capsules(layer, as_sensed(hand.capsules, rng), camera)
        if not hands or (layer.min() < FAR and np.maximum(layer, nearest).min() >= FAR):
            hands[index] = hand
            np.minimum(nearest, layer, out=nearest)
    return hands, nearest


def _add_arm(
    depth: np.ndarray, hand: PlacedHand, hands: np.ndarray, camera: Camera, rng: np.random.Generator
) -> None:
    """The forearm, its owner, and whatever the hand holds or lies on."""
    distance, radius = hand.palm[2], hand.truth.radius
    forearm, elbow = hand.forearm(rng)
    if rng.random() < 0.92:
        draw_capsules(depth, forearm, camera)
    behind = rng.random()
    clearance = rng.uniform(15, 70)
    if behind < 0.62:
        add_behind(depth, _body(owner(elbow, distance, rng), radius, camera, rng), hands, clearance)
    elif behind < 0.76:
        neck = hand.palm + (0, 130, 120) + rng.normal(0, (90, 80, 40))
        add_behind(depth, _body(person(neck, (-1, 1), rng), radius, camera, rng), hands, clearance)
    elif behind < 0.82:
        surface = plane(camera, camera.project(hand.palm), distance, rng.normal(0, 0.4, 2))
        add_behind(depth, surface, hands, rng.uniform(12, 50))
    if hand.extension[1:].max() < 3.6 and rng.random() < 0.15:
        # A wheel, a handle or a cup.
        thickness = rng.uniform(10, 30)
        grip = np.array([0, 80, 12 + thickness]) + rng.normal(0, 5, 3)
        along = np.array([1, rng.normal(0, 0.3), 0]) * rng.uniform(30, 220, (2, 1)) * [[-1], [1]]
        start, end = hand.in_space(grip + along)
        draw_capsules(depth, capsule(start, thickness, end, thickness), camera)


def _add_decoy(
    depth: np.ndarray, place: np.ndarray, radius: float, camera: Camera, rng: np.random.Generator
) -> None:
    """What is often taken for a hand, where the hand would be."""
    kind = rng.random()
    if kind < 0.5:
        # A head that is further away looks the size of a palm.
        capsules = person(place * rng.uniform(1, 1.8) + (0, 130, 60) + rng.normal(0, 25, 3), (-1, 1), rng)
    elif kind < 0.65:
        capsules = person(place + rng.normal((0, -100, 100), (170, 200, 30)), (-1, 1), rng)
    elif kind < 0.8:
        # An elbow.
        limbs = [place + 400 * unit(rng.normal((0, 0, 0.2), (1, 1, 0.3))) for _ in range(2)]
        capsules = np.array([capsule(place, 40, end, rng.uniform(22, 55)) for end in limbs])
    else:
        capsules = np.vstack([furniture(place, rng) for _ in range(2)])
    np.minimum(depth, _body(capsules, radius, camera, rng), out=depth)


def _body(capsules: np.ndarray, radius: float, camera: Camera, rng: np.random.Generator) -> np.ndarray:
    """With the bumps of clothes, hair and faces, and hollows such as eyes and an open mouth."""
    layer = np.full((camera.height, camera.width), FAR, np.float32)
    draw_capsules(layer, capsules, camera)
    bumps = noise(layer.shape, radius * rng.uniform(0.3, 1.2), rng) * np.float32(rng.uniform(1.5, 8))
    if rng.random() < 0.4:
        hollows = noise(layer.shape, radius * rng.uniform(0.5, 1), rng) - np.float32(rng.uniform(1, 1.8))
        bumps = bumps + np.clip(4 * hollows, 0, 1) * np.float32(rng.uniform(10, 50))
    return layer + bumps


def _scatter(
    depth: np.ndarray, dim: np.ndarray, subject: float, radius: float, rng: np.random.Generator
) -> None:
    """A time-of-flight lens scatters the light of a near subject, so what is `dim` speckles at its depth."""
    spread = np.float32(rng.uniform(60, 400))
    drift = noise(depth.shape, radius * rng.uniform(1.5, 5), rng) * np.float32(rng.uniform(0.3, 1.2))
    speckle = subject + spread * (noise(depth.shape, 1, rng) + drift + np.float32(rng.uniform(-0.5, 1.2)))
    np.copyto(depth, np.abs(speckle), where=dim)


def _lose_pixels(depth: np.ndarray, subject: float, radius: float, rng: np.random.Generator) -> None:
    """Holes, and all that lies beyond a band of depths."""
    if rng.random() < 0.2:
        depth[noise(depth.shape, radius * rng.uniform(0.15, 0.7), rng) > rng.uniform(1.3, 2.4)] = 0
    if rng.random() < 0.16:
        fringe = noise(depth.shape, radius * rng.uniform(0.2, 1), rng) * np.float32(rng.uniform(0, 30))
        depth[depth + fringe > subject + rng.uniform(70, 320)] = 0


def _crop(
    truth: Truth | None, spot: np.ndarray, radius: float, frame: tuple[int, int], rng: np.random.Generator
) -> list[int]:
    """Left, top, right and bottom. Data sets are often cropped to the hand, or to a face."""
    whole = [0, 0, *frame]
    if rng.random() > 0.2:
        return whole
    if truth is None:
        points = spot + radius * rng.uniform(1.2, 3, (2, 2)) * [[-1], [1]]
    else:
        wrist = truth.joints[0]
        points = np.vstack([truth.joints[1:], wrist + (wrist - spot) * rng.uniform(-0.3, 1)])
    margins = radius * (rng.uniform(-0.3, 0.4, (2, 2)) + rng.exponential(0.2))
    corners = np.clip(np.rint([points.min(axis=0) - margins[0], points.max(axis=0) + margins[1]]), 0, frame)
    return corners.astype(int).ravel().tolist() if np.ptp(corners, axis=0).min() > 1.5 * radius else whole
