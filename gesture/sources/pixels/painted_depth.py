"""Depth that was painted for the eye, in whatever ramp of colours.

A ramp is a function of one number, so a painting's colours lie on a curve through the colour cube, where a
photo's fill a volume. A tinted monochrome photo lies on a curve too, but it keeps to one hue and has none of
depth's hard edges. Lossy coding thickens the curve as far as a plain photo's, and then more is asked: vivid
colours with hard edges, or a ramp that is well known.
"""

from collections.abc import Callable
from functools import cache

import cv2
import numpy as np

from gesture.errors import InputError
from gesture.remedies import AS_COLOUR
from gesture.sources.pixels.kinds import looks_like_depth, thinned

EXPORT = "Export the depth itself, as 16-bit PNG or .npy"
_OPENCV_RAMPS = "JET TURBO VIRIDIS INFERNO MAGMA PLASMA PARULA CIVIDIS HOT HSV OCEAN TWILIGHT DEEPGREEN"
_VIEWER_RAMPS = (  # the RealSense Viewer's Jet, Classic, Bio, Cold and Warm run through these colours
    "0000ff 00ffff ffff00 ff0000 320000",
    "1e4dcb 193cc0 2d75dc cc6cbf c439b2 c62118",
    "0000cc cce6ff ffff99 aaff80 009900 e6f2ff",
    "e6f7ff 005ce6 00b3b3 003399 00050f",
    "ffffe6 ffcc00 ff884d ff3300 800000 0a0000",
)
# Distances in the colour cube, in levels.
_ON_RAMP = 16  # allows for lossy coding
_EXACT = 0.8  # rounding alone leaves a curve 0.3 thick, and photos have 1.5 or more
_LOSSY = 4.2
_VIVID = 30  # between a colour's highest channel and its lowest
_CELL = 32  # within one, a curve is nearly straight


def refuse_colour_map(bgr: np.ndarray) -> None:
    sample = thinned(bgr, 400)
    change = cv2.morphologyEx(sample, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    calm = thinned(change, 64).reshape(-1, 3).max(axis=1) < 32  # at edges, coding and resizing mix colours
    if _is_painted(thinned(sample, 64).reshape(-1, 3), calm, cache(lambda: _has_hard_edges(bgr))):
        raise painted_error(f"If it is a photo, {AS_COLOUR}")


def painted_error(way_out: str) -> InputError:
    return InputError(
        f"this is colour-mapped depth, a picture made for the eye. {EXPORT} (from the RealSense Viewer,"
        f" the .raw with its _metadata.csv). {way_out}"
    )


def _has_hard_edges(bgr: np.ndarray) -> bool:
    return looks_like_depth(cv2.cvtColor(thinned(bgr, 1400), cv2.COLOR_BGR2GRAY))


def _is_painted(colours: np.ndarray, calm: np.ndarray, has_hard_edges: Callable[[], bool]) -> bool:
    low, high = colours.min(axis=1), colours.max(axis=1)
    shown = (high > 16) & (low < 245)  # black is invalid, and white is a figure's margin
    if np.count_nonzero(high[shown] - low[shown] > 8) < max(0.6 * shown.sum(), 0.02 * len(colours)):
        return False
    distinct = _distinct(colours[shown & calm])
    thickness = _thickness(distinct)
    for palette, thick in [(distinct, thickness), (every := _distinct(colours[shown]), _thickness(every))]:
        if thick < _EXACT and (_hue_spread(palette) > 0.3 or has_hard_edges()):
            return True
    lit = shown & calm & (high > 40)
    if np.count_nonzero(high[lit] - low[lit] > _VIVID) < max(0.6 * lit.sum(), 0.02 * len(colours)):
        return False
    is_vivid = np.mean(np.ptp(distinct, axis=1) > _VIVID) > 0.75
    if is_vivid and thickness < _LOSSY and _hue_spread(distinct) > 0.35 and has_hard_edges():
        return True
    found = _without_backdrop(colours[lit].astype(np.float32))
    return _is_rainbow(found) or _follows_known_ramp(found)


def _distinct(colours: np.ndarray) -> np.ndarray:
    """So that a plain backdrop counts for no more than any other colour."""
    packed = np.unique(colours.astype(np.int32) @ np.array([1 << 16, 1 << 8, 1], np.int32))
    return np.stack([packed >> 16, packed >> 8 & 255, packed & 255], axis=1).astype(np.float32)


def _thickness(colours: np.ndarray) -> float:
    """How far the colours of a cell stray from a line, as the median over the cells."""
    cells = np.unique(colours // _CELL @ [64, 8, 1], return_inverse=True)[1]
    counts = np.bincount(cells)
    if not (counts >= 5).any():
        return np.inf

    def means(values: np.ndarray) -> np.ndarray:
        return np.stack([np.bincount(cells, column) / counts for column in values.T], axis=1)

    offsets = colours - means(colours)[cells]
    covariances = means((offsets[:, :, None] * offsets[:, None]).reshape(-1, 9)).reshape(-1, 3, 3)
    spreads = np.sqrt(np.linalg.eigvalsh(covariances[counts >= 5]).clip(min=0))
    return float(np.median(spreads[:, 1]))


def _without_backdrop(colours: np.ndarray) -> np.ndarray:
    """A plain backdrop may be of any colour, so it must not outvote what stands before it."""
    backdrop = np.abs(colours - np.median(colours, axis=0)).max(axis=1) < 2
    return np.concatenate([colours[~backdrop], colours[backdrop][: np.count_nonzero(~backdrop) + 1]])


def _is_rainbow(colours: np.ndarray) -> bool:
    """Pure, bright hues only, and very different ones."""
    pure = (colours.min(axis=1) < _ON_RAMP) & (colours.max(axis=1) > 120)
    return bool(pure.mean() > 0.97 and _hue_spread(colours[pure]) > 0.7)


def _follows_known_ramp(colours: np.ndarray) -> bool:
    def distances(some: np.ndarray, ramp: np.ndarray) -> np.ndarray:
        squared = (some**2).sum(axis=1)[:, None] - 2 * some @ ramp.T + (ramp**2).sum(axis=1)
        return np.sqrt(squared.min(axis=1).clip(min=0))

    for ramp in _known_ramps():
        if np.mean(distances(colours[:: len(colours) // 64 + 1], ramp) < _ON_RAMP) < 0.75:
            continue
        apart = distances(colours, ramp)
        if np.mean(apart < 1) > 0.98 and len(_distinct(colours)) > 3:
            return True
        if np.mean(apart < _ON_RAMP) > 0.92 and _hue_spread(colours[apart < _ON_RAMP]) > 0.3:
            return True
    return False


def _hue_spread(colours: np.ndarray) -> float:
    """From 0 to 1. A photo in coloured light, or a plain backdrop, has next to none."""
    bright = colours[colours.max(axis=1) > 40]
    if not len(bright):
        return 0.0
    hues = bright / bright.max(axis=1, keepdims=True)
    return float(np.ptp(np.percentile(hues, [0.5, 99.5], axis=0), axis=0).max())


@cache
def _known_ramps() -> list[np.ndarray]:
    """Each as (256, 3) BGR."""
    steps = np.arange(256, dtype=np.uint8)[:, None]
    ramps = [
        cv2.applyColorMap(steps, getattr(cv2, f"COLORMAP_{name}"))[:, 0] for name in _OPENCV_RAMPS.split()
    ]
    for text in _VIEWER_RAMPS:
        stops = np.frombuffer(bytes.fromhex(text), np.uint8).reshape(-1, 3)[:, ::-1]
        places = np.linspace(0, 255, len(stops))
        ramps.append(np.stack([np.interp(steps[:, 0], places, channel) for channel in stops.T], axis=1))
    return [ramp.astype(np.float32) for ramp in ramps]
