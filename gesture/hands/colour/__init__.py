"""The colour route: two networks place 21 joints, which are drawn as relief for the same HOG and SVM."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import islice

import numpy as np

from gesture.hands.colour.landmarks import Landmarks
from gesture.hands.colour.light import Lighting, advice, plain
from gesture.hands.colour.search import is_proven, search_still
from gesture.hands.colour.shape import to_hand
from gesture.hands.colour.tracker import Tracker
from gesture.hands.hand import Hand, Hands
from gesture.sources.frame import Frame


def find(frame: Frame, *, limit: int = 1, previous: Sequence[Hand] = (), explain: bool = False) -> Hands:
    """The most prominent hands. A stream's are followed, and a still is searched through."""
    tracker = None
    if isinstance(previous, Hands) and frame.time is not None and not explain:
        tracker = copy(previous.track) if isinstance(previous.track, Tracker) else Tracker()
        hands = tracker.follow(frame.pixels, frame.time, limit)
    else:
        hands = list(islice(_hands_of_still(frame.pixels, explain), limit))
    return Hands(hands, message=None if hands else advice(frame.pixels), track=tracker)


def find_colour_hand(bgr: np.ndarray, explain: bool = False) -> Hand | None:
    """The most prominent hand in a still. Raises ModelError if the networks can't be had."""
    return next(_hands_of_still(bgr, explain), None)


def _hands_of_still(bgr: np.ndarray, explain: bool) -> Iterator[Hand]:
    """Only the plain frame's first hand may be a doubtful one: every further search is a chance to err."""
    lighting = Lighting(bgr)
    known: list[Landmarks] = []
    for correction in lighting.worth_trying():
        seen = lighting.corrected(correction)
        while found := [
            hand
            for hand in search_still(seen, known)
            if is_proven(hand) or (correction is plain and not known)
        ]:
            known += found
            yield from (to_hand(seen, hand, explain) for hand in found)
