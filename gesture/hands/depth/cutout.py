"""From a palm to the patch: remove the background, cut off the forearm, turn upright and scale."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from numba import njit

from gesture.hands.depth.palm import Palm
from gesture.hands.depth.rings import company, emptiest
from gesture.hands.depth.surface import Surface
from gesture.hands.hand import PATCH_SIZE

# The window is the patch at twice its resolution. Its lengths are in palm radii.
_WINDOW = 2 * PATCH_SIZE
_SIDE = 5.4
_ABOVE_PALM = 3.9
_WRIST = 1.3

# Millimetres from the palm's surface: least, usual and greatest reach of a hand.
_BEHIND = (40.0, 75.0, 130.0)
_BEFORE = (50.0, 90.0, 150.0)
_SMOOTH = 20.0  # mm between neighbours on one surface
_RELIEF = 45.0  # mm that take half of the patch's range of brightness

_RIGHT = (np.arange(_WINDOW) + 0.5) * _SIDE / _WINDOW - _SIDE / 2
_UP = _ABOVE_PALM - (np.arange(_WINDOW)[:, None] + 0.5) * _SIDE / _WINDOW
_FROM_PALM = np.hypot(_RIGHT, _UP)
_NOT_FOREARM = ((_FROM_PALM < _WRIST) | (np.abs(_RIGHT) > -1.3 * _UP)).astype(np.uint8)
_ON_PALM = _FROM_PALM < 0.8
_NEAR_PALM = (_FROM_PALM < 1.35).astype(np.uint8)
_BRIDGE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))


@dataclass(frozen=True, eq=False)
class Cutout:
    patch: np.ndarray
    outline: np.ndarray  # (n, 2) in the frame's pixels
    band: tuple[float, float]  # the foreground's least and greatest millimetres behind the palm


def cut_out(surface: Surface, palm: Palm) -> Cutout | None:
    """The hand around `palm`; None if nothing solid is there."""
    to_frame = _window_to_frame(palm)
    offsets = offsets_at(surface, palm, to_frame, (_WINDOW, _WINDOW))
    sample = np.ascontiguousarray(offsets[::3, ::3]).ravel()
    band = -emptiest(sample, -1.0, *_BEFORE), emptiest(sample, 1.0, *_BEHIND)
    seen = _attached(cv2.inRange(offsets, *band) & _NOT_FOREARM)
    if not seen.any():
        return None
    mask = _without_holes(seen, (~(offsets < np.inf) | (offsets < band[0])).view(np.uint8))

    # Normalised blurring carries the relief over holes and keeps the background out of it.
    weight = seen.astype(np.float32)
    offsets[seen == 0] = 0
    relief = _shrink(offsets, 0.9) / (_shrink(weight, 0.9) + np.float32(1e-3))
    brightness = 0.65 - 0.35 * relief / (_RELIEF + np.abs(relief))
    # Few pixels across a hand leave stairs in its outline, which HOG would take for shape.
    cover = _shrink(mask.astype(np.float32), max(0.7, 0.45 * PATCH_SIZE / _SIDE / palm.radius))
    patch = np.clip(1.6 * cover - 0.3, 0, 1) * brightness

    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    outline = max(contours, key=cv2.contourArea)[:, 0] @ to_frame[:, :2].T + to_frame[:, 2]
    return Cutout(patch.astype(np.float32), outline, band)


def offsets_at(surface: Surface, palm: Palm, to_frame: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Millimetres behind the palm on a grid that a 2×3 matrix maps to the frame; infinity for speckle and gaps."""
    reach = max(1, round(palm.radius / 14))
    tolerance = max(_SMOOTH * abs(palm.millimetre), 1.01 * surface.step)
    return _offsets(surface.depth, to_frame, *shape, palm.level, palm.millimetre, reach, tolerance)


def _window_to_frame(palm: Palm) -> np.ndarray:
    sin, cos = math.sin(palm.angle), math.cos(palm.angle)
    turn = palm.radius * np.array([[cos, -sin], [sin, cos]])
    corner = turn @ (_RIGHT[0], -_UP[0, 0]) + (palm.x, palm.y)
    return np.column_stack([turn * _SIDE / _WINDOW, corner])


def _attached(foreground: np.ndarray) -> np.ndarray:
    """The parts of `foreground` that reach the palm, across the thin invalid seams that sensors leave."""
    count, parts = cv2.connectedComponents(cv2.dilate(foreground, _BRIDGE), connectivity=4)
    on_palm = np.zeros(count, np.uint8)
    on_palm[parts[_ON_PALM]] = 1
    return on_palm.take(parts) & foreground


def _without_holes(seen: np.ndarray, unknown: np.ndarray) -> np.ndarray:
    """`seen` with pinholes closed, and with the enclosed gaps in the palm filled where no background shows."""
    enclosed = np.zeros_like(seen)
    closed = cv2.morphologyEx(seen, cv2.MORPH_CLOSE, _BRIDGE)
    cv2.drawContours(
        enclosed, cv2.findContours(closed, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], -1, 1, -1
    )
    return cv2.medianBlur(seen | (enclosed & unknown & _NEAR_PALM), 3)


def _shrink(window: np.ndarray, sigma: float) -> np.ndarray:
    return cv2.GaussianBlur(
        cv2.resize(window, (PATCH_SIZE, PATCH_SIZE), interpolation=cv2.INTER_AREA), (0, 0), sigma
    )


@njit(cache=True, nogil=True, error_model="numpy")
def _offsets(
    depth: np.ndarray,
    to_frame: np.ndarray,
    rows: int,
    columns: int,
    level: float,
    millimetre: float,
    reach: int,
    tolerance: float,
) -> np.ndarray:
    offsets = np.full((rows, columns), np.inf, np.float32)
    for row in range(rows):
        for column in range(columns):
            x = math.floor(to_frame[0, 0] * column + to_frame[0, 1] * row + to_frame[0, 2] + 0.5)
            y = math.floor(to_frame[1, 0] * column + to_frame[1, 1] * row + to_frame[1, 2] + 0.5)
            if not (0 <= x < depth.shape[1] and 0 <= y < depth.shape[0] and depth[y, x] > 0):
                continue
            offset = (depth[y, x] - level) / millimetre
            if (
                offset > 2 * _BEHIND[2]
                or company(depth, x, y, reach, 0, tolerance) + company(depth, x, y, reach, reach, tolerance)
                >= 3
            ):
                offsets[row, column] = offset
    return offsets
