"""Novelty detection by the nearest neighbour, since an SVM alone names any shape.

A hand is compared with those that its label was taught from, by outline.
In HOG, the creases of a palm weigh as much as an extra finger.
"""

from dataclasses import dataclass

import cv2
import numpy as np

# All of these are part of the model format.
_SIDE = 16
_BACKGROUND = 0.12
_FAR = 10  # pixels of the patch
_FADE = 24  # 10% inside the radius, a hand scores 0.93
OUTLINE_LENGTH = _SIDE**2


def outlines_of(patches: np.ndarray) -> np.ndarray:
    """A row of bytes for each patch: a small map of the squared distance from the hand."""
    rows = np.empty((len(patches), OUTLINE_LENGTH), np.uint8)
    for row, patch in zip(rows, patches, strict=True):
        distance = cv2.distanceTransform((patch < _BACKGROUND).astype(np.uint8), cv2.DIST_L2, 3)
        far = (np.minimum(distance, _FAR) / _FAR) ** 2
        row[:] = np.rint(255 * cv2.resize(far, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)).ravel()
    return rows


def squared_distances(rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Shaped (rows, others)."""
    squares = np.einsum("ij,ij->i", rows, rows)[:, None] + np.einsum("ij,ij->i", others, others)
    return np.maximum(squares - 2 * rows @ others.T, 0)


def outline_distances(outlines: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Shaped (outlines, others), with bytes counted from 0 to 1."""
    return np.sqrt(squared_distances(outlines.astype(np.float32), others.astype(np.float32))) / 255


@dataclass(frozen=True, eq=False)
class NoveltyDetector:
    """The outlines that one label was taught from."""

    outlines: np.ndarray
    radius: float  # a hand this far from the nearest of them scores 0.5

    def inlier_score(self, outlines: np.ndarray) -> np.ndarray:
        """From 0 to 1 for each of `outlines`."""
        nearest = outline_distances(outlines, self.outlines).min(axis=1).astype(float)
        return 1 / (1 + np.minimum(nearest / self.radius, 100) ** _FADE)
