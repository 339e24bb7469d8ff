"""Which hand of a colour frame counts."""

import math
from collections.abc import Iterable

import numpy as np

from gesture.hands.colour.landmarks import Landmarks, read_landmarks
from gesture.hands.colour.network import Square
from gesture.hands.colour.palms import find_palms

# The landmark network's belief in a hand, at which:
_WORTH_REFRAMING = 0.1
_FOUND = 0.8
_SURE = 0.95


def views(bgr: np.ndarray) -> list[Square]:
    """The detector sees 192 pixels, and a palm that it misses in one framing it often finds in another."""
    extent = np.array(bgr.shape[1::-1], dtype=float)
    centre, long, short = extent / 2, extent.max(), extent.min()
    bordered = Square(centre, 1.7 * long)  # for a hand that fills the frame
    ends = [Square(centre + way * (extent - short) / 2, short) for way in (-1, 1) if long > 1.2 * short]
    tilted = [Square(centre, 1.2 * long, angle) for angle in (-0.6, 0.6)]
    return [Square(centre, long), bordered, *ends, *tilted]


def search(bgr: np.ndarray, within: Iterable[Square], besides: Landmarks | None = None) -> Landmarks | None:
    """The most prominent hand of the first view that surely has one, or else the likeliest hand of all."""
    found: list[Landmarks] = []
    for view in within:
        squares = [square for square in find_palms(bgr, view) if not (besides and _frames(square, besides))]
        found += [hand for square in squares if (hand := _read(bgr, square)).presence >= _FOUND]
        if sure := [hand for hand in found if hand.presence >= _SURE]:
            return max(sure, key=prominence)
    return max(found, key=lambda hand: hand.presence, default=None)


def _read(bgr: np.ndarray, square: Square) -> Landmarks:
    hand = read_landmarks(bgr, square)
    if _WORTH_REFRAMING <= hand.presence < _SURE:
        return read_landmarks(bgr, hand.square())
    return hand


def _frames(square: Square, hand: Landmarks) -> bool:
    return math.dist(square.centre, hand.square().centre) < hand.size / 2


def prominence(hand: Landmarks) -> float:
    """Larger counts for more, and so does raised rather than hanging."""
    return hand.size * (1 + 0.25 * math.cos(hand.angle))
