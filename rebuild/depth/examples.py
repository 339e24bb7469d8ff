"""Everyday scenes with the right answer: where each hand is, and its clean drawing."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from gesture.hands.depth.palm import Palm
from gesture.hands.depth.surface import Surface, read_surface
from gesture.model.prediction import OTHER
from gesture.render.capsules import Camera, draw_capsules
from gesture.render.everyday import everyday_scene
from gesture.render.hand_model import FINGER_BONES, THUMB_BONES
from gesture.render.placement import PlacedHand
from gesture.render.poses import (
    DIGITS,
    FORMS,
    Pose,
    arbitrary_pose,
    crossed_at_tips,
    half_hooked,
    named_pose,
    random_form,
    random_pose,
    splayed,
    tensed,
)
from gesture.render.stance import View
from gesture.render.surroundings import FAR

_DIGIT_SHARES = np.array([0.16, 0.16, 0.26, 0.18, 0.24])
# Steep views vary the most, and the more so the more fingers are up, so they get extra frames.
_OUTSTRETCHED = {"1": 0.08, "2": 0.08, "3": 0.1, "4": 0.2, "5": 0.35}
# Shapes that differ from each other only in small things, with their shares.
_LOOKALIKES = {
    "thumb": 0.18,
    "crossed": 0.06,
    "hook": 0.12,
    "little": 0.07,
    "horns": 0.07,
    "thumb+index": 0.13,
    "index": 0.21,
    "index, others rounded": 0.1,
    "index+middle": 0.06,
}
_VARIED = {"hook": half_hooked, "crossed": crossed_at_tips}
_TENSED = 0.45
_WIDE = 0.25  # share of scenes that show a whole room
_EMPTY = 0.14
_TWO_HANDS = 0.15
_WARPED = 0.16
_CUT_OFF = 0.5  # palm radii; a digit with a tip further beyond the frame can't be read
_DRAWN_RADIUS = 13  # pixels
_DRAWN_SIDE = 100
_RIDGE = 5.0  # mm, the radius of a finger's ridge
_SKIN = 11.0  # mm; a ridge deeper than this lies behind something else
_RELIEF = 45.0  # mm that take half of the relief's range


@dataclass(frozen=True, eq=False)
class TrueHand:
    palm: Palm
    drawing: np.ndarray  # bytes: silhouette, relief, the fingers' ridges and the thumb's, along the last axis
    to_drawing: np.ndarray  # the affine map from the frame's pixels
    tips: np.ndarray  # (5, 2) in the frame's pixels
    extension: np.ndarray  # (5,) from the wrist to each tip, in palm radii
    label: str | None  # None: neither a digit nor plainly none


@dataclass(frozen=True, eq=False)
class Example:
    surface: Surface
    hands: list[TrueHand]
    too_close: bool

    def inverted(self) -> Surface:
        """The frame read with the wrong polarity."""
        return read_surface(self.surface.pixels, "bright" if self.surface.near == "dark" else "dark")


def random_example(rng: np.random.Generator) -> list[Example]:
    """Any shape, in any view, or none."""
    hands = 0 if rng.random() < _EMPTY else 1 + (rng.random() < _TWO_HANDS)
    return [example_of([_any_shape(rng) for _ in range(hands)], rng.random() < _WIDE, rng)]


def labelled_shape(label: str, rng: np.random.Generator) -> tuple[str, Pose, View]:
    name = random_form(label, rng)
    pose = _posed(name, rng)
    if label == OTHER:
        views = _telling_views(name)
        return label, pose, views[rng.integers(len(views))]
    if rng.random() < _OUTSTRETCHED[label]:
        return label, splayed(pose, rng), "outstretched"
    return label, pose, "loose"


def lookalike_shape(rng: np.random.Generator) -> tuple[str | None, Pose, View]:
    name = str(rng.choice(list(_LOOKALIKES), p=list(_LOOKALIKES.values())))
    views: list[View] = ["end-on", "end-on", "any"] if name == "thumb" else ["shown"]
    return FORMS[name].label, _posed(name, rng), views[rng.integers(len(views))]


def _telling_views(name: str) -> list[View]:
    """Those in which a shape can be told from a digit. Edge on, any raised fingers look like a 1."""
    if name == "crossed":
        return ["shown"]
    if name == "hook" or FORMS[name].raised.any():
        return ["shown", "loose"]
    return ["shown", "loose", "any", "any", "end-on"]


def _posed(name: str, rng: np.random.Generator) -> Pose:
    pose = named_pose(name, rng)
    if name in _VARIED and rng.random() < 0.7:
        pose = _VARIED[name](pose, rng)
    return tensed(pose, rng) if rng.random() < _TENSED else pose


def _any_shape(rng: np.random.Generator) -> tuple[str | None, Pose, View]:
    if rng.random() < 0.14:
        return lookalike_shape(rng)
    kind = rng.random()
    if kind < 0.46:
        return labelled_shape(str(rng.choice(DIGITS, p=_DIGIT_SHARES)), rng)
    if kind < 0.73:
        return labelled_shape(OTHER, rng)
    return None, arbitrary_pose(rng) if kind < 0.93 else random_pose(None, rng), "any"


def example_of(shapes: list[tuple[str | None, Pose, View]], wide: bool, rng: np.random.Generator) -> Example:
    radius = math.exp(rng.uniform(*np.log((5, 14) if wide else (7, 26))))
    frame = (208, 156) if wide else (round(7.5 * radius),) * 2
    scene = everyday_scene([shape[1:] for shape in shapes], radius, frame, rng)
    hands = []
    for index, hand in scene.hands.items():
        (label, pose, _), truth = shapes[index], hand.truth
        x, y = np.array([truth.x, truth.y]) - scene.corner
        palm, zoom = Palm(x, y, truth.radius, truth.angle), _DRAWN_RADIUS / truth.radius
        drawing = _drawing(hand, scene.camera.zoomed(np.array([truth.x, truth.y]), zoom, _DRAWN_SIDE))
        rows, columns = (np.flatnonzero(drawing[..., 0].any(axis=axis)) for axis in (1, 0))
        shift = _DRAWN_SIDE / 2 - zoom * np.array([x, y]) - (columns[0], rows[0])
        tips = truth.joints[4::4] - scene.corner
        cut_off = np.maximum(-tips, tips - scene.pixels.shape[::-1]).max() > _CUT_OFF * truth.radius
        hands.append(
            TrueHand(
                palm,
                drawing[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy(),
                np.column_stack([zoom * np.eye(2), shift]),
                tips,
                hand.extension,
                label if label == OTHER or (truth.shows(pose) and not cut_off) else None,
            )
        )
    example = Example(read_surface(scene.pixels, scene.near), hands, scene.too_close)
    return _warped(example, rng) if rng.random() < _WARPED else example


def _warped(example: Example, rng: np.random.Generator) -> Example:
    """As from a camera that is mounted askew, or registered to another's view: invalid all around."""
    height, width = example.surface.pixels.shape
    zoom = rng.uniform(0.85, 1.3)
    side = round(zoom * math.hypot(width, height) * rng.uniform(0.75, 1.05))
    warp = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(-180, 180), zoom)
    warp[:, 2] += (side - width) / 2, (side - height) / 2
    back = np.vstack([cv2.invertAffineTransform(warp), (0, 0, 1)])
    pixels = cv2.warpAffine(example.surface.pixels, warp, (side, side), flags=cv2.INTER_NEAREST)
    hands = []
    for hand in example.hands:
        tips = hand.tips @ warp[:, :2].T + warp[:, 2]
        label = hand.label if hand.label == OTHER or 0 <= tips.min() <= tips.max() < side else None
        palm, to_drawing = hand.palm.mapped(warp), hand.to_drawing @ back
        hands.append(replace(hand, palm=palm, to_drawing=to_drawing, tips=tips, label=label))
    return Example(read_surface(pixels, example.surface.near), hands, example.too_close)


def _drawing(hand: PlacedHand, camera: Camera) -> np.ndarray:
    thin = hand.capsules.copy()
    thin[:, 3::4] = _RIDGE * hand.size
    layers = np.full((3, camera.height, camera.width), FAR, np.float32)
    for layer, capsules in zip(layers, (hand.capsules, thin[FINGER_BONES], thin[THUMB_BONES]), strict=True):
        draw_capsules(layer, capsules, camera)
    silhouette, offsets = layers[0] < FAR, layers[0] - hand.palm[2]
    relief = 0.5 - 0.5 * offsets / (_RELIEF + np.abs(offsets))
    ridges = layers[1:] - layers[0] < _SKIN
    return np.rint(255 * np.dstack([silhouette, relief, *ridges]) * silhouette[..., None]).astype(np.uint8)
