"""Guesses at what a sensor meant where it was out of its range, for hands that the detector misses."""

import cv2
import numpy as np

from gesture.hands.depth.cutter import Cutout
from gesture.hands.depth.palm import CROP_SIZE
from gesture.hands.depth.surface import Surface, read_surface

_WRAPPED = 1 / 3  # share of the greatest depth

_STRAY = 0.03  # share of the frame's span of depths, by which a random depth differs from its neighbours
_LEAST_ROUGH, _MOST_SMOOTH = 0.06, 0.15  # shares of the pixels around one that lies in speckle
_NEIGHBOURS, _AROUND = np.ones((3, 3), np.uint8), (5, 5)
_GLANCE = 100  # samples along the frame's shorter side
_LEAST_SPECKLE = 0.003  # share of the frame
_PLATE, _BEHIND = 1.0, 1.1  # the depths of filled speckle and of the nearest surface, in spans


def unwrapped(surface: Surface) -> Surface | None:
    """With the nearest depths moved behind all others, or None if there are none to move.

    Time of flight starts again at 0 beyond its range, so that a wall may read as nearer than the hand.
    """
    quantiles = surface.quantiles
    if surface.near != "dark" or quantiles.size == 0 or quantiles[1] >= _WRAPPED * quantiles[-1]:
        return None
    depth = _valid_depths(surface)
    return read_surface(depth + quantiles[-1] * ((depth > 0) & (depth < _WRAPPED * quantiles[-1])), "dark")


def filled(surface: Surface) -> Surface | None:
    """With its speckle made into a plate before all else, or None if it has none.

    A hand that is too close leaves a hole, which many sensors sprinkle with random depths.
    """
    if surface.quantiles.size == 0:
        return None
    span = surface.quantiles[-2] - surface.quantiles[0] + np.float32(surface.step)
    glance = _valid_depths(surface, max(1, min(surface.pixels.shape) // _GLANCE))
    if _speckle(glance, span).mean() < _LEAST_SPECKLE:
        return None
    depth = _valid_depths(surface)
    behind = np.maximum(surface.sign * (depth - surface.quantiles[:: surface.sign][0]) / span, 0) + _BEHIND
    return read_surface(np.where(_speckle(depth, span), _PLATE, behind * (depth > 0)), "dark")


def lies_on_plate(cutout: Cutout) -> bool:
    """Whether most of a hand that was cut from a `filled` frame is speckle."""
    depth = cutout.surface.window(cutout.crop.crop_to_frame(), (CROP_SIZE, CROP_SIZE)).depth
    return cutout.lies_on(depth == _PLATE)


def _speckle(depth: np.ndarray, span: float) -> np.ndarray:
    """Invalid neighbours are left out, so that a surface which is merely full of holes isn't rough."""
    valid = depth > 0
    spread = cv2.dilate(depth, _NEIGHBOURS) - cv2.erode(np.where(valid, depth, np.inf), _NEIGHBOURS)
    alone = cv2.boxFilter(valid.view(np.uint8), -1, _NEIGHBOURS.shape, normalize=False) == 1
    rough = valid & (alone | (spread > _STRAY * span))
    roughs, smooths = (cv2.blur(mask.astype(np.float32), _AROUND) for mask in (rough, valid & ~rough))
    speckle = (roughs > _LEAST_ROUGH) & (smooths < _MOST_SMOOTH)
    return cv2.morphologyEx(speckle.view(np.uint8), cv2.MORPH_OPEN, _NEIGHBOURS)


def _valid_depths(surface: Surface, stride: int = 1) -> np.ndarray:
    pixels = surface.pixels[::stride, ::stride]
    return np.where(surface.is_valid(pixels), pixels, 0).astype(np.float32)
