"""Follows one stream's hand from frame to frame, and runs a network only where the picture has changed."""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from gesture.hands.colour.landmarks import Landmarks, read_landmarks
from gesture.hands.colour.network import Square
from gesture.hands.colour.search import SURE, prominence, search, views
from gesture.hands.colour.shape import to_hand
from gesture.hands.hand import Hand

_STILL_THERE = 0.6  # the landmark network's belief
_MOMENTUM = 0.6
_RIVAL_MARGIN = 1.15  # so that two like hands don't take turns

# Seconds.
_READ_AT_LEAST_EVERY = 0.25  # in dim light a finger can move unnoticed
_LOOK_FURTHER_EVERY = 0.25
_LOOK_FOR_RIVAL_EVERY = 1.0

_HAND_CELLS = 12  # across a hand's thumbnail, which makes a finger about one cell wide
_ROOM_CELLS = 24
# Of a thumbnail's contrast. A tremor changes a cell by less, a finger that folds by over twice as much.
_CHANGE = 0.15


@dataclass(frozen=True, eq=False)
class _Sighting:
    hand: Hand
    sure: bool
    time: float
    square: Square
    moved: np.ndarray  # x and y, since the sighting before
    thumbnail: np.ndarray

    def expected_square(self) -> Square:
        """A rising hand would outrun its old square, and lose its fingertips."""
        return replace(self.square, centre=self.square.centre + _MOMENTUM * self.moved)

    def still_holds(self, bgr: np.ndarray, time: float) -> bool:
        recent = abs(time - self.time) < _READ_AT_LEAST_EVERY
        return (
            self.sure
            and recent
            and not _changed(_thumbnail(bgr, self.square, _HAND_CELLS), self.thumbnail).any()
        )


class Tracker:
    """The state of one stream. Its attributes are replaced, never changed, so a shallow copy stands alone."""

    def __init__(self) -> None:
        self._last: _Sighting | None = None
        self._looked_at = -math.inf
        self._turn = 0
        self._room: np.ndarray | None = None  # a thumbnail of the frame that was last searched for a rival

    def follow(self, bgr: np.ndarray, time: float) -> Hand | None:
        """The most prominent hand: the very same object again while it holds still."""
        last = self._last
        if last and last.still_holds(bgr, time):
            return last.hand
        followed = read_landmarks(bgr, last.expected_square()) if last else None
        if followed and followed.presence >= _STILL_THERE:
            landmarks = self._rival(bgr, time, followed) or followed
        elif found := self._find(bgr, time):
            landmarks, self._room, self._looked_at = found, None, time
        else:
            self._last = None
            return None
        square = landmarks.square()
        self._last = _Sighting(
            hand=to_hand(bgr, landmarks),
            sure=landmarks.presence >= SURE,
            time=time,
            square=square,
            moved=square.centre - last.square.centre if last and landmarks is followed else np.zeros(2),
            thumbnail=_thumbnail(bgr, square, _HAND_CELLS),
        )
        return self._last.hand

    def _find(self, bgr: np.ndarray, time: float) -> Landmarks | None:
        """The further views take turns, now and then, so that an empty room keeps up with the camera."""
        whole, *further = views(bgr)
        if not self._is_due(time, _LOOK_FURTHER_EVERY):
            return search(bgr, [whole])
        view = further[self._turn % len(further)]
        self._turn += 1
        return search(bgr, [whole, view])

    def _rival(self, bgr: np.ndarray, time: float, followed: Landmarks) -> Landmarks | None:
        """A more prominent hand. It can't have come without changing about a palm's worth of the frame."""
        if not self._is_due(time, _LOOK_FOR_RIVAL_EVERY):
            return None
        whole = views(bgr)[0]
        room = _thumbnail(bgr, whole, _ROOM_CELLS)
        if (
            self._room is not None
            and _changed(room, self._room).mean() < (followed.size / whole.side) ** 2 / 2
        ):
            return None
        self._room = room
        rival = search(bgr, [whole], besides=followed)
        return rival if rival and prominence(rival) > _RIVAL_MARGIN * prominence(followed) else None

    def _is_due(self, time: float, interval: float) -> bool:
        due = abs(time - self._looked_at) >= interval
        self._looked_at = time if due else self._looked_at
        return due


def _thumbnail(bgr: np.ndarray, square: Square, cells: int) -> np.ndarray:
    samples = square.cut(bgr, 96, cv2.BORDER_REPLICATE, smooth=False)
    return cv2.resize(samples, (cells, cells), interpolation=cv2.INTER_AREA)


def _changed(thumbnail: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    contrast = np.ptp(earlier.reshape(-1, 3), axis=0).max()
    return cv2.absdiff(thumbnail, earlier).max(axis=2) > _CHANGE * contrast
