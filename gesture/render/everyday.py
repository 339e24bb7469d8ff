"""Scenes of ordinary life, which the depth networks learn from: several hands or none, faces, held things,
tight crops, and sensors at the limits of their range."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from gesture.render.capsules import Camera, capsule, draw_capsules
from gesture.render.encoding import as_video, encode
from gesture.render.hand_model import PALM_RADIUS, fleshed
from gesture.render.placement import PlacedHand, Truth, place_hand
from gesture.render.poses import Pose
from gesture.render.range_faults import lose_pixels, lose_what_is_close, scatter, wrap
from gesture.render.scenes import add_behind, owner, room
from gesture.render.sensor import as_sensed, noise, sense, structured_light
from gesture.render.skeleton import unit
from gesture.render.stance import View
from gesture.render.surroundings import FAR, bust, furniture, person, plane
from gesture.sources.frame import Near

# Shares of the scenes.
_VIDEO = 0.16
_WRAPPED = 0.08
_TOO_CLOSE = 0.05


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
    too_close = False
    if rng.random() < _VIDEO:
        # Footage of many people was mostly taken with a pattern sensor, and saved as ordinary video.
        depth = _patterned(true_depth, distance, distance / focal, rng)
        lose_pixels(depth, distance, radius, rng)
        pixels, near = as_video(depth, distance, rng)
    else:
        depth = sense(true_depth, distance, distance / focal, rng)
        if rng.random() < 0.12:
            scatter(depth, true_depth > distance + rng.uniform(200, 600), distance, radius, rng)
        lose_pixels(depth, distance, radius, rng)
        if rng.random() < _WRAPPED:
            wrap(depth, distance, rng)
        if rng.random() < _TOO_CLOSE:
            subject = nearest if hands else np.where(true_depth < distance + 100, true_depth, FAR)
            too_close = lose_what_is_close(depth, subject, distance, rng) and bool(hands)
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
        hand = replace(hand, capsules=fleshed(hand.capsules, rng))
        draw_capsules(layer, as_sensed(hand.capsules, rng), camera)
        if not hands or (layer.min() < FAR and np.maximum(layer, nearest).min() >= FAR):
            hands[index] = hand
            np.minimum(nearest, _kneaded(layer, hand.truth.radius, rng), out=nearest)
    return hands, nearest


def _kneaded(layer: np.ndarray, radius: float, rng: np.random.Generator) -> np.ndarray:
    """With a smoother and less regular relief than capsules have, as flesh and most sensors give it."""
    inside = layer < FAR
    if rng.random() < 0.45:
        sigma, weights = radius * rng.uniform(0.03, 0.17), inside.astype(np.float32)
        sums, shares = (cv2.GaussianBlur(values, (0, 0), sigma) for values in (layer * weights, weights))
        layer = sums / (shares + 1e-9)
    bumps = noise(layer.shape, radius * rng.uniform(0.4, 1), rng) * np.float32(rng.uniform(0, 2.5))
    return np.where(inside, layer + bumps, np.float32(FAR))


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
    if hand.extension[1:].max() < 3.2 and rng.random() < 0.1:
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
    # A head that is further away looks the size of a palm.
    if kind < 0.35:
        capsules = bust(place * rng.uniform(1, 2.2), rng)
    elif kind < 0.52:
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


def _patterned(depth: np.ndarray, subject: float, pixel: float, rng: np.random.Generator) -> np.ndarray:
    """A pattern sensor with a wide baseline. Too few of its dots may fall on a fingertip to find it."""
    if rng.random() < 0.5:
        blunted = cv2.medianBlur(depth, 5 if pixel < 3.2 else 3)
        depth = np.where(
            noise(depth.shape, 20 / pixel, rng) > rng.uniform(-1, 1), np.maximum(depth, blunted), depth
        )
    return structured_light(depth, subject, pixel, rng, baselines=(45, 100))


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
