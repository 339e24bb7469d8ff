"""Depth patch version 2: the sensor's relief, inside the silhouette that `cutter_2.onnx` draws.

Stored models depend on every number here, and on those weights: a change needs a new patch version.
"""

import cv2
import numpy as np

from gesture.hands.depth.cutter import Cutout
from gesture.hands.depth.finder import DepthFinder
from gesture.hands.depth.network import load_networks
from gesture.hands.depth.shading import normalising_warp, relief
from gesture.hands.hand import PATCH_SIZE
from gesture.sources.frame import Frame

_NORMALISATION = 0.35


def finder(frame: Frame, variant: str | None = None) -> DepthFinder:
    return DepthFinder(frame, variant, load_networks(2), draw_patch, lambda cutout: cutout.is_hole)


def draw_patch(cutout: Cutout) -> np.ndarray:
    shaded = cutout.drawing[0] * (0.3 + 0.7 * relief(cutout))
    return cv2.warpAffine(shaded, normalising_warp(cutout, _NORMALISATION), (PATCH_SIZE, PATCH_SIZE))
