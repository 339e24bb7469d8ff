"""Depth patch version 3: the sensor's relief inside the cutter's silhouette, with extended fingers hatched.

HOG sees directions and is blind to shades, so a thumb, an index and a hook with one outline look alike to it.
Hatching gives each a direction of its own, as strong as the cutter is sure.

Stored models depend on every number here, and on this version's weights: a change needs a new patch version.
"""

import cv2
import numpy as np

from gesture.hands.depth.cutter import Cutout
from gesture.hands.depth.finder import DepthFinder
from gesture.hands.depth.network import load_networks
from gesture.hands.depth.shading import normalising_warp, relief
from gesture.hands.hand import PATCH_SIZE
from gesture.sources.frame import Frame

STRAIGHT = 2  # the first of the cutter's maps of fingers, which `_HATCHES` lists

_NORMALISATION = 0.6
_FAINT = 0.15  # HOG would make as much of a faint haze as of an edge
_UNSURE, _SURE = 0.25, 0.9  # probabilities at which a hatch begins, and is at its darkest
_DARKEST = 0.6
_PERIOD = 4  # pixels; HOG's central differences miss a finer one

_ROWS, _COLUMNS = np.indices((PATCH_SIZE, PATCH_SIZE))
_OUTWARD = np.abs(_COLUMNS - (PATCH_SIZE - 1) / 2)
# Each is its own mirror image, so that either hand gives the same patch.
_ACROSS_THE_LINES = [
    _ROWS - 0.5,  # a straight index, middle or ring finger
    (_ROWS - _OUTWARD) / np.sqrt(2),  # a free thumb
    (_ROWS + _OUTWARD) / np.sqrt(2),  # a straight little finger
]
_HATCHES = (0.5 + 0.5 * np.cos(2 * np.pi / _PERIOD * np.array(_ACROSS_THE_LINES))).astype(np.float32)


def finder(frame: Frame, variant: str | None = None) -> DepthFinder:
    return DepthFinder(frame, variant, load_networks(3), draw_patch, _is_too_close)


def draw_patch(cutout: Cutout) -> np.ndarray:
    # Beyond the frame, the cutter only guesses.
    silhouette = cutout.drawing[0] * (cutout.channels[0] + cutout.channels[1])
    shaded = _ramp(silhouette, _FAINT, 1) * (0.3 + 0.7 * relief(cutout))
    warp = normalising_warp(cutout, _NORMALISATION)
    patch, *fingers = (
        cv2.warpAffine(layer, warp, (PATCH_SIZE, PATCH_SIZE))
        for layer in (shaded, *_ramp(cutout.drawing[STRAIGHT:], _UNSURE, _SURE))
    )
    return patch * (1 - _DARKEST * np.minimum((_HATCHES * fingers).sum(axis=0), 1))


def _ramp(values: np.ndarray, low: float, high: float) -> np.ndarray:
    return np.clip((values - low) / (high - low), 0, 1)


def _is_too_close(cutout: Cutout) -> bool:
    """The cutter decides, since in lossy video a hand may be as dark as a hole."""
    return bool(cutout.extras[0] > 0)
