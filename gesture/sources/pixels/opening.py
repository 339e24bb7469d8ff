"""The first frames of a stream, which often show nothing: darkness, or a driver's "no picture yet" card.

A grey card has hard edges between flat areas, just as depth has, so it must not decide the stream's kind.
"""

import cv2
import numpy as np

from gesture.sources.pixels.kinds import is_blank, thinned

_SIDE = 160
_STEP = 12  # levels: a smaller difference may come from lossy coding
_MOST_CHANGED = 0.01  # share of the frame, which leaves room for a spinner or a clock
_MOST_SHADES = 3  # of a card, apart from its edges
_SHADE = 4  # levels
_LEAST_AREA = 0.001  # share of the frame


class Opening:
    """Is shown a stream's 8-bit frames in order, until its kind is settled."""

    def __init__(self) -> None:
        self.repeats = 0  # how often the first picture has been shown again, if the last frame was it
        self._first: np.ndarray | None = None
        self._is_card = False

    def shows_nothing(self, pixels: np.ndarray) -> bool:
        if is_blank(pixels):
            return True
        small = thinned(pixels, _SIDE)
        grey = small if small.ndim == 2 else np.ascontiguousarray(small[..., small.shape[2] // 2])
        if self._first is None:
            self._first, self._is_card = grey, _is_flat(grey)
            return self._is_card
        same = (
            grey.shape == self._first.shape
            and np.mean(cv2.absdiff(grey, self._first) > _STEP) < _MOST_CHANGED
        )
        self.repeats = self.repeats + 1 if same else 0
        return bool(same) and self._is_card


def _is_flat(grey: np.ndarray) -> bool:
    inside = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)) <= _STEP
    shades = np.bincount(grey[inside] // _SHADE)
    return bool(np.count_nonzero(shades > _LEAST_AREA * grey.size) <= _MOST_SHADES and inside.mean() > 0.7)
