"""Tells a hand that is held still from a picture of one that has frozen.

A live hand trembles and a sensor has noise, so nearly every frame differs from the last by several levels. A
frozen picture differs only now and then, at the key frames of a server that codes it again.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from gesture.hands.hand import Box
from gesture.streaming.events import HeldGesture

_LEAST_CHANGE = 0.25  # levels, on average over the hand's box; a clock in a corner doesn't count
# Seconds of stillness.
_FROZEN = 1.0
_MOST_KEPT = 1.5
_UNDONE_BY_A_CHANGE = 0.3


class FreezeWatch:
    def __init__(self) -> None:
        self._last: np.ndarray | None = None
        self._held: HeldGesture | None = None
        self._time = self._still = 0.0

    def is_frozen(self, time: float, pixels: np.ndarray, held: HeldGesture, hands: Sequence[Box]) -> bool:
        """For every frame in which a gesture is held. `hands` are the boxes of those that count."""
        last, elapsed, is_new = self._last, time - self._time, held is not self._held
        self._last, self._time, self._held = pixels, time, held
        if is_new or last is None or last.shape != pixels.shape:
            self._still = 0.0
            return False
        places = [np.s_[max(y, 0) : y + height, max(x, 0) : x + width] for x, y, width, height in hands]
        changed = any(
            cv2.norm(pixels[place], last[place], cv2.NORM_L1) > _LEAST_CHANGE * pixels[place].size
            for place in places
        )
        self._still = min(max(self._still + (-_UNDONE_BY_A_CHANGE if changed else elapsed), 0.0), _MOST_KEPT)
        return self._still >= _FROZEN
