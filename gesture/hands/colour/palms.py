"""Google's palm detector (Zhang et al., 2020), which says where hands may be."""

from dataclasses import dataclass

import cv2
import numpy as np

from gesture.hands.colour.download import PALM_NETWORK
from gesture.hands.colour.network import Network, Square, heading

_SIZE = 192
_MIN_SCORE = 0.1  # low, since the landmark network has the last word
_MAX_PALMS = 4
# The landmark network was trained on squares this many palms wide, moved half a palm to the fingers.
_HAND_IN_PALMS = 2.6

_network = Network(PALM_NETWORK, _SIZE, outputs=2, border=cv2.BORDER_CONSTANT)


@dataclass(frozen=True, eq=False)
class Palm:
    score: float
    square: Square  # around the whole hand, fingers up


def _anchors(cells: int, per_cell: int) -> np.ndarray:
    rows, columns = np.divmod(np.arange(cells * cells).repeat(per_cell), cells)
    return (np.column_stack([columns, rows]) + 0.5) / cells


_ANCHORS = np.vstack([_anchors(24, 2), _anchors(12, 6)])


def find_palms(bgr: np.ndarray, view: Square) -> list[Palm]:
    """Each likely palm within `view`, the surest first."""
    offsets, logits = _network(bgr, view)
    scores = 1 / (1 + np.exp(-np.clip(logits[:, 0], -50, 50)))
    likely = np.flatnonzero((scores > _MIN_SCORE) & (offsets[:, 2] > 0))
    # Each anchor gives nine pairs: the palm's centre, its size, the wrist, then knuckles from the index on.
    pairs = offsets[likely].reshape(-1, 9, 2) / _SIZE
    sides = pairs[:, 1].max(axis=1) * view.side
    points = view.to_frame(pairs[:, [0, 2, 4]] + _ANCHORS[likely, None])
    scores = scores[likely]

    palms: list[Palm] = []
    while scores.any() and len(palms) < _MAX_PALMS:
        best = scores.argmax()
        same_palm = np.linalg.norm(points[:, 0] - points[best, 0], axis=1) < 0.5 * sides[best]
        centre, wrist, knuckle = np.average(points, axis=0, weights=scores * same_palm)
        palm = Square(centre, np.average(sides, weights=scores * same_palm), heading(wrist, knuckle))
        hand = Square(palm.to_frame(np.array([0.5, 0.0])), palm.side * _HAND_IN_PALMS, palm.angle)
        palms.append(Palm(float(scores[best]), hand))
        scores[same_palm] = 0
    return palms
