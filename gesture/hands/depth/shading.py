"""The relief and the framing that patch versions 2 and 3 share. Stored models depend on every number here."""

import math

import cv2
import numpy as np

from gesture.hands.depth.channels import offsets_in
from gesture.hands.depth.cutter import Cutout
from gesture.hands.depth.palm import CROP_RADIUS
from gesture.hands.hand import PATCH_SIZE

# Standard deviations of a silhouette, across and along the hand.
_USUAL_SPREAD = np.array([0.72, 0.97])  # palm radii
_PATCH_SPREAD = np.array([9.8, 12.8])  # pixels
_CENTROID = np.array([PATCH_SIZE / 2 - 0.5, 0.6 * PATCH_SIZE])
_HAND_DEPTH = 30  # from the palm, in its spreads; anything further shows through the hand's outline
_FEWEST = 20  # measured pixels


def relief(cutout: Cutout) -> np.ndarray:
    """From 0, far, to 1. It is the sensor's own wherever there is any, since the cutter would tidy an
    unfamiliar shape into a familiar one."""
    silhouette, drawn = cutout.drawing[:2]
    offsets = offsets_in(cutout.channels)
    measured = (silhouette > 0.8) & (cutout.channels[0] > 0) & (np.abs(offsets) < _HAND_DEPTH)
    if np.count_nonzero(measured) < _FEWEST:
        return drawn
    on_hand = np.sort(offsets[measured])
    near, middle, far = on_hand[np.array([1, 5, 9]) * on_hand.size // 10]
    height = (middle - offsets) / (far - near + 1e-3)
    weights = measured.astype(np.float32)
    relief = weights * (0.5 + 0.5 * height / (0.7 + np.abs(height)))
    return (_blurred(relief) + 1e-4 * drawn) / (_blurred(weights) + 1e-4)


def _blurred(values: np.ndarray) -> np.ndarray:
    """A slight blur, with a faint wide one that reaches across holes."""
    return cv2.GaussianBlur(values, (5, 5), 0.7) + 0.02 * cv2.GaussianBlur(values, (15, 15), 2.5)


def normalising_warp(cutout: Cutout, strength: float) -> np.ndarray:
    """The affine map from the crop that stands the hand upright, centres it, and evens its height and width,
    which undoes some of a tilt. Its slant stays: that tells horns from a 2.

    At a `strength` of 1, all silhouettes would have the usual spread, and a fist would lose its size.
    """
    turn = cutout.palm.angle - cutout.crop.angle
    cos, sin = math.cos(turn), math.sin(turn)
    upright = np.array([[cos, sin], [-sin, cos]]) * cutout.crop.radius / (cutout.palm.radius * CROP_RADIUS)
    moments = cv2.moments(cutout.drawing[0])
    x, y, xx, xy, yy = (moments[name] / moments["m00"] for name in ("m10", "m01", "mu20", "mu11", "mu02"))
    spread = np.sqrt(np.diag(upright @ [[xx, xy], [xy, yy]] @ upright.T) + 0.02)
    linear = np.diag(_PATCH_SPREAD / _USUAL_SPREAD * (_USUAL_SPREAD / spread) ** strength) @ upright
    return np.column_stack([linear, _CENTROID - linear @ (x, y)])
