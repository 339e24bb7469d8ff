"""From a palm to the hand's region: turn upright, remove the background and cut off the forearm."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from gesture.compiled import compiled
from gesture.hands.depth_v1.palm import Palm
from gesture.hands.depth_v1.rings import company, emptiest
from gesture.hands.depth_v1.surface import Surface

# The window stands upright around the palm. Its lengths are in palm radii.
PIXELS_PER_RADIUS = 20
_SIDE = 6.4
_ABOVE_PALM = 4.1
_WRIST = 1.25
_THIN = 0.33  # half the width of a thumb
_THIN_IF_NEAR = 0.5  # perspective fattens one that points at the camera

# Millimetres from the palm's surface: least, usual and greatest reach of a hand.
_FINGERS_BEHIND = (45.0, 100.0, 170.0)
_WRIST_BEHIND = (40.0, 65.0, 110.0)  # less, as the forearm often runs back from it
_BEFORE = (55.0, 110.0, 180.0)
_SMOOTH = 20.0  # mm between neighbours on one surface
_RECEDING = 10.0  # mm behind the palm
_HARD = 45.0  # mm across an outline
_DOUBTFUL_SCORE = 2.5
_LEAST_PALM = 0.3  # share of the palm that must be seen
_MOST_COVER = 0.45  # share of the window; a hand covers about a sixth

_WINDOW = round(_SIDE * PIXELS_PER_RADIUS)
_RIGHT = (np.arange(_WINDOW) + 0.5) / PIXELS_PER_RADIUS - _SIDE / 2
_UP = _ABOVE_PALM - (np.arange(_WINDOW)[:, None] + 0.5) / PIXELS_PER_RADIUS
_FROM_PALM = np.hypot(_RIGHT, _UP)
_TOWARDS_WRIST = np.clip(0.8 - _UP, 0, 1)
_ON_PALM = np.flatnonzero(_FROM_PALM < 0.8)
_NEAR_PALM = (_FROM_PALM < 1.35).view(np.uint8)
_PAST_WRIST = ((_FROM_PALM > _WRIST) & (np.abs(_RIGHT) < -1.6 * _UP)).view(np.uint8)
_BEYOND_HEEL = np.flatnonzero(_PAST_WRIST & (_FROM_PALM > _WRIST + 0.25))
_LEAST_LIMB = 0.08 * PIXELS_PER_RADIUS**2
_RIM = np.flatnonzero(np.pad(np.zeros((_WINDOW - 2, _WINDOW - 2)), 1, constant_values=1))
_SQUARE = np.ones((3, 3), np.uint8)
_BRIDGE = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))


@dataclass(frozen=True, eq=False)
class Cutout:
    """The hand in its upright window."""

    mask: np.ndarray  # 1 on the hand
    seen: np.ndarray  # 1 where the sensor measured it, too
    offsets: np.ndarray  # millimetres behind the palm where it is seen, else 0
    outline: np.ndarray  # (n, 2) in the frame's pixels
    band: tuple[float, float]  # the least and greatest offset of the foreground


def cut_out(surface: Surface, palm: Palm) -> Cutout | None:
    """The hand around `palm`; None if nothing solid is there, or nothing but a wall."""
    to_frame = _window_to_frame(palm)
    offsets = offsets_at(surface, palm, to_frame, (_WINDOW, _WINDOW))
    sample = offsets[::3, ::3].ravel()
    band = -emptiest(sample, -1.0, *_BEFORE), emptiest(sample, 1.0, *_FINGERS_BEHIND)
    at_wrist = min(band[1], emptiest(sample, 1.0, *_WRIST_BEHIND))
    farthest = (band[1] + _TOWARDS_WRIST * (at_wrist - band[1])).astype(np.float32)
    seen = _without_backdrop(((offsets > band[0]) & (offsets < farthest)).view(np.uint8), offsets)
    mask = _without_holes(seen, ((offsets == np.inf) | (offsets < band[0])).view(np.uint8))
    if cv2.countNonZero(mask) > 2 * _MOST_COVER * mask.size:
        return None
    mask = _attached(_without_forearm(mask, offsets))
    if mask.take(_ON_PALM).mean() < _LEAST_PALM or cv2.countNonZero(mask) > _MOST_COVER * mask.size:
        return None
    if palm.score < _DOUBTFUL_SCORE and not _has_hard_outline(mask, offsets):
        return None
    seen &= mask
    outline = max(_contours(mask), key=cv2.contourArea)[:, 0] @ to_frame[:, :2].T + to_frame[:, 2]
    return Cutout(mask, seen, np.where(seen, offsets, np.float32(0)), outline, band)


def offsets_at(surface: Surface, palm: Palm, to_frame: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Millimetres behind the palm, on a grid that a 2×3 matrix maps to the frame.

    Speckle and invalid pixels are infinitely far.
    """
    reach = max(1, round(palm.radius / 14))
    tolerance = max(_SMOOTH * abs(palm.millimetre), 3.01 * surface.step)
    offsets = np.full(shape, np.inf, np.float32)
    _fill_offsets(offsets, surface.depth, to_frame, palm.level, 1 / palm.millimetre, reach, tolerance)
    return offsets


def _window_to_frame(palm: Palm) -> np.ndarray:
    sin, cos = math.sin(palm.angle), math.cos(palm.angle)
    turn = palm.radius * np.array([[cos, -sin], [sin, cos]])
    corner = turn @ (_RIGHT[0], -_UP[0, 0]) + (palm.x, palm.y)
    return np.column_stack([turn / PIXELS_PER_RADIUS, corner])


def _parts(mask: np.ndarray, connectivity: int) -> tuple[int, np.ndarray]:
    return cv2.connectedComponents(mask, connectivity=connectivity)


def _contours(mask: np.ndarray) -> list[np.ndarray]:
    return list(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0])


def _without_backdrop(foreground: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Drops a face or wall close behind the hand: it leaves the window, and a step parts it from the palm."""
    least_rim = _WINDOW // 6
    if np.count_nonzero(foreground.take(_RIM)) < 2 * least_rim:
        return foreground
    smooth = _steps(offsets, _SQUARE) < _SMOOTH
    count, parts = _parts(foreground & smooth, 4)
    is_backdrop = np.bincount(parts.take(_RIM), minlength=count) >= least_rim
    is_backdrop[0] = is_backdrop[parts.take(_ON_PALM)] = False
    backdrop = is_backdrop.view(np.uint8).take(parts)
    return foreground & (1 - cv2.dilate(backdrop, _BRIDGE, iterations=2) * ((parts == 0) | backdrop))


def _without_holes(seen: np.ndarray, unknown: np.ndarray) -> np.ndarray:
    """`seen` less its specks, with the gaps in the palm filled where no background shows through."""
    outlines = _contours(cv2.morphologyEx(seen, cv2.MORPH_CLOSE, _BRIDGE))
    enclosed = cv2.drawContours(np.zeros_like(seen), outlines, -1, 1, cv2.FILLED)
    return cv2.medianBlur(seen | (enclosed & unknown & _NEAR_PALM), 3)


def _without_forearm(mask: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Cuts what lies past the wrist, but not a thumb or finger that a steep view turns that way.

    Those are thin and come towards the camera. A forearm is thick, or recedes.
    """
    count, limbs = _parts(mask & _PAST_WRIST, 8)
    half_widths = cv2.distanceTransform(mask, cv2.DIST_L2, 3).take(_BEYOND_HEEL) / PIXELS_PER_RADIUS
    depths, limb_of = offsets.take(_BEYOND_HEEL), limbs.take(_BEYOND_HEEL)
    is_kept = np.zeros(count, np.uint8)
    is_kept[0] = 1
    for limb in np.flatnonzero(np.bincount(limb_of)[1:] > _LEAST_LIMB) + 1:
        own = limb_of == limb
        receding = np.mean(depths[own] > _RECEDING)
        is_kept[limb] = half_widths[own].max() < (_THIN if receding > 0.5 else _THIN_IF_NEAR)
    return mask & is_kept.take(limbs)


def _has_hard_outline(mask: np.ndarray, offsets: np.ndarray) -> bool:
    """A bump on a wall slopes into its surroundings, where a hand ends in a step."""
    outside = (cv2.dilate(mask, _BRIDGE) - mask).view(bool)
    return bool(np.mean(_steps(offsets, _BRIDGE)[outside] > _HARD) > 0.5)


def _steps(offsets: np.ndarray, neighbourhood: np.ndarray) -> np.ndarray:
    return cv2.morphologyEx(np.minimum(offsets, 999), cv2.MORPH_GRADIENT, neighbourhood)


def _attached(mask: np.ndarray) -> np.ndarray:
    """The parts of `mask` that reach the palm, across the thin invalid seams that sensors leave."""
    count, parts = _parts(cv2.dilate(mask, _SQUARE), 8)
    on_palm = np.zeros(count, np.uint8)
    on_palm[parts.take(_ON_PALM)] = 1
    return on_palm.take(parts) & mask


@compiled(error_model="numpy")
def _fill_offsets(
    offsets: np.ndarray,
    depth: np.ndarray,
    to_frame: np.ndarray,
    level: float,
    gain: float,
    reach: int,
    tolerance: float,
) -> None:
    for row in range(offsets.shape[0]):
        for column in range(offsets.shape[1]):
            x = math.floor(to_frame[0, 0] * column + to_frame[0, 1] * row + to_frame[0, 2] + 0.5)
            y = math.floor(to_frame[1, 0] * column + to_frame[1, 1] * row + to_frame[1, 2] + 0.5)
            if not (0 <= x < depth.shape[1] and 0 <= y < depth.shape[0] and depth[y, x] > 0):
                continue
            offset = (depth[y, x] - level) * gain
            alike = 4 if offset > _FINGERS_BEHIND[2] else company(depth, x, y, reach, 0, tolerance)
            if alike >= 3 or alike + company(depth, x, y, reach, reach, tolerance) >= 3:
                offsets[row, column] = offset
