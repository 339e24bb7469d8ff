"""Which hand of a colour frame counts."""

import numpy as np

from gesture.hands.colour.landmarks import Landmarks, read_landmarks
from gesture.hands.colour.network import Square
from gesture.hands.colour.palms import find_palms

MIN_PRESENCE = 0.5
_VIEWS = (1.0, 1.7)  # in frames: a hand that fills the frame is only found with a border around it


def search(bgr: np.ndarray) -> Landmarks | None:
    height, width = bgr.shape[:2]
    for zoom in _VIEWS:
        view = Square(np.array([width, height]) / 2, max(width, height) * zoom)
        hands = [read_landmarks(bgr, square) for square in find_palms(bgr, view)]
        hands = [hand for hand in hands if hand.presence >= MIN_PRESENCE]
        if hands:
            return max(hands, key=lambda hand: hand.size)
    return None


class Tracker:
    """Follows one stream's hand from frame to frame, which spares the palm detector."""

    def __init__(self) -> None:
        self._last: Landmarks | None = None

    def follow(self, bgr: np.ndarray, time: float) -> Landmarks | None:
        hand = self._last and read_landmarks(bgr, self._last.square())
        self._last = hand if hand and hand.presence >= MIN_PRESENCE else search(bgr)
        return self._last
