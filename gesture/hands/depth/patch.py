"""Draws a cut-out hand as the patch that HOG describes."""

import math

import cv2
import numpy as np

from gesture.hands.depth.cutter import Cutout
from gesture.hands.depth.palm import CROP_RADIUS
from gesture.hands.hand import PATCH_SIZE

# Standard deviations of a silhouette, across and along the hand.
_USUAL_SPREAD = np.array([0.72, 0.97])  # palm radii
_PATCH_SPREAD = np.array([9.8, 12.8])  # pixels
_CENTROID = np.array([PATCH_SIZE / 2 - 0.5, 0.6 * PATCH_SIZE])
# How far a silhouette is stretched towards the usual spread. All the way, a fist would lose its size.
_EVENING = 0.6


def draw_patch(cutout: Cutout) -> np.ndarray:
    silhouette, relief = cutout.drawing[:2]
    shaded = silhouette * (0.3 + 0.7 * relief)
    return cv2.warpAffine(shaded, _evening(cutout), (PATCH_SIZE, PATCH_SIZE))


def _evening(cutout: Cutout) -> np.ndarray:
    """The affine map from the crop that stands the hand upright, centres it, takes out its slant, and evens
    its height and width. A tilted hand is foreshortened and sheared, and this undoes much of that."""
    turn = cutout.palm.angle - cutout.crop.angle
    cos, sin = math.cos(turn), math.sin(turn)
    upright = np.array([[cos, sin], [-sin, cos]]) * cutout.crop.radius / (cutout.palm.radius * CROP_RADIUS)
    moments = cv2.moments(cutout.drawing[0])
    x, y, xx, xy, yy = (moments[name] / moments["m00"] for name in ("m10", "m01", "mu20", "mu11", "mu02"))
    (xx, xy), (_, yy) = upright @ [[xx, xy], [xy, yy]] @ upright.T + 0.02 * np.eye(2)
    slant = xy / yy
    spread = np.sqrt([xx - slant * xy, yy])
    across, along = _PATCH_SPREAD / _USUAL_SPREAD * (_USUAL_SPREAD / spread) ** _EVENING
    linear = np.array([[across, -slant * across], [0, along]]) @ upright
    return np.column_stack([linear, _CENTROID - linear @ (x, y)])
