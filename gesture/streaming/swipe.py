"""Finds swipes in one hand's path: a fast, level and nearly straight stroke of a raised hand."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from gesture.hands.finder import Pose
from gesture.hands.hand import Hand
from gesture.model.pointing import pointing
from gesture.streaming.intent import is_closed
from gesture.tracking.path import Point

_MOST_LEAN = 40  # degrees
_POISED_SHARE = 0.7  # of a stroke's readings
# These are in hand lengths, and hand lengths a second.
FAST = 2.5  # A swipe's mean speed is more, and a slide's less.
_UNDER_WAY = 1.0  # A stroke lasts for as long as the hand goes sideways faster than this.
_SHORTEST = 1.25
_LOWERED = 0.6
# These are shares of a stroke's width.
_STEEPEST = 0.45
_MOST_BOW = 0.25  # A swing from the elbow has 0.2, and half a circle 0.4 or more.
# Seconds.
_HOP = 0.05  # Over a shorter time, the finder's jitter would pass for speed.
_LONGEST_GAP = 0.5
_GONE = 0.15  # A hand that is unseen for this long has ended its stroke.
_RETURN = 1.5  # A stroke back that begins within this long only brings the hand back.
_SOONEST = 0.3  # from the end of one swipe to the start of the next; a wave is quicker


class Glimpse(NamedTuple):
    """A hand as it was read at one time."""

    time: float
    hand: Hand
    pose: Pose

    @property
    def is_poised(self) -> bool:
        """Whether it is held as for a swipe: upright, with its fingers out. It may be seen from any side."""
        is_upright = max(self.hand.lean, abs(pointing(self.hand))) <= _MOST_LEAN
        return is_upright and not is_closed(self.hand, self.pose)


class Swipes:
    """One hand's memory of its last swipe."""

    def __init__(self) -> None:
        self._judged_until = -math.inf
        self._last: tuple[Point, int] | None = None  # where it ended, and its direction

    def step(self, time: float, points: Sequence[Point], glimpses: Sequence[Glimpse]) -> int:
        """1 or -1 as a swipe to the picture's right or left has just ended, or else 0."""
        if self._last and self._was_lowered(time, points[-1], self._last[0]):
            self._last = None
        stroke = _last_stroke([point for point in points if point.time >= self._judged_until])
        if not stroke or time - stroke[-1].time < (_GONE if stroke[-1] is points[-1] else _HOP):
            return 0
        if not _is_swipe(stroke):
            return 0
        start, end = stroke[0], stroke[-1]
        votes = [each.is_poised for each in glimpses if start.time - _HOP <= each.time <= end.time + _GONE]
        if not votes or np.mean(votes) < _POISED_SHARE:
            return 0
        self._judged_until, direction = end.time, 1 if end.centre[0] > start.centre[0] else -1
        if self._last:
            before, its_direction = self._last
            if start.time - before.time < (_SOONEST if direction == its_direction else _RETURN):
                self._last = (end, direction) if direction == its_direction else self._last
                return 0
        self._last = (end, direction)
        return direction

    @staticmethod
    def _was_lowered(time: float, now: Point, end: Point) -> bool:
        return time - now.time > _LONGEST_GAP or now.centre[1] - end.centre[1] > _LOWERED * end.length


def _last_stroke(points: Sequence[Point]) -> list[Point]:
    """The last run of points that goes sideways in one direction, before the newest hop or up to it."""
    kept: list[Point] = []
    for point in reversed(points):
        if not kept or kept[-1].time - point.time >= _HOP:
            kept.append(point)
    directions = [_direction(earlier, later) for later, earlier in pairwise(kept)]
    first = 1 if len(directions) > 1 and directions[0] != directions[1] else 0
    if not directions or not directions[first]:
        return []
    length = next(
        (i for i, each in enumerate(directions[first:]) if each != directions[first]), len(directions)
    )
    return kept[first : first + length + 1][::-1]


def _direction(earlier: Point, later: Point) -> int:
    way, seconds = later.centre[0] - earlier.centre[0], later.time - earlier.time
    is_under_way = seconds <= _LONGEST_GAP and abs(way) > _UNDER_WAY * seconds * later.length
    return int(math.copysign(is_under_way, way))


def _is_swipe(stroke: list[Point]) -> bool:
    offsets = np.array([point.centre for point in stroke]) - stroke[0].centre
    (x, y), length = offsets[-1], np.median([point.length for point in stroke])
    if abs(x) < length * max(_SHORTEST, FAST * (stroke[-1].time - stroke[0].time)):
        return False
    bow = np.abs(offsets @ (y, -x)).max() / (x * x + y * y)
    # One hop alone may be the tracker's leap from one hand to the other.
    return bool(len(stroke) > 2 and abs(y) <= _STEEPEST * abs(x) and bow <= _MOST_BOW)
