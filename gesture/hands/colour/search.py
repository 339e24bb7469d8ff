"""Which hand of a colour frame counts."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from gesture.hands.colour.landmarks import Landmarks, read_landmarks
from gesture.hands.colour.network import Square
from gesture.hands.colour.palms import Palm, find_palms

# The landmark network's belief in a hand, at which:
_WORTH_REFRAMING = 0.1
_FOUND = 0.8
SURE = 0.95

_LIKELY_PALM = 0.3
_MOST_FAINT, _MOST_WIDENED = 8, 4


def views(bgr: np.ndarray) -> list[Square]:
    """The detector sees 192 pixels, and a palm that it misses in one framing it often finds in another."""
    extent = np.array(bgr.shape[1::-1], dtype=float)
    centre, long, short = extent / 2, extent.max(), extent.min()
    bordered = Square(centre, 1.7 * long)  # for a hand that fills the frame
    ends = [Square(centre + way * (extent - short) / 2, short) for way in (-1, 1) if long > 1.2 * short]
    tilted = [Square(centre, 1.2 * long, angle) for angle in (-0.6, 0.6)]
    return [Square(centre, long), bordered, *ends, *tilted]


def search_still(bgr: np.ndarray) -> Landmarks | None:
    """A still gives one chance only, so doubtful palms are tried too, though only a sure hand counts then."""
    palms: list[Palm] = []
    if hand := search(bgr, views(bgr), seen=palms):
        return hand
    palms.sort(key=lambda palm: -palm.score)
    faint = [palm.square for palm in palms if palm.score < _LIKELY_PALM]
    # The detector may have taken a part of the hand for its palm.
    widened = [replace(palm.square, side=1.6 * palm.square.side) for palm in palms]
    hands = (_read(bgr, square) for square in faint[:_MOST_FAINT] + widened[:_MOST_WIDENED])
    return next((hand for hand in hands if hand.presence >= SURE), None)


def search(
    bgr: np.ndarray,
    within: Iterable[Square],
    besides: Landmarks | None = None,
    seen: list[Palm] | None = None,
) -> Landmarks | None:
    """The most prominent hand of the first view that surely has one, or else the likeliest hand of all.

    Every palm that the detector proposes is added to `seen`.
    """
    found: list[Landmarks] = []
    for view in within:
        palms = [palm for palm in find_palms(bgr, view) if not (besides and _frames(palm.square, besides))]
        if seen is not None:
            seen += palms
        hands = [_read(bgr, palm.square) for palm in palms if palm.score >= _LIKELY_PALM]
        found += [hand for hand in hands if hand.presence >= _FOUND]
        if sure := [hand for hand in found if hand.presence >= SURE]:
            return max(sure, key=prominence)
    return max(found, key=lambda hand: hand.presence, default=None)


def _read(bgr: np.ndarray, square: Square) -> Landmarks:
    hand = read_landmarks(bgr, square)
    if _WORTH_REFRAMING <= hand.presence < SURE:
        return read_landmarks(bgr, hand.square())
    return hand


def _frames(square: Square, hand: Landmarks) -> bool:
    return math.dist(square.centre, hand.square().centre) < hand.size / 2


def prominence(hand: Landmarks) -> float:
    """Larger counts for more, and so does raised rather than hanging."""
    return hand.size * (1 + 0.25 * math.cos(hand.angle))
