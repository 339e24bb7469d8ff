"""Google's palm detector (Zhang et al., 2020), which says where hands may be."""

import math

import cv2
import numpy as np

from gesture.hands.colour.download import PALM_NETWORK
from gesture.hands.colour.network import Network, Picture, Square, heading
from gesture.hands.finder import Circle

_SIZE = 192
_MIN_SCORE = 0.1  # low, since the landmark network has the last word
_MAX_PALMS = 4
_HAND_IN_RADII = 5.2

_network = Network(PALM_NETWORK, _SIZE, outputs=2, border=cv2.BORDER_CONSTANT)


def _anchors(cells: int, per_cell: int) -> np.ndarray:
    rows, columns = np.divmod(np.arange(cells * cells).repeat(per_cell), cells)
    return (np.column_stack([columns, rows]) + 0.5) / cells


_ANCHORS = np.vstack([_anchors(24, 2), _anchors(12, 6)])


def find_palms(picture: Picture, view: Square) -> list[tuple[float, Circle]]:
    """Each palm within `view`, after the detector's confidence in it."""
    offsets, logits = _network(picture, view)
    scores = 1 / (1 + np.exp(-np.clip(logits[:, 0], -50, 50)))
    likely = np.flatnonzero((scores > _MIN_SCORE) & (offsets[:, 2] > 0))
    # Each anchor gives nine pairs: the palm's centre, its size, the wrist, then knuckles from the index on.
    pairs = offsets[likely].reshape(-1, 9, 2) / _SIZE
    sides = pairs[:, 1].max(axis=1) * view.side
    points = view.to_frame(pairs[:, [0, 2, 4]] + _ANCHORS[likely, None])
    scores = scores[likely]

    palms: list[tuple[float, Circle]] = []
    while scores.any() and len(palms) < _MAX_PALMS:
        # Weighted non-maximum suppression: the anchors on one palm are averaged.
        best = scores.argmax()
        same_palm = np.linalg.norm(points[:, 0] - points[best, 0], axis=1) < 0.5 * sides[best]
        weights = scores * same_palm / (scores @ same_palm)
        (x, y), wrist, knuckle = np.tensordot(weights, points, 1).tolist()
        palms.append((float(scores[best]), Circle(x, y, float(weights @ sides) / 2, heading(wrist, knuckle))))
        scores[same_palm] = 0
    return palms


def square_around(palm: Circle) -> Square:
    """The square around the whole hand, fingers up, as the landmark network was trained to see it."""
    x, y = palm.x + palm.radius * math.sin(palm.angle), palm.y - palm.radius * math.cos(palm.angle)
    return Square(np.array([x, y]), _HAND_IN_RADII * palm.radius, palm.angle)


def palm_in(square: Square) -> Circle:
    """The inverse of `square_around`."""
    (x, y), radius, angle = square.centre.tolist(), square.side / _HAND_IN_RADII, square.angle
    return Circle(x - radius * math.sin(angle), y + radius * math.cos(angle), radius, angle)
