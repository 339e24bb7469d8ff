"""Tells a scene that has changed from one that only flickers, so that no network runs on an empty room.

A frame is averaged down to cells about a finger wide, and compared with a running average of the frames
before it. Three things keep the gate shut where nothing moves:

- The running average follows slow changes of light, and a step in exposure is fitted and taken out.
- A cell has to differ by several times its noise: the usual change from frame to frame at that place. That
  covers a dim picture's grain, the ragged edges of a depth image and the speckle where a sensor sees nothing.
- A change the size of a palm counts at once, but a smaller one has to be there in two frames running.
"""

import math
from collections import deque
from typing import NamedTuple

import cv2
import numpy as np

from gesture.hands.hand import Hands
from gesture.sources.frame import Frame, Kind

_CELLS = 4800  # 80×60, in which a finger of the smallest hand that can be read fills three
_FINGER, _PALM = 2, 9  # cells that differ, in a square of nine
_MEMORY = 0.5  # seconds in which an old frame's weight in the running average falls to 1/e
_MOST_WEIGHT = 0.3  # of a new frame in it, so that at any rate a change still stands out in the next
_ROUNDING = 2.0  # levels of an 8-bit picture, which coding alone may change
_EXPOSURE_STEP = 1.4  # a greater change of gain is a lamp, which may show a hand that was too dark
_NOISE_HISTORY = 16  # changes from frame to frame, of which each cell's upper quartile is its noise
_NOISE_EVERY = 0.1  # seconds between them
_NOISE_REFRESH = 4  # changes between estimates
# After motion, a finder gets several tries. The colour one spreads its search over 1.5 s.
_AWAKE_SECONDS = {"colour": 2.0, "depth": 1.0}
_AWAKE_FRAMES = 5
_AROUND_HAND = 0.5  # of its box's longer side: room for the fingers of a fist
_SQUARE = np.ones((3, 3), np.uint8)


class _Tolerance(NamedTuple):
    """How much a cell may differ: the sum of three shares."""

    of_value: float  # the picture's usual one
    of_edge: float  # the step that runs through or beside the cell
    of_noise: float
    of_noise_in_palm: float  # where nine cells must differ together


_TOLERANCES = {
    "colour": _Tolerance(0.06, 0.0, 2.5, 0.8),  # grain is fine, and in a dim room a hand barely exceeds it
    "depth": _Tolerance(0.02, 0.35, 2.5, 2.5),  # edges fray, and whole patches of a far wall heave
}


class IdleGate:
    """For one stream."""

    def __init__(self) -> None:
        self._scene: _Scene | None = None
        self._moved_at = 0.0
        self._frames_owed = 0

    def skips(self, frame: Frame, hands: Hands) -> bool:
        """Whether `hands`, found in the last frame that was not skipped, also stand for this timed frame."""
        time = frame.time or 0.0
        if self._scene is None or not self._scene.continues_in(frame):
            self._scene, moved = _Scene(frame), True
        else:
            moved = self._scene.moves_in(frame, hands)
        if moved:
            self._moved_at, self._frames_owed = time, _AWAKE_FRAMES
        awake = time - self._moved_at < _AWAKE_SECONDS[frame.kind] or self._frames_owed > 0
        self._frames_owed = max(self._frames_owed - 1, 0)
        # Around a hand, even a change that is too slow to be motion must add up until it is seen.
        self._scene.follow(but=Hands() if awake else hands)
        return not awake


class _Scene:
    """The running average of a stream's cells, and their noise."""

    def __init__(self, frame: Frame) -> None:
        height, width = frame.pixels.shape[:2]
        self._format = (frame.kind, frame.pixels.shape)
        self._side = max(math.sqrt(width * height / _CELLS), 1.0)  # of a cell, in pixels
        self._grid = (max(round(width / self._side), 1), max(round(height / self._side), 1))
        self._time, self._weight = frame.time or 0.0, 0.0
        self._newest = self._cells(frame)
        self._average = self._newest.copy()
        self._differed = np.zeros(self._grid[::-1], bool)
        self._noise = np.zeros(self._grid[::-1], np.float32)
        self._changes = deque[np.ndarray](maxlen=_NOISE_HISTORY)
        self._changes_noted, self._noted_at = 0, -math.inf

    def continues_in(self, frame: Frame) -> bool:
        return (frame.kind, frame.pixels.shape) == self._format and (frame.time or 0.0) >= self._time

    def moves_in(self, frame: Frame, hands: Hands) -> bool:
        time, cells = frame.time or 0.0, self._cells(frame)
        rounding = _ROUNDING if frame.pixels.dtype == np.uint8 else 0.0
        if cv2.norm(cells, self._average, cv2.NORM_INF) > rounding:
            moves = self._compare(cells, frame.kind, rounding, hands)
        else:  # a video codec repeats a still scene almost exactly
            moves, self._differed[:] = False, False
        if time - self._noted_at >= _NOISE_EVERY or len(self._changes) < _NOISE_REFRESH:
            self._note(time, _distance(cells, self._newest))
        self._weight = min(1 - math.exp((self._time - time) / _MEMORY), _MOST_WEIGHT)
        self._time, self._newest = time, cells
        return moves

    def _compare(self, cells: np.ndarray, kind: Kind, rounding: float, hands: Hands) -> bool:
        tolerance, gain = _TOLERANCES[kind], _gain(self._average, cells, darkest=4 * rounding)
        distance = _distance(cells, self._average * gain)
        if hands and kind == "depth":  # a thin finger is all edge, and its folding must not be missed
            distance *= 2 - self._away_from(hands)
        excess = distance - max(tolerance.of_value * _usual(cells), rounding)
        if tolerance.of_edge:
            excess -= tolerance.of_edge * cv2.morphologyEx(self._average, cv2.MORPH_GRADIENT, _SQUARE)
        differed, self._differed = self._differed, excess > tolerance.of_noise * self._noise
        return (
            _densest(excess > tolerance.of_noise_in_palm * self._noise) >= _PALM
            or _densest(differed & self._differed) >= _FINGER
            or not 1 / _EXPOSURE_STEP < gain < _EXPOSURE_STEP
        )

    def follow(self, but: Hands) -> None:
        cv2.accumulateWeighted(self._newest, self._average, self._weight, self._away_from(but))

    def _away_from(self, hands: Hands) -> np.ndarray:
        """0 for the cells around the hands, and 1 for the others."""
        away = np.ones(self._grid[::-1], np.uint8)
        for hand in hands:
            x, y, width, height = np.divide(hand.box, self._side)
            margin = _AROUND_HAND * max(width, height)
            corners = np.array([[x - margin, y - margin], [x + width + margin, y + height + margin]], int)
            start, end = corners.tolist()
            cv2.rectangle(away, start, end, 0, cv2.FILLED)
        return away

    def _cells(self, frame: Frame) -> np.ndarray:
        halvings = min(round(math.log2(self._side)), 2)  # up to 4×4 samples a cell
        pixels, samples = frame.pixels, (self._grid[0] << halvings, self._grid[1] << halvings)
        if frame.kind == "colour":
            pixels = cv2.resize(pixels, samples, interpolation=cv2.INTER_LINEAR)
        else:
            pixels = _without_holes(pixels, samples)
        for _ in range(halvings):  # several times faster than any other way to average
            pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return pixels.astype(np.float32)

    def _note(self, time: float, change: np.ndarray) -> None:
        self._changes.append(change)
        self._noted_at, self._changes_noted = time, self._changes_noted + 1
        if self._changes_noted % _NOISE_REFRESH == 0:
            changes = np.sort(np.stack(self._changes, axis=-1))
            self._noise = cv2.dilate(changes[..., (len(self._changes) - 1) * 3 // 4], _SQUARE)


def _without_holes(depth: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Resized. Small holes come and go anywhere, and would read as a change of the whole depth."""
    if depth.dtype not in (np.uint8, np.uint16):
        depth = depth.astype(np.float32, copy=False)
    depth = cv2.resize(depth, size, interpolation=cv2.INTER_NEAREST_EXACT)
    if depth.dtype == np.float32:
        depth[~np.isfinite(depth)] = 0
    closed = cv2.morphologyEx(depth, cv2.MORPH_CLOSE, _SQUARE, iterations=2)
    return cv2.copyTo(closed, (depth == 0).view(np.uint8), depth)


def _densest(marked: np.ndarray) -> int:
    counts = cv2.boxFilter(marked.view(np.uint8), -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
    return int(counts.max())


def _distance(cells: np.ndarray, others: np.ndarray) -> np.ndarray:
    distance = cv2.absdiff(cells, others)
    return distance if distance.ndim == 2 else np.maximum.reduce(cv2.split(distance))


def _usual(cells: np.ndarray) -> float:
    some = cells[::3, ::3]
    return float(np.abs(some).sum() / max(np.count_nonzero(some), 1))


def _gain(before: np.ndarray, after: np.ndarray, darkest: float) -> float:
    before, after = before[::5, ::5].ravel(), after[::5, ::5].ravel()
    lit = (before > darkest) & (after > darkest)
    ratios = np.sort(after[lit] / before[lit])
    return float(ratios[len(ratios) // 2]) if len(ratios) else 1.0
