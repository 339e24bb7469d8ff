"""Depth as colours. It knows nothing of hands, so finders can picture their stages with it."""

import cv2
import numpy as np


def coloured_depth(depth: np.ndarray, valid_depths: np.ndarray, high_is_near: bool) -> np.ndarray:
    """BGR, by rank among a sample of `valid_depths`, so that any unit shows well. Near is bright, 0 black."""
    if valid_depths.size == 0:
        return np.zeros((*depth.shape, 3), np.uint8)
    shares = np.linspace(0, 1, 24)
    # Squaring spends more of the colours on what is near.
    ranks = 1 - shares[::-1] ** 2 if high_is_near else shares**2
    shades = np.interp(depth, np.quantile(valid_depths, ranks), shares if high_is_near else 1 - shares)
    picture = cv2.applyColorMap((35 + 205 * shades).astype(np.uint8), cv2.COLORMAP_MAGMA)
    picture[depth == 0] = 0
    return picture
