"""One kind for all frames of a recording."""

from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np

from gesture.errors import InputError
from gesture.sources.frame import Frame, Kind
from gesture.sources.pixels.opening import Opening

VOTE_EVERY = 5  # frames
_VOTES = 7
_LONGEST_CARD = 30  # frames looked at: a first picture that lasts longer is the scene itself


def kind_by_vote(early: Iterable[np.ndarray], to_frame: Callable[[np.ndarray], Frame]) -> Kind:
    """What most of some early frames are, so that neither a fade-in, a card nor one odd frame decides.

    If most are refused, as colour-mapped depth is, so is the recording.
    """
    votes: Counter[Kind | str] = Counter()
    opening = Opening()
    for pixels in early:
        if pixels.dtype == np.uint8 and (
            opening.shows_nothing(pixels) or 0 < opening.repeats < _LONGEST_CARD
        ):
            continue
        try:
            votes[to_frame(pixels).kind] += 1
        except InputError as corrupt:
            votes[str(corrupt)] += 1
        if votes.total() == _VOTES:
            break
    verdict = max(reversed(votes), key=votes.__getitem__, default="colour")
    if verdict == "depth":
        return "depth"
    if verdict == "colour":
        return "colour"
    raise InputError(verdict)
