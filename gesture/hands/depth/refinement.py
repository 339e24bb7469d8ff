"""Draws a newly found hand more exactly. One that is followed is placed again by each frame instead."""

from dataclasses import replace

import cv2
import numpy as np

from gesture.hands.depth.cutter import Cutout, cut_once
from gesture.hands.depth.network import Network
from gesture.hands.depth.palm import CROP_SIZE

_MOST_PASSES = 3
_SLACK = 0.5


def refined(cutout: Cutout, cutter: Network) -> Cutout:
    """The mean of two readings, of which one is of the crop's mirror image, since the two err differently.

    The crop moves to the mean of the palms so far, until a reading agrees with it.
    """
    palm = cutout.palm
    for index in range(_MOST_PASSES):
        before, cutout = cutout, cut_once(cutout.surface, palm, cutter, cutout.prior, mirror=index % 2 == 0)
        if cutout.is_well_placed(_SLACK):
            break
        palm = palm.halfway_to(cutout.palm)
    drawing = (_drawn_in(cutout, before) + cutout.drawing) / 2
    return replace(cutout, palm=cutout.palm.halfway_to(before.palm), drawing=drawing)


def _drawn_in(cutout: Cutout, other: Cutout) -> np.ndarray:
    """The drawing of `other`, in the crop of `cutout`."""
    from_frame = cv2.invertAffineTransform(cutout.crop.crop_to_frame())
    matrix = from_frame @ np.vstack([other.crop.crop_to_frame(), (0, 0, 1)])
    size = (CROP_SIZE, CROP_SIZE)
    return np.array(
        [cv2.warpAffine(one, matrix, size, borderMode=cv2.BORDER_REPLICATE) for one in other.drawing]
    )
