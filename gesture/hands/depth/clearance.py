"""Tells a hand that is held out from one that lies on a face, a chest or a table."""

import cv2
import numpy as np

from gesture.hands.depth.channels import offsets_in
from gesture.hands.depth.cutter import Cutout
from gesture.hands.depth.palm import CROP_PALM

_RING = (2, 7)  # pixels of the crop from the silhouette; the nearer ones mix hand and background
_MOST_TOUCHING = 0.15  # share of the ring


def hand_stands_clear(cutout: Cutout) -> bool:
    """Whether little beside its upper half is at its own depth. The hand's own relief is the unit."""
    silhouette, offsets, valid = cutout.drawing[0], offsets_in(cutout.channels), cutout.channels[0] > 0
    own = np.sort(offsets[valid & (silhouette > 0.8)])
    if own.size == 0:
        return True
    near, middle, far = own[np.array([1, 5, 9]) * own.size // 10]
    upper = slice(int(CROP_PALM[1]))
    away = cv2.distanceTransform((silhouette[upper] <= 0.5).view(np.uint8), cv2.DIST_L2, 3)
    ring = (away > _RING[0]) & (away <= _RING[1])
    touching = ring & valid[upper] & (np.abs(offsets[upper] - middle) < far - near + 1)
    return bool(np.count_nonzero(touching) <= _MOST_TOUCHING * np.count_nonzero(ring))
