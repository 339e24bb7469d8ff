"""The colour route: two networks place 21 joints, which are drawn as relief for the same HOG and SVM."""

import numpy as np

from gesture.hands.colour.search import search_still
from gesture.hands.colour.shape import to_hand
from gesture.hands.hand import Hand


def find_colour_hand(bgr: np.ndarray, explain: bool = False) -> Hand | None:
    """The most prominent hand in a still. Raises ModelError if the networks can't be had."""
    landmarks = search_still(bgr)
    return to_hand(bgr, landmarks, explain) if landmarks else None
