"""Histograms of oriented gradients (Dalal and Triggs, 2005) of hand patches.

scikit-image's `hog` is the definition, and a test holds this code equal to it.
"""

import functools
import math

import cv2
import numpy as np

ORIENTATIONS = 9
CELL = 8
BLOCK = 2
_EPSILON = 1e-5
_HYS_CLIP = 0.2
# Minus the cotangent rises with the angle, and is cheaper than an arctangent.
_BIN_EDGES = -1 / np.tan(np.arange(1, ORIENTATIONS) * np.pi / ORIENTATIONS)


def hog_features(patches: np.ndarray) -> np.ndarray:
    """One float32 row of HOG values for each of `patches`, shaped (n, height, width): 1,764 at 64×64."""
    blocks = _blocks(patches.shape[1] // CELL, patches.shape[2] // CELL)
    features = np.empty((len(patches), blocks.size), np.float32)
    for row, patch in zip(features, patches, strict=True):
        clipped = np.minimum(_normalised(_cell_histograms(patch).take(blocks)), _HYS_CLIP)
        row[:] = _normalised(clipped).ravel()
    return features


def cells_of(row: np.ndarray, orientations: int = ORIENTATIONS) -> np.ndarray:
    """A square patch's HOG values as (rows, columns, orientations): each cell's mean over its blocks."""
    side = math.isqrt(len(row) // (BLOCK**2 * orientations)) + BLOCK - 1
    bins = _blocks(side, side, orientations).ravel()
    return (np.bincount(bins, row) / np.bincount(bins)).reshape(side, side, orientations)


def _cell_histograms(patch: np.ndarray) -> np.ndarray:
    """Shaped (rows, columns, orientations)."""
    patch = np.ascontiguousarray(patch, np.float32)
    rows, columns = patch.shape[0] // CELL, patch.shape[1] // CELL
    # Central differences, which the mirrored border makes 0 there.
    across, down = (
        cv2.Sobel(patch, -1, x, 1 - x, ksize=1)[: rows * CELL, : columns * CELL].ravel() for x in (1, 0)
    )
    sloping = np.flatnonzero(np.logical_or(across, down))
    dx, dy = across[sloping].astype(float), down[sloping].astype(float)
    slopes = np.divide(-dx, dy, out=np.full_like(dx, -np.inf), where=dy != 0)
    bins = _first_bins(rows, columns)[sloping] + _BIN_EDGES.searchsorted(slopes, "right")
    cells = np.bincount(bins, np.sqrt(dx * dx + dy * dy), rows * columns * ORIENTATIONS)
    return cells.reshape(rows, columns, ORIENTATIONS) / CELL**2


def _normalised(blocks: np.ndarray) -> np.ndarray:
    return blocks / np.sqrt(np.einsum("ij,ij->i", blocks, blocks) + _EPSILON**2)[:, None]


@functools.cache
def _first_bins(rows: int, columns: int) -> np.ndarray:
    """Where the histogram of each pixel's cell starts."""
    cells = np.arange(rows * columns).reshape(rows, columns)
    return ORIENTATIONS * cells.repeat(CELL, axis=0).repeat(CELL, axis=1).ravel()


@functools.cache
def _blocks(rows: int, columns: int, orientations: int = ORIENTATIONS) -> np.ndarray:
    """A row for each block: the indices of its bins."""
    bins = np.arange(rows * columns * orientations).reshape(rows, columns, orientations)
    windows = np.lib.stride_tricks.sliding_window_view(bins, (BLOCK, BLOCK, orientations))
    return windows.reshape(-1, BLOCK * BLOCK * orientations)
