"""Depth that was saved in a way that loses it. Saying so beats finding no hand."""

from functools import cache

import cv2
import numpy as np

from gesture.errors import InputError
from gesture.sources.kinds import is_speckled, looks_like_depth, thinned

_EXPORT = "Export the depth itself, as 16-bit PNG or .npy"
_COLOUR_MAPS = ("JET", "TURBO", "VIRIDIS", "INFERNO", "MAGMA", "PLASMA", "PARULA", "CIVIDIS", "HOT")
_ON_MAP = 16  # distance in BGR levels, which allows for lossy coding
_HIGH_BYTE_LEVELS = 24  # six metres, in steps of 256 mm


def refuse_colour_map(bgr: np.ndarray) -> None:
    colours = _flat_colours(bgr)
    if colours is not None and (_is_rainbow(colours) or _follows_known_map(colours)):
        raise InputError(
            f"this is colour-mapped depth, a picture made for the eye. {_EXPORT} (from the RealSense Viewer,"
            " the .raw with its _metadata.csv). If it is a photo, give --kind colour"
        )


def refuse_ruined_depth(grey: np.ndarray) -> None:
    """Catches the three ways in which 16 bits get cut to 8."""
    sample = thinned(grey, 700)
    if _is_saturated(sample):
        fault = "saturated: every valid pixel is 255"
    elif _is_wrapped(sample) and not is_speckled(sample):  # time-of-flight speckle wraps by nature
        fault = "wrapped around: its values start again every 256 units"
    elif 1 < sample.max() < _HIGH_BYTE_LEVELS and looks_like_depth(sample):
        fault = f"cut to {len(np.unique(sample))} levels"
    else:
        return
    raise InputError(
        f"depth ruined by an 8-bit save ({fault}). {_EXPORT}. To read it as it is, give --kind depth"
    )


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


def _flat_colours(bgr: np.ndarray) -> np.ndarray | None:
    """A sample of the colours away from edges, where lossy coding mixes them. None unless most are vivid."""
    sample = thinned(bgr, 400)
    change = cv2.morphologyEx(sample, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    colours = thinned(sample, 64).reshape(-1, 3)
    calm = thinned(change, 64).reshape(-1, 3).max(axis=1) < 32
    low, high = colours.min(axis=1), colours.max(axis=1)
    shown = calm & (high > 40) & (low < 240)  # black is invalid, and white is a figure's margin
    if np.count_nonzero(shown & (high - low > 30)) < max(0.8 * np.count_nonzero(shown), 0.02 * len(colours)):
        return None
    found = colours[shown].astype(np.float32)
    # A plain backdrop may be of any colour, so it must not outvote what stands before it.
    backdrop = np.abs(found - np.median(found, axis=0)).max(axis=1) < 2
    return np.concatenate([found[~backdrop], found[backdrop][: np.count_nonzero(~backdrop) + 1]])


def _is_rainbow(colours: np.ndarray) -> bool:
    """Pure, bright hues only, and very different ones."""
    pure = (colours.min(axis=1) < _ON_MAP) & (colours.max(axis=1) > 120)
    return bool(pure.mean() > 0.97 and _hue_spread(colours[pure]) > 0.7)


def _follows_known_map(colours: np.ndarray) -> bool:
    for ramp in _colour_maps():
        squared = (colours**2).sum(axis=1)[:, None] - 2 * colours @ ramp.T + (ramp**2).sum(axis=1)
        distances = np.sqrt(squared.min(axis=1).clip(min=0))
        if np.mean(distances < 1) > 0.98 and len(np.unique(colours, axis=0)) > 3:
            return True
        on_map = distances < _ON_MAP
        if on_map.mean() > 0.92 and _hue_spread(colours[on_map]) > 0.3:
            return True
    return False


def _hue_spread(colours: np.ndarray) -> float:
    """From 0 to 1. A photo in coloured light, or a plain backdrop, has next to none."""
    hues = colours / colours.max(axis=1, keepdims=True)
    return float(np.ptp(np.percentile(hues, [0.5, 99.5], axis=0), axis=0).max())


@cache
def _colour_maps() -> list[np.ndarray]:
    """Each as (steps, 3) BGR."""
    steps = np.arange(256, dtype=np.uint8)[:, None]
    maps = [cv2.applyColorMap(steps, getattr(cv2, f"COLORMAP_{name}"))[:, 0] for name in _COLOUR_MAPS]
    # The RealSense Viewer's default runs through these colours.
    viewer = np.array(
        [[[255, 0, 0]], [[255, 255, 0]], [[0, 255, 255]], [[0, 0, 255]], [[0, 0, 50]]], np.uint8
    )
    maps.append(cv2.resize(viewer, (1, 256))[:, 0])
    return [ramp.astype(np.float32) for ramp in maps]
