"""Changes to a real depth frame that leave its digit as it is. They show whether we have fitted the sets."""

from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from recordings import Judged

from gesture import Recognizer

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


def judge_distorted(recognizer: Recognizer, judged: list[Judged], name: str) -> list[Judged]:
    rng = np.random.default_rng(0)
    again = []
    for one in judged:
        height, width = one.frame.pixels.shape
        box = one.prediction.box or (width // 3, height // 3, width // 3, height // 3)
        frame = replace(one.frame, pixels=DISTORTIONS[name](one.frame.pixels, box, rng))
        again.append(Judged(frame, one.truth, recognizer.predict(frame)))
    return again
