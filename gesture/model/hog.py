"""Histograms of oriented gradients (Dalal and Triggs, 2005) of hand patches.

scikit-image's `hog` is the definition, and a test holds this code equal to it.
"""

import math

import cv2
import numpy as np

from gesture.compiled import compiled

ORIENTATIONS = 9
CELL = 8
BLOCK = 2
_STAR = 32  # pixels of a cell in the picture
_EPSILON = 1e-5
_HYS_CLIP = 0.2
_BIN_EDGES = np.radians(np.arange(1, ORIENTATIONS) * 180 / ORIENTATIONS)
_EDGE_COS, _EDGE_SIN = np.cos(_BIN_EDGES), np.sin(_BIN_EDGES)


def hog_features(patches: np.ndarray) -> np.ndarray:
    """One float32 row of HOG values for each of `patches`, shaped (n, height, width): 1,764 at 64×64."""
    return _hog(np.ascontiguousarray(patches, dtype=np.float32))


def hog_picture(patch: np.ndarray) -> np.ndarray:
    """The cells' histograms drawn as stars, in 8-bit grey. Each ray runs along the edges that it counts."""
    cells = _cell_histograms(np.ascontiguousarray(patch, dtype=np.float32))
    rays = np.zeros((ORIENTATIONS, _STAR, _STAR), np.uint8)
    middle = _STAR // 2
    for ray, angle in zip(rays, (np.arange(ORIENTATIONS) + 0.5) * np.pi / ORIENTATIONS, strict=True):
        x, y = round(-(middle - 1) * math.sin(angle)), round((middle - 1) * math.cos(angle))
        cv2.line(ray, (middle - x, middle - y), (middle + x, middle + y), 255, lineType=cv2.LINE_AA)
    stars = np.einsum("rco,oyx->rycx", cells, rays).reshape(len(cells) * _STAR, -1)
    return (255 * np.sqrt(stars / max(stars.max(), _EPSILON))).astype(np.uint8)


@compiled()
def _cell_histograms(patch: np.ndarray) -> np.ndarray:
    height, width = patch.shape
    cells = np.zeros((height // CELL, width // CELL, ORIENTATIONS))
    for y in range(height // CELL * CELL):
        for x in range(width // CELL * CELL):
            dy = np.float64(patch[y + 1, x] - patch[y - 1, x]) if 0 < y < height - 1 else 0.0
            dx = np.float64(patch[y, x + 1] - patch[y, x - 1]) if 0 < x < width - 1 else 0.0
            if dx == 0 and dy == 0:
                continue
            if dy < 0 or (dy == 0 and dx < 0):
                dx, dy = -dx, -dy
            # Counting the bin edges that the gradient has passed is cheaper than an arctangent.
            orientation = 0
            for edge in range(ORIENTATIONS - 1):
                orientation += dy * _EDGE_COS[edge] >= dx * _EDGE_SIN[edge]
            cells[y // CELL, x // CELL, orientation] += math.sqrt(dx * dx + dy * dy) / CELL**2
    return cells


@compiled()
def _normalise(block: np.ndarray, ceiling: float) -> None:
    squares = _EPSILON**2
    for value in block:
        squares += value * value
    scale = 1 / math.sqrt(squares)
    for i in range(block.size):
        block[i] = min(block[i] * scale, ceiling)


@compiled()
def _hog(patches: np.ndarray) -> np.ndarray:
    count, height, width = patches.shape
    rows, columns = height // CELL - BLOCK + 1, width // CELL - BLOCK + 1
    block = np.empty(BLOCK * BLOCK * ORIENTATIONS)
    features = np.empty((count, rows * columns * block.size), np.float32)
    for n in range(count):
        cells = _cell_histograms(patches[n])
        for place in range(rows * columns):
            for cell in range(BLOCK * BLOCK):
                y, x = place // columns + cell // BLOCK, place % columns + cell % BLOCK
                for orientation in range(ORIENTATIONS):
                    block[cell * ORIENTATIONS + orientation] = cells[y, x, orientation]
            _normalise(block, _HYS_CLIP)
            _normalise(block, 1.0)
            for i in range(block.size):
                features[n, place * block.size + i] = block[i]
    return features
