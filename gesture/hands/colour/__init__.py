"""The colour route: two networks place 21 joints, which are drawn as relief for the same HOG and SVM."""

from collections.abc import Sequence
from copy import copy

import numpy as np

from gesture.hands.colour.search import search_still
from gesture.hands.colour.shape import to_hand
from gesture.hands.colour.tracker import Tracker
from gesture.hands.hand import Hand, Hands
from gesture.sources.frame import Frame


def find(frame: Frame, *, limit: int = 1, previous: Sequence[Hand] = (), explain: bool = False) -> Hands:
    """The most prominent hand. A stream's is followed, and a still is searched through."""
    tracker = None
    if isinstance(previous, Hands) and frame.time is not None and not explain:
        tracker = copy(previous.track) if isinstance(previous.track, Tracker) else Tracker()
        hand = tracker.follow(frame.pixels, frame.time)
    else:
        hand = find_colour_hand(frame.pixels, explain)
    return Hands([hand] if hand else [], track=tracker)


def find_colour_hand(bgr: np.ndarray, explain: bool = False) -> Hand | None:
    """The most prominent hand in a still. Raises ModelError if the networks can't be had."""
    landmarks = search_still(bgr)
    return to_hand(bgr, landmarks, explain) if landmarks else None
