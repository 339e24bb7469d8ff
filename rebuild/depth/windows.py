"""What the detector learns from: windows of scenes at every size, with their heat maps."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from gesture.hands.depth.channels import detector_channels
from gesture.hands.depth.detector import RADII, STRIDE, cell_palm
from rebuild.depth.examples import Example

_SIDE = 80
_CELLS = _SIDE // STRIDE
_ROWS, _COLUMNS = (np.indices((_CELLS, _CELLS)) + 0.5) * STRIDE - 0.5
_INVERTED = 0.12
_MARGIN = 1.35  # a palm up to this much beyond `RADII` counts neither as a hand nor as none


def random_window(examples: Sequence[Example], rng: np.random.Generator) -> tuple[np.ndarray, ...]:
    """Channels, wanted heat, the weight of each cell's heat, wanted corrections, and their weight."""
    example = examples[int(rng.integers(len(examples)))]
    inverted = rng.random() < _INVERTED and not example.too_close
    to_frame = _random_view(example, rng)
    channels = detector_channels(
        example.inverted() if inverted else example.surface, to_frame, (_SIDE, _SIDE)
    )
    heat, weights, placed = np.zeros((3, _CELLS, _CELLS), np.float32)
    corrections = np.zeros((6, _CELLS, _CELLS), np.float32)
    weights += 1
    for hand in [] if inverted else example.hands:
        palm = hand.palm.mapped(cv2.invertAffineTransform(to_frame))
        if not RADII[0] / _MARGIN < palm.radius < RADII[1] * _MARGIN:
            continue
        away = np.hypot(_COLUMNS - palm.x, _ROWS - palm.y)
        near = away < max(0.8 * STRIDE, 0.7 * palm.radius)
        in_view = channels[:2, int(palm.y) % _SIDE, int(palm.x) % _SIDE].any() and away.min() < 0.71 * STRIDE
        weights[away < max(1.3 * STRIDE, 1.2 * palm.radius)] = 0.1
        if not in_view or not RADII[0] <= palm.radius <= RADII[1]:
            weights[away < 2 * palm.radius + STRIDE] = 0
            continue
        nearest = np.unravel_index(away.argmin(), away.shape)
        heat[nearest], weights[near], weights[nearest] = 1, 0, 1
        openness = np.linalg.norm(hand.tips - (hand.palm.x, hand.palm.y), axis=1).max() / hand.palm.radius / 3
        for row, column in np.argwhere(near).tolist():
            corrections[:, row, column] = *cell_palm(row, column).correction(palm), openness
        placed[near] = 1 / near.sum()
    return channels, heat, weights, corrections, placed


def _random_view(example: Example, rng: np.random.Generator) -> np.ndarray:
    """The affine map from the window's pixels to the frame's."""
    frame = np.array(example.surface.pixels.shape[::-1])
    coarsest = frame.max() / 28
    if example.hands and rng.random() < 0.85:
        palm = example.hands[0].palm
        pixel = math.exp(rng.uniform(*np.log(palm.radius / np.array([RADII[1], RADII[0]]))))
        pixel = min(pixel, coarsest * rng.uniform(0.6, 1))
        centre = np.array([palm.x, palm.y]) + pixel * rng.uniform(-22, 22, 2)
    else:
        pixel, centre = coarsest * math.exp(rng.uniform(-2, 0)), frame * rng.random(2)
    # The window holds as much of the frame as it can.
    slack = np.abs(frame - pixel * _SIDE) / 2 + 2 * pixel
    centre = np.clip(centre, frame / 2 - slack, frame / 2 + slack)
    angle = rng.integers(4) * math.pi / 2 if rng.random() < 0.15 else 0
    cos, sin = pixel * math.cos(angle), pixel * math.sin(angle)
    linear = np.array([[cos, -sin], [sin, cos]]) * (rng.choice([-1, 1]), 1)
    return np.column_stack([linear, centre - linear @ np.full(2, _SIDE / 2)])
