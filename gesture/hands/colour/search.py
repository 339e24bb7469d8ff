"""Which hand of a colour frame counts: searched for in a still, followed in a stream."""

import math
from collections.abc import Iterable

import numpy as np

from gesture.hands.colour.landmarks import Landmarks, read_landmarks
from gesture.hands.colour.network import Square
from gesture.hands.colour.palms import find_palms

# The landmark network's belief in a hand, at which:
_WORTH_REFRAMING = 0.1
_STILL_THERE = 0.5
_FOUND = 0.8
_SURE = 0.95

_LOOK_AROUND_EVERY = 0.5  # seconds between searches for a rival to the hand that is followed
_RIVAL_MARGIN = 1.15  # so that two like hands don't take turns


def search(bgr: np.ndarray) -> Landmarks | None:
    """The most prominent hand of the first view that surely has one, or else the likeliest hand of all."""
    return _search(bgr, _views(bgr))


class Tracker:
    """Follows one stream's hand from frame to frame, which mostly spares the palm detector."""

    def __init__(self) -> None:
        self._hand: Landmarks | None = None
        self._searched_at = 0.0
        self._searches = 0

    def follow(self, bgr: np.ndarray, time: float) -> Landmarks | None:
        hand = read_landmarks(bgr, self._hand.square()) if self._hand else None
        if hand is None or hand.presence < _STILL_THERE:
            # The further views take turns, so that an empty room keeps up with the camera.
            whole, *further = _views(bgr)
            hand = _search(bgr, [whole, further[self._searches % len(further)]])
            self._searched_at, self._searches = time, self._searches + 1
        elif abs(time - self._searched_at) >= _LOOK_AROUND_EVERY:
            rival = _search(bgr, _views(bgr)[:1], known=hand)
            if rival and _prominence(rival) > _RIVAL_MARGIN * _prominence(hand):
                hand = rival
            self._searched_at = time
        self._hand = hand
        return hand


def _views(bgr: np.ndarray) -> list[Square]:
    """The detector sees 192 pixels, and a palm that it misses in one framing it often finds in another."""
    extent = np.array(bgr.shape[1::-1], dtype=float)
    centre, long, short = extent / 2, extent.max(), extent.min()
    bordered = Square(centre, 1.7 * long)  # for a hand that fills the frame
    ends = [Square(centre + way * (extent - short) / 2, short) for way in (-1, 1) if long > 1.2 * short]
    tilted = [Square(centre, 1.2 * long, angle) for angle in (-0.6, 0.6)]
    return [Square(centre, long), bordered, *ends, *tilted]


def _search(bgr: np.ndarray, views: Iterable[Square], known: Landmarks | None = None) -> Landmarks | None:
    found: list[Landmarks] = []
    for view in views:
        squares = [square for square in find_palms(bgr, view) if not (known and _frames(square, known))]
        found += [hand for square in squares if (hand := _read(bgr, square)).presence >= _FOUND]
        if sure := [hand for hand in found if hand.presence >= _SURE]:
            return max(sure, key=_prominence)
    return max(found, key=lambda hand: hand.presence, default=None)


def _read(bgr: np.ndarray, square: Square) -> Landmarks:
    hand = read_landmarks(bgr, square)
    if _WORTH_REFRAMING <= hand.presence < _SURE:
        return read_landmarks(bgr, hand.square())
    return hand


def _frames(square: Square, hand: Landmarks) -> bool:
    return math.dist(square.centre, hand.square().centre) < hand.size / 2


def _prominence(hand: Landmarks) -> float:
    """Larger counts for more, and so does raised rather than hanging."""
    return hand.size * (1 + 0.25 * math.cos(hand.angle))
