"""Everyday scenes with the right answer: where each hand is, and its clean drawing."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from gesture.hands.depth.palm import Palm
from gesture.hands.depth.surface import Surface, read_surface
from gesture.model.prediction import OTHER
from gesture.render.everyday import everyday_scene
from rebuild.depth.drawings import DRAWN_RADIUS, DRAWN_SIDE, finger_states, true_drawing
from rebuild.depth.shapes import Shape, any_shape

_WIDE = 0.25  # share of scenes that show a whole room
_EMPTY = 0.2
_TWO_HANDS = 0.15
_WARPED = 0.16
_CUT_OFF = 0.5  # palm radii; a digit with a tip further beyond the frame can't be read


@dataclass(frozen=True, eq=False)
class TrueHand:
    palm: Palm
    drawing: np.ndarray  # as `true_drawing` gives it
    to_drawing: np.ndarray  # the affine map from the frame's pixels
    tips: np.ndarray  # (5, 2) in the frame's pixels
    states: np.ndarray  # as `finger_states` gives them
    form: str  # its name in `FORMS`, if it has one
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
    return [example_of([any_shape(rng) for _ in range(hands)], rng.random() < _WIDE, rng)]


def example_of(shapes: list[Shape], wide: bool, rng: np.random.Generator) -> Example:
    radius = math.exp(rng.uniform(*np.log((5, 14) if wide else (7, 26))))
    frame = (208, 156) if wide else (round(7.5 * radius),) * 2
    scene = everyday_scene([shape[1:] for shape in shapes], radius, frame, rng)
    hands = []
    for index, hand in scene.hands.items():
        (label, pose, _), truth = shapes[index], hand.truth
        x, y = np.array([truth.x, truth.y]) - scene.corner
        palm, zoom = Palm(x, y, truth.radius, truth.angle), DRAWN_RADIUS / truth.radius
        drawing = true_drawing(hand, scene.camera.zoomed(np.array([truth.x, truth.y]), zoom, DRAWN_SIDE))
        rows, columns = (np.flatnonzero(drawing[..., 0].any(axis=axis)) for axis in (1, 0))
        shift = DRAWN_SIDE / 2 - zoom * np.array([x, y]) - (columns[0], rows[0])
        tips = truth.joints[4::4] - scene.corner
        cut_off = np.maximum(-tips, tips - scene.pixels.shape[::-1]).max() > _CUT_OFF * truth.radius
        hands.append(
            TrueHand(
                palm,
                drawing[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1].copy(),
                np.column_stack([zoom * np.eye(2), shift]),
                tips,
                finger_states(pose),
                pose.form,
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
