"""Depth that was saved in a way that loses it. Saying so beats finding no hand."""

import cv2
import numpy as np

from gesture.errors import InputError
from gesture.remedies import AS_DEPTH
from gesture.sources.pixels.kinds import is_speckled, looks_like_depth, thinned
from gesture.sources.pixels.painted_depth import EXPORT, painted_error

_HIGH_BYTE_LEVELS = 24  # six metres, in steps of 256 mm
_AS_IT_IS = "To read it as it is,"
_EVEN = 0.012  # the most by which a level strays from its rank: rounding, and the thinning of the sample
_POSTER_STEP = 255 / 6  # between the greys of the RealSense Viewer's "Quantized"


def refuse_ruined_depth(grey: np.ndarray) -> None:
    """Catches the three ways in which 16 bits get cut to 8, and the ramps of grey that lose depth."""
    sample = thinned(grey, 700)
    if _is_saturated(sample):
        fault = "saturated: every valid pixel is 255"
    elif _is_wrapped(sample) and not is_speckled(sample):  # time-of-flight speckle wraps by nature
        fault = "wrapped around: its values start again every 256 units"
    elif 1 < sample.max() < _HIGH_BYTE_LEVELS and looks_like_depth(sample):
        fault = f"cut to {len(np.unique(sample))} levels"
    elif _is_posterised(sample) or _is_striped(thinned(sample, 400)):
        raise painted_error(f"{_AS_IT_IS} {AS_DEPTH}")
    else:
        return
    raise InputError(f"depth ruined by an 8-bit save ({fault}). {EXPORT}. {_AS_IT_IS} {AS_DEPTH}")


def refuse_equalised(grey: np.ndarray) -> None:
    """The Viewer's plain greys give each depth its rank, which distorts the hand's relief."""
    sample = thinned(grey, 700)
    counts = cv2.calcHist([sample], [0], None, [256], [0, 256]).ravel()[1:]
    shares = (np.flatnonzero(counts) + 1) / 255
    counts = counts[counts > 0]
    if len(counts) < 12 or np.mean(cv2.absdiff(sample[:, 1:], sample[:, :-1]) < 8) < 0.2:  # noise is even too
        return
    for ranks, below in [(shares, counts.cumsum()), (1 - shares[::-1], counts[::-1].cumsum())]:
        if ranks[-1] > 0.5 and np.abs(below / below[-1] * ranks[-1] - ranks).max() < _EVEN:
            raise painted_error(f"{_AS_IT_IS} {AS_DEPTH}")


def _is_saturated(grey: np.ndarray) -> bool:
    """Black and white only, but for speckle and the ringing that JPEG leaves beside edges."""
    between = cv2.inRange(grey, np.array(2), np.array(253))
    surfaces = cv2.erode(between, np.ones((5, 5), np.uint8))
    return bool(cv2.countNonZero(surfaces) < 10 and np.count_nonzero(grey == 255) > cv2.countNonZero(between))


def _is_wrapped(grey: np.ndarray) -> bool:
    """Every value is then common, and slopes pass from 255 to 0 as often as they pass any other value."""
    counts = cv2.calcHist([grey], [0], None, [256], [0, 256]).ravel()
    if counts[1:253].reshape(7, -1).sum(axis=1).min() <= 0.035 * counts[1:].sum():
        return False
    if counts[1:4].sum() > 1.5 * counts[10:13].sum() or counts[253:].sum() > 1.5 * counts[244:247].sum():
        return False  # white for invalid pixels, or JPEG's ringing around them
    left, right = grey[:, :-2], grey[:, 2:]
    low, high = np.minimum(left, right), np.maximum(left, right)
    step = (high - low) * (low > 0)
    seam = np.count_nonzero(step >= 240)
    chance = np.count_nonzero((step >= 208) & (step < 240)) / 8  # as many pairs of random values would be
    passing = np.sum(step, where=step <= 16) / 256
    return bool(seam > 2 * chance + 20 and 0.6 * passing < seam < 1.4 * passing)


def _is_posterised(grey: np.ndarray) -> bool:
    counts = cv2.calcHist([grey], [0], None, [256], [0, 256]).ravel()
    steps = np.arange(256) / _POSTER_STEP
    on_step = np.abs(steps - np.rint(steps)) < 0.1
    shares = np.bincount(np.rint(steps).astype(int), counts * on_step)[1:-1] / max(counts[5:-5].sum(), 1)
    return bool(shares.sum() > 0.7 and np.sort(shares)[-2] > 0.05)


def _is_striped(grey: np.ndarray) -> bool:
    """The Viewer's "Pattern" runs from white to black and back 25 times, so that no surface is left calm.

    Time-of-flight speckle is as busy, but has no slopes, and spares what is near.
    """
    valid = grey > 0
    if valid.mean() < 0.2 or grey[valid].std() < 45:
        return False
    smooth = cv2.medianBlur(grey, 3)
    window = np.ones((max(grey.shape) // 16 | 1,) * 2, np.uint8)
    spans = cv2.subtract(cv2.dilate(smooth, window), cv2.erode(np.where(smooth > 0, smooth, 255), window))
    calmest, calm = np.percentile(spans[valid], [0.2, 10])
    if calm < 70:
        return False
    stray = cv2.blur((cv2.absdiff(grey, smooth) > 24).astype(np.float32), (9, 9))
    slopes = grey[(stray < 0.1) & valid]
    if slopes.size < 0.02 * grey.size:
        return False
    if calmest > 32 or np.bincount(slopes // 32, minlength=8).min() > 0.7 * slopes.size / 8:
        return True
    return slopes.size > 0.25 * grey.size and looks_like_depth(grey)
