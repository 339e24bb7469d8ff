"""Counts the quarter turns of a circling hand, by how its heading turns. That needs no centre."""

import math
from collections import deque

import numpy as np

from gesture.tracking.path import Point

_HOP = 0.25  # hand lengths between the points whose headings are compared
_LONGEST_HOP = 0.5  # seconds
_NARROWEST = 0.6  # hand lengths
_ROUNDNESS = 0.4  # a circle's width over its length; a wave is a thin loop
# Degrees.
_CORNER = 100  # A sharper turn between two hops ends the circle.
_WOBBLE = 35  # So does as much against its sense.
_TO_BEGIN, _TO_REVERSE, _STEP = 270, 180, 90
_REVERSAL_SECONDS = 2.0


class Dial:
    """One hand's turning, since it last stopped or went the other way."""

    def __init__(self) -> None:
        self.points: deque[Point] = deque(maxlen=24)
        self._turned = self._most = 0.0  # degrees, clockwise in the picture
        self._steps = 0
        self._stepped_at = -math.inf

    @property
    def is_turning(self) -> bool:
        return self._steps > 0

    def step(self, point: Point) -> int:
        """The steps that are due: positive if they are clockwise in the picture."""
        if self.points and point.time - self.points[-1].time > _LONGEST_HOP:
            self._restart(0)
        if self.points and math.dist(point.centre, self.points[-1].centre) < _HOP * point.length:
            return 0
        self.points.append(point)
        if len(self.points) < 3:
            return 0
        first, middle, last = (complex(*self.points[index].centre) for index in (-3, -2, -1))
        turn = float(np.angle((last - middle) / (middle - first), deg=True))
        self._turned += turn
        self._most = max(self._most, self._turned, key=abs)
        if abs(turn) > _CORNER or abs(self._most - self._turned) > _WOBBLE:
            self._restart(2)
        elif abs(self._turned) < _WOBBLE:  # The way up to a circle is no part of its shape.
            self._keep(3)
        least = _TO_REVERSE if point.time - self._stepped_at < _REVERSAL_SECONDS else _TO_BEGIN
        due = int(abs(self._turned) / _STEP) - self._steps
        if due <= 0 or not (self.is_turning or (abs(self._turned) >= least and self._is_round())):
            return 0
        self._steps, self._stepped_at = self._steps + due, point.time
        return int(math.copysign(due, self._turned))

    def _keep(self, count: int) -> None:
        while len(self.points) > count:
            self.points.popleft()

    def _restart(self, kept: int) -> None:
        self._keep(kept)
        self._turned, self._most, self._steps = 0.0, 0.0, 0

    def _is_round(self) -> bool:
        places = np.array([point.centre for point in self.points]) / self.points[-1].length
        narrow, wide = np.ptp(places @ np.linalg.eigh(np.cov(places.T))[1], axis=0)
        return bool(narrow >= max(_NARROWEST, _ROUNDNESS * wide))
