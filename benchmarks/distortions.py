"""Changes to a real depth frame that leave its digit as it is. They show whether we have fitted the sets."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
from recordings import Judged

from gesture import Recognizer
from gesture.sources.frame import Frame
from gesture.tracking.search import find_hands

Box = tuple[int, int, int, int]
Distortion = Callable[[np.ndarray, Box, np.random.Generator], np.ndarray]


def _rotated(depth: np.ndarray, degrees: float) -> np.ndarray:
    """On a canvas that holds the whole frame, with invalid corners."""
    side = round(np.hypot(*depth.shape))
    centre = np.array(depth.shape[::-1]) / 2
    matrix = cv2.getRotationMatrix2D(tuple(centre), degrees, 1)
    matrix[:, 2] += side / 2 - centre
    return cv2.warpAffine(depth, matrix, (side, side), flags=cv2.INTER_NEAREST)


def _inverted(depth: np.ndarray) -> np.ndarray:
    return np.where(depth > 0, int(depth.max()) + 1 - depth.astype(int), 0).astype(depth.dtype)


def _requantised(depth: np.ndarray, levels: int) -> np.ndarray:
    low, high = depth[depth > 0].min(), depth.max()
    return np.where(depth > 0, 1 + np.rint((depth - float(low)) / (high - low) * (levels - 1)), 0).astype(
        np.uint8
    )


def _with_holes(depth: np.ndarray, box: Box, rng: np.random.Generator) -> np.ndarray:
    """5% of the frame goes invalid, in discs about half as wide as a finger."""
    radius = max(1, round(max(box[2:]) / 45))
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * radius + 1,) * 2)
    holes = cv2.dilate((rng.random(depth.shape) < 0.05 / disc.sum()).astype(np.uint8), disc)
    return depth * (holes == 0)


def _with_nearer_object(depth: np.ndarray, box: Box, rng: np.random.Generator) -> np.ndarray:
    """A ball or a box as large as a fist, a third nearer than the hand, and clear of it."""
    x, y, width, height = box
    hand = depth[y : y + height, x : x + width]
    level = 0.67 * np.percentile(hand[hand > 0], 15)
    radius = max(width, height) * rng.uniform(0.2, 0.35)
    rows, columns = np.indices(depth.shape)
    clear = np.maximum(abs(columns - x - width / 2) - width / 2, abs(rows - y - height / 2) - height / 2)
    row, column = rng.choice(np.argwhere(clear > 1.1 * radius))
    is_ball = rng.random() < 0.5
    apart = (np.hypot if is_ball else np.maximum)(abs(rows - row), abs(columns - column)) / radius
    bulge = np.sqrt(np.maximum(1 - apart**2, 0)) * is_ball
    return np.where(apart < 1, np.rint(level * (1 - 0.08 * bulge)), depth).astype(depth.dtype)


def _on_hand(depth: np.ndarray, box: Box) -> float:
    """The hand's depth."""
    x, y, width, height = box
    middle = depth[y + height // 3 : y + 2 * height // 3 + 1, x + width // 3 : x + 2 * width // 3 + 1]
    return float(np.percentile(middle[middle > 0], 35)) if middle.any() else float(depth.max())


def _band(depth: np.ndarray) -> float:
    """About 40 cm. The 8-bit sets have no unit."""
    return 60 if depth.dtype == np.uint8 else 400


def _enlarged(depth: np.ndarray, box: Box) -> np.ndarray:
    """The hand fills over half of the frame's height, which becomes 480 pixels."""
    x, y, width, height = box
    rows, columns = (round(share * max(width, height)) for share in (0.9, 1.2))
    row, column = y + height // 2, x + width // 2
    crop = depth[max(row - rows, 0) : row + rows, max(column - columns, 0) : column + columns]
    return cv2.resize(crop, None, fx=240 / rows, fy=240 / rows, interpolation=cv2.INTER_NEAREST)


def _with_shadows(depth: np.ndarray, box: Box, rng: np.random.Generator) -> np.ndarray:
    """A projector's shadow as wide as a finger beside whatever is near, ragged edges, and holes."""
    finger = max(2, round(max(box[2:]) / 12))
    near = ((depth > 0) & (depth < _on_hand(depth, box) + _band(depth) / 4)).astype(np.uint8)
    shadow = cv2.dilate(near, np.ones((1, finger + 1), np.uint8), anchor=(0, 0)) > near
    blotches = cv2.GaussianBlur(rng.normal(size=depth.shape), (0, 0), finger / 4)
    blotches /= blotches.std()
    edge = cv2.morphologyEx(near, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8)) > 0
    return depth * ~(shadow | (blotches > 1.6) | (edge & (blotches > 0.3)))


def _near_bright(depth: np.ndarray, box: Box) -> np.ndarray:
    """A band of depths from just before the hand, and black beyond it."""
    grey = 215 - 215 * (depth - _on_hand(depth, box)) / (1.5 * _band(depth))
    return (np.clip(np.rint(grey), 0, 255) * (depth > 0)).astype(np.uint8)


def _as_jpeg(grey: np.ndarray) -> np.ndarray:
    return cv2.imdecode(cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, 75])[1], cv2.IMREAD_GRAYSCALE)


def _wrapped(depth: np.ndarray, box: Box, rng: np.random.Generator) -> np.ndarray:
    """Time of flight whose range starts again 600 mm behind the hand, so that the wall reads as nearer."""
    return depth % round(_on_hand(depth, box) + 600)


def _too_close(depth: np.ndarray, box: Box, rng: np.random.Generator) -> np.ndarray:
    """All within 100 mm behind the hand is a hole, of which 10% to 90% is sprinkled with random depths."""
    hole = (depth > 0) & (depth < _on_hand(depth, box) + 100)
    sprinkles = rng.integers(1, depth.max(), depth.shape) * (rng.random(depth.shape) < rng.uniform(0.1, 0.9))
    return np.where(hole, sprinkles, depth).astype(depth.dtype)


DISTORTIONS: dict[str, Distortion] = {
    "mirrored": lambda depth, *_: depth[:, ::-1],
    "turned 35°": lambda depth, *_: _rotated(depth, 35),
    "turned 90°": lambda depth, *_: np.rot90(depth),
    "turned 180°": lambda depth, *_: np.rot90(depth, 2),
    "halved": lambda depth, *_: depth[::2, ::2],
    "doubled": lambda depth, *_: depth.repeat(2, axis=0).repeat(2, axis=1),
    "inverted": lambda depth, *_: _inverted(depth),
    "re-quantised to 128 levels": lambda depth, *_: _requantised(depth, 128),
    "5% holes": _with_holes,
    "an object nearer than the hand": _with_nearer_object,
}
CORRUPTED_SETS = ("senz3d", "kinect2", "kinect1", "asl-digits")
# What close hands from other sensors and programs look like. They take frames in which near is dark.
CORRUPTIONS: dict[str, Distortion] = {
    "enlarged": lambda depth, box, _: _enlarged(depth, box),
    "holes and shadows": _with_shadows,
    "near-bright JPEG": lambda depth, box, _: _as_jpeg(_near_bright(depth, box)),
    "all three": lambda depth, box, rng: _as_jpeg(
        _enlarged(_near_bright(depth, box) * (_with_shadows(depth, box, rng) > 0), box)
    ),
}
# What sensors do at the limits of their range. They take frames in millimetres.
OUT_OF_RANGE: dict[str, Distortion] = {"wrapped": _wrapped, "too close": _too_close}


@cache
def _box(frame: Frame) -> Box:
    """By the frozen finder, so that every model is shown the same frames."""
    height, width = frame.pixels.shape
    hands = find_hands(frame, 1).hands
    return hands[0].box if hands else (width // 3, height // 3, width // 3, height // 3)


def judge_distorted(recognizer: Recognizer, judged: list[Judged], name: str) -> list[Judged]:
    distort, rng = (DISTORTIONS | CORRUPTIONS | OUT_OF_RANGE)[name], np.random.default_rng(0)
    again = []
    for one in judged:
        frame = replace(one.frame, pixels=distort(one.frame.pixels, _box(one.frame), rng))
        again.append(Judged(frame, one.truth, recognizer.predict(frame)))
    return again
