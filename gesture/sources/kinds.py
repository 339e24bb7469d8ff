"""Tells depth from colour."""

import numpy as np


def is_grey(bgr: np.ndarray) -> bool:
    sample = bgr[::4, ::4]
    return bool(
        np.array_equal(sample[..., 0], sample[..., 1]) and np.array_equal(sample[..., 1], sample[..., 2])
    )
