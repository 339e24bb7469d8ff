"""Counts the steps of a slide: a held gesture that goes straight up, down or sideways."""

import math

import numpy as np

from gesture.streaming.swipe import FAST
from gesture.tracking.path import Point

# These are in hand lengths, and hand lengths a second.
_STEP = 0.5
_PROVEN = 0.9  # Until then, a moving hand may be starting a circle, a swipe, or its way down.
_STOPPED = 0.4
_MOST_BOW = 0.075  # That is a circle with a radius of 1.5. An arm is longer.
_STEEPEST = math.tan(math.radians(30))  # from the axis
_SLOWEST_SECONDS = 2.0  # A hand that takes longer over a step only sags.


class Slide:
    """One held gesture's way since its last step."""

    def __init__(self) -> None:
        self._points: list[Point] = []
        self._direction: tuple[int, int] | None = None  # of the last step, while the hand goes on
        self._axis: int | None = None  # of the last step

    def step(self, point: Point, speed: float) -> list[tuple[int, int]]:
        """Each step that is due, as x and y in the picture: (0, -1) is up."""
        self._points = [each for each in self._points if point.time - each.time <= _SLOWEST_SECONDS] + [point]
        places = np.array([each.centre for each in self._points]) / point.length
        way = places[-1] - places[0]
        axis = int(abs(way[1]) > abs(way[0]))
        along, across, sign = abs(way[axis]), abs(way[1 - axis]), 1 if way[axis] > 0 else -1
        direction, has_stopped = (0, sign) if axis else (sign, 0), speed < _STOPPED
        goes_on = direction == self._direction
        if has_stopped:
            self._direction = None
        if speed > FAST or along < (_STEP if goes_on or has_stopped else _PROVEN):
            return []
        most_bow = _MOST_BOW * (2 if has_stopped or axis == self._axis else 1)
        if across > _STEEPEST * along or _bow(places[:, axis], places[:, 1 - axis]) > most_bow:
            self._points, self._direction = [point], None
            return []
        self._axis, count = axis, int(along / _STEP)
        x, y = np.subtract(
            point.centre, np.multiply(direction, (along - count * _STEP) * point.length)
        ).tolist()
        self._points, self._direction = [point._replace(centre=(x, y))], direction
        return [direction] * count


def _bow(along: np.ndarray, across: np.ndarray) -> float:
    """A path's height over its chord, for a chord of 1. A fitted parabola is steadier than the points."""
    terms = np.vander(along - along.mean(), 3)
    return float(abs(np.linalg.lstsq(terms, across - across.mean(), rcond=None)[0][0]) * np.ptp(along) / 4)
