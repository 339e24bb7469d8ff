"""Finds where a scene has changed, and tells that from flicker, so that no network runs on an empty room.

A frame is averaged down to cells about a finger wide, and compared with a background model: the running
average of the frames before it or, around a followed hand, the frame in which that hand was last read.

- The running average follows slow changes of light, and a step in exposure is fitted and taken out.
- A cell has to differ by several times its noise: the usual change from frame to frame at that place. That
  covers a dim picture's grain, the ragged edges of a depth image and the speckle where a sensor sees nothing.
- A change the size of a palm counts at once, but a smaller one has to be there in two frames running.
"""

import functools
import math
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import cv2
import numpy as np

from gesture.hands.hand import Box
from gesture.sources.frame import Frame

_CELLS = (80 * 60, 160 * 90)  # the fewest and the most
_WIDEST_CELL = 12.0  # pixels, so that a finger of the smallest hand that can be read fills two
_FINGER, _PALM = 2, 9  # cells that differ, in a square of nine
_MEMORY = 0.5  # seconds in which an old frame's weight in the running average falls to 1/e
_MOST_WEIGHT = 0.3  # of a new frame in it, so that at any rate a change still stands out in the next
_ROUNDING = 2.0  # levels of an 8-bit picture, which coding alone may change
_EXPOSURE_STEP = 1.4  # a greater change of gain is a lamp, which may show a hand that was too dark
_NOISE_HISTORY = 16  # changes from frame to frame, of which each cell's upper quartile is its noise
_NOISE_EVERY = 0.1  # seconds between them
_NOISE_REFRESH = 4  # changes between estimates
_MOST_RECENT = 40  # frames, through which a hand can be traced back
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


class Grid:
    """The cells of frames of one size."""

    def __init__(self, frame: Frame) -> None:
        height, width = frame.pixels.shape[:2]
        fewest, most = (math.sqrt(width * height / cells) for cells in _CELLS)
        self.side = max(min(fewest, _WIDEST_CELL), most, 1.0)  # of a cell, in pixels
        self.shape = (max(round(height / self.side), 1), max(round(width / self.side), 1))

    def cells_of(self, box: Box, margin: float = 0.0) -> tuple[slice, slice]:
        """`margin` is a share of the box's longer side."""
        x, y, width, height = (value / self.side for value in box)
        margin *= max(width, height)
        rows = slice(max(int(y - margin), 0), max(int(y + height + margin) + 1, 0))
        return rows, slice(max(int(x - margin), 0), max(int(x + width + margin) + 1, 0))

    def mask(self, *boxes: Box, margin: float = 0.0) -> np.ndarray:
        mask = np.zeros(self.shape, np.uint8)
        for box in boxes:
            mask[self.cells_of(box, margin)] = 1
        return mask


class Motion:
    """Is shown one stream's frames, which are of one kind and size."""

    def __init__(self, first: Frame) -> None:
        self.grid = Grid(first)
        self._newest = self._cells(first)
        self._background = self._newest.copy()
        self._changed = self._differed = self._nowhere = self.grid.mask()
        self._noise = np.zeros(self.grid.shape, np.float32)
        self._changes = deque[np.ndarray](maxlen=_NOISE_HISTORY)
        self._changes_noted, self._since_noted = 0, 0.0
        self._is_paused = False
        self._recent = deque[tuple[float, np.ndarray]](maxlen=_MOST_RECENT)  # times and cells
        self._tolerance = _TOLERANCES[first.kind]

    def update(self, frame: Frame, elapsed: float, hands: Sequence[Box]) -> np.ndarray:
        """Marks the cells that have changed, away from the `hands`."""
        cells, away = self._cells(frame), 1 - self.grid.mask(*hands, margin=_AROUND_HAND)
        if self._is_paused:
            self._background, self._newest, self._is_paused = cells.copy(), cells, False
        rounding = _ROUNDING if frame.pixels.dtype == np.uint8 else 0.0
        if cv2.norm(cells, self._background, cv2.NORM_INF) > rounding:
            # In depth a thin finger is all edge, and its folding must not be missed.
            keenness = 2 - away if hands and frame.kind == "depth" else None
            self._changed = self._compare(cells, rounding, keenness)
        else:  # A video codec repeats a still scene almost exactly.
            self._changed = self._differed = self._nowhere
        self._since_noted += elapsed
        if elapsed and (self._since_noted >= _NOISE_EVERY - 1e-6 or len(self._changes) < _NOISE_REFRESH):
            self._note(_distance(cells, self._newest))
        self._newest = cells
        self._recent.appendleft((frame.time or 0.0, cells))
        cv2.accumulateWeighted(
            cells, self._background, min(1 - math.exp(-elapsed / _MEMORY), _MOST_WEIGHT), away
        )
        return self._changed & away

    def pause(self) -> None:
        """Stands for `update` where motion is of no interest. The next frame is the new background."""
        self._is_paused = True

    def changes_since(self, time: float) -> Iterator[tuple[float, np.ndarray]]:
        """From the newest back: the time midway between two frames, and the cells in which they differ."""
        for (later, after), (earlier, before) in pairwise(self._recent):
            if earlier < time:
                return
            least = self._tolerance.of_value * _usual(after) + self._tolerance.of_noise_in_palm * self._noise
            yield (earlier + later) / 2, self._dense((_distance(after, before) > least).view(np.uint8), _PALM)

    def is_near(self, hand: Box) -> bool:
        """Whether anything around a hand has changed since it was settled."""
        return bool(self._changed[self.grid.cells_of(hand, _AROUND_HAND)].any())

    def settle(self, hand: Box) -> None:
        """From now on, the place around a hand is compared with the newest frame. So slow changes add up."""
        around = self.grid.cells_of(hand, _AROUND_HAND)
        self._background[around] = self._newest[around]

    def _compare(self, cells: np.ndarray, rounding: float, keenness: np.ndarray | None) -> np.ndarray:
        tolerance = self._tolerance
        gain = _gain(self._background, cells, darkest=4 * rounding)
        if not 1 / _EXPOSURE_STEP < gain < _EXPOSURE_STEP:
            return 1 - self._nowhere
        distance = _distance(cells, self._background * gain)
        if keenness is not None:
            distance *= keenness
        excess = distance - max(tolerance.of_value * _usual(cells), rounding)
        if tolerance.of_edge:
            excess -= tolerance.of_edge * cv2.morphologyEx(self._background, cv2.MORPH_GRADIENT, _SQUARE)
        differed, self._differed = self._differed, (excess > tolerance.of_noise * self._noise).view(np.uint8)
        large = (excess > tolerance.of_noise_in_palm * self._noise).view(np.uint8)
        return self._dense(large, _PALM) | self._dense(differed & self._differed, _FINGER)

    def _dense(self, marked: np.ndarray, least: int) -> np.ndarray:
        """The cells that have at least this many marked ones in the square of nine around them."""
        if cv2.countNonZero(marked) < least:
            return self._nowhere
        counts = cv2.boxFilter(marked, -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
        return (counts >= least).view(np.uint8)

    def _cells(self, frame: Frame) -> np.ndarray:
        halvings = min(round(math.log2(self.grid.side)), 2)  # up to 4×4 samples a cell
        rows, columns = self.grid.shape
        pixels, samples = frame.pixels, (columns << halvings, rows << halvings)
        if frame.kind == "colour":
            pixels = cv2.resize(pixels, samples, interpolation=cv2.INTER_LINEAR)
        else:
            pixels = _without_holes(pixels, samples)
        for _ in range(halvings):  # several times faster than any other way to average
            pixels = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        return pixels.astype(np.float32)

    def _note(self, change: np.ndarray) -> None:
        self._changes.append(change)
        self._since_noted, self._changes_noted = 0.0, self._changes_noted + 1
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


def _distance(cells: np.ndarray, others: np.ndarray) -> np.ndarray:
    distance = cv2.absdiff(cells, others)
    return distance if distance.ndim == 2 else functools.reduce(cv2.max, cv2.split(distance))


def _usual(cells: np.ndarray) -> float:
    some = cells[::3, ::3].ravel()
    return cv2.norm(some, cv2.NORM_L1) / max(cv2.countNonZero(some), 1)


def _gain(before: np.ndarray, after: np.ndarray, darkest: float) -> float:
    before, after = before[::5, ::5].ravel(), after[::5, ::5].ravel()
    lit = (before > darkest) & (after > darkest)
    ratios = np.sort(after[lit] / before[lit])
    return float(ratios[len(ratios) // 2]) if len(ratios) else 1.0
