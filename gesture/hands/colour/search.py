"""Which hands a colour frame has, and which of them counts most."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import cv2
import numpy as np

from gesture.hands.colour.landmarks import Landmarks, read_landmarks
from gesture.hands.colour.network import Square
from gesture.hands.colour.palms import Palm, find_palms

# The landmark network's belief in a hand, at which:
_WORTH_REFRAMING = 0.1
FOUND = 0.8
SURE = 0.95  # an elbow or a cheek seldom gets this far, and a hand that holds still nearly always does

# The detector's belief in a palm.
LIKELY_PALM = 0.3
SURE_PALM = 0.75

_MOST_FAINT, _MOST_WIDENED = 8, 4
_APART = 0.6  # of a palm's size, between the centres of two hands


def views(bgr: np.ndarray) -> list[Square]:
    """The detector sees 192 pixels, and a palm that it misses in one framing it often finds in another."""
    extent = np.array(bgr.shape[1::-1], dtype=float)
    centre, long, short = extent / 2, extent.max(), extent.min()
    bordered = Square(centre, 1.7 * long)  # for a hand that fills the frame
    ends = [Square(centre + way * (extent - short) / 2, short) for way in (-1, 1) if long > 1.2 * short]
    tilted = [Square(centre, 1.2 * long, angle) for angle in (-0.6, 0.6)]
    return [Square(centre, long), bordered, *ends, *tilted]


def search_still(bgr: np.ndarray, besides: Sequence[Landmarks] = ()) -> list[Landmarks]:
    """A still gives one chance only, so doubtful palms are tried too, though only a sure hand counts then."""
    palms: list[Palm] = []
    if hands := search(bgr, views(bgr), besides, palms):
        return hands
    palms = sorted(_unclaimed(palms, besides), key=lambda palm: -palm.score)
    faint = [palm.square for palm in palms if palm.score < LIKELY_PALM]
    widened = [_widened(palm) for palm in palms]
    for square in faint[:_MOST_FAINT] + widened[:_MOST_WIDENED]:
        hand = _read(bgr, square)
        if hand.presence >= SURE and is_another(hand, besides):
            return [hand]
    return []


def search(
    bgr: np.ndarray,
    within: Iterable[Square],
    besides: Sequence[Landmarks] = (),
    seen: list[Palm] | None = None,
) -> list[Landmarks]:
    """The sure hands of the first view that has any, most prominent first, or else the likeliest of all.

    Every palm that the detector proposes is added to `seen`.
    """
    found: list[Landmarks] = []
    rescued: list[Landmarks] = []  # these end no search, since the next view often frames them better
    for view in within:
        palms = find_palms(bgr, view)
        if seen is not None:
            seen += palms
        likely = [palm for palm in _unclaimed(palms, besides) if palm.score >= LIKELY_PALM]
        hands = [replace(_read(bgr, palm.square), palm_score=palm.score) for palm in likely]
        found += [hand for hand in hands if hand.presence >= FOUND and is_another(hand, besides)]
        sure = _distinct_and_sure(found)
        for palm, hand in zip(likely, hands, strict=True):
            if hand.presence < FOUND and palm.score >= SURE_PALM:
                rescued.append(_read(bgr, _widened(palm)))
        rescued = [hand for hand in rescued if is_another(hand, [*besides, *sure])]
        if sure:
            return _distinct_and_sure(sure + rescued)
    return sorted(found, key=lambda hand: -hand.presence)[:1] or _distinct_and_sure(rescued)


def _distinct_and_sure(hands: list[Landmarks]) -> list[Landmarks]:
    sure: list[Landmarks] = []
    for hand in sorted(hands, key=prominence, reverse=True):
        if hand.presence >= SURE and is_another(hand, sure):
            sure.append(hand)
    return sure


def is_proven(hand: Landmarks) -> bool:
    """Whether one of the two networks is sure of it, and the other agrees."""
    return hand.presence >= SURE or (hand.presence >= FOUND and hand.palm_score >= SURE_PALM)


def is_another(hand: Landmarks, others: Iterable[Landmarks]) -> bool:
    """Whether it is none of `others`, nor a part of one, as a few fingers can look like a small hand."""
    return not any(
        math.dist(hand.centre, other.centre) < _APART * max(hand.size, other.size)
        or _covers(other, hand)
        or _covers(hand, other)
        for other in others
    )


def frames(palm: Palm, hand: Landmarks) -> bool:
    return math.dist(palm.square.centre, hand.square().centre) < hand.size / 2


def prominence(hand: Landmarks) -> float:
    """Larger counts for more, and so does raised rather than hanging."""
    return hand.size * (1 + 0.25 * math.cos(hand.angle))


def _widened(palm: Palm) -> Square:
    """The detector may have taken a part of the hand for its palm."""
    return replace(palm.square, side=1.6 * palm.square.side)


def _read(bgr: np.ndarray, square: Square) -> Landmarks:
    hand = read_landmarks(bgr, square)
    if _WORTH_REFRAMING <= hand.presence < SURE:
        return read_landmarks(bgr, hand.square())
    return hand


def _unclaimed(palms: Iterable[Palm], hands: Sequence[Landmarks]) -> list[Palm]:
    return [palm for palm in palms if not any(frames(palm, hand) for hand in hands)]


def _covers(hand: Landmarks, other: Landmarks) -> bool:
    hull = cv2.convexHull(hand.joints[:, :2].astype(np.float32))
    return cv2.pointPolygonTest(hull, other.centre, False) >= 0
