"""Where a hand has been of late, and how fast it goes."""

import math
from collections import deque
from itertools import takewhile
from typing import NamedTuple

_KEPT_SECONDS = 2.0
_SPEED_SECONDS = 0.2  # Over a shorter time, the finder's jitter would pass for speed.
_ROUNDING = 1e-6


class Point(NamedTuple):
    time: float
    centre: tuple[float, float]  # of the palm, which stays put when the fingers move
    length: float  # of the hand, in pixels
    seen: bool = True  # False if the place was traced in the motion, and is only rough


class Path:
    def __init__(self) -> None:
        self.points: deque[Point] = deque()
        self.speed = 0.0  # in hand lengths a second

    @property
    def speed_spans_gap(self) -> bool:
        """Whether `speed` is a mean over a time in which the hand was lost, and so says little of now."""
        ages = (self.points[-1].time - point.time for point in reversed(self.points) if point.seen)
        return next((age for age in ages if age >= _SPEED_SECONDS - _ROUNDING), 0.0) > 1.5 * _SPEED_SECONDS

    @property
    def rose_unseen(self) -> float:
        """The hand lengths by which it came up as a blur, if it has only just been found. Else 0."""
        newest, *earlier = reversed(self.points)
        blur = takewhile(lambda point: not point.seen, earlier)
        return max((point.centre[1] - newest.centre[1] for point in blur), default=0.0) / newest.length

    def add(self, point: Point) -> None:
        self.points.append(point)
        while len(self.points) > 2 and point.time - self.points[0].time > _KEPT_SECONDS:
            self.points.popleft()
        if not point.seen:
            return
        recent = []
        for earlier in (each for each in reversed(self.points) if each.seen):
            recent.append(earlier)
            if point.time - earlier.time >= _SPEED_SECONDS - _ROUNDING:
                break
        first, middle = recent[-1], recent[(len(recent) - 1) // 2]  # A waving hand comes back.
        way = math.dist(first.centre, middle.centre) + math.dist(middle.centre, point.centre)
        duration = max(point.time - first.time, _SPEED_SECONDS / 2)
        self.speed = way / duration / max(point.length, first.length)
