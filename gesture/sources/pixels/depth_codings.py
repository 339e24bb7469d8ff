"""Depth that is stored as something other than a distance in one channel, and can be had back whole."""

from itertools import permutations

import cv2
import numpy as np

from gesture.errors import InputError
from gesture.sources.frame import Near
from gesture.sources.pixels.kinds import thinned

_LEAST_POINTS = 20
_IN_STEP = 0.97  # correlation of a direction with its pixel's place; lens distortion leaves over 0.99
_LEAST_SURFACE = 0.002  # share of the frame
_MOST_HIGH_BYTE = 64  # 16 metres
_MARGIN = 0.01  # of the range, between the lowest depth and zero
_OPPOSITE: dict[Near | None, Near] = {"dark": "bright", "bright": "dark"}


def depth_in_channels(pixels: np.ndarray) -> np.ndarray | None:
    """The depth that three channels spell out, or None if they are a picture."""
    if pixels.dtype == np.uint8:
        return _joined_bytes(pixels)
    if (depth := cloud_depth(pixels)) is not None:
        return depth
    sample = np.nan_to_num(thinned(pixels, 64).reshape(-1, 3).astype(np.float32), posinf=0, neginf=0)
    varying = np.flatnonzero(np.ptp(sample, axis=0))
    if len(varying) == 1:  # as game engines and renderers write a depth buffer
        return np.ascontiguousarray(pixels[..., varying[0]])
    # A photo's channels rise and fall together, however it was normalised.
    if len(varying) == 3 and np.mean(sample < 0) > 0.05 and np.corrcoef(sample.T).min() < 0.3:
        raise InputError(
            "three channels with negative values are neither a photo nor a point cloud in the camera's own"
            " coordinates. Save the depth alone, as height × width"
        )
    return None


def cloud_depth(pixels: np.ndarray) -> np.ndarray | None:
    """The coordinate along the line of sight, if `pixels` is an organised point cloud, in any order of axes.

    The other two, divided by that one, are then the pixel's column and row, but for scale and offset.
    """
    if pixels.dtype.kind == "u":
        return None
    sample = thinned(pixels, 96).astype(np.float64)
    for forward in (2, 0, 1):
        valid = np.isfinite(sample).all(axis=2) & (sample[..., forward] != 0)
        if np.count_nonzero(valid) < _LEAST_POINTS:
            continue
        points = sample[valid].T
        across = np.delete(points, forward, axis=0)
        if any(_follow(guess, np.nonzero(valid)) for guess in (across / points[forward], across)):
            return np.ascontiguousarray(pixels[..., forward])
    return None


def _follow(coordinates: np.ndarray, places: tuple[np.ndarray, ...]) -> bool:
    with np.errstate(all="ignore"):
        fit = np.abs(np.corrcoef(coordinates, np.array(places))[:2, 2:]) > _IN_STEP
    return bool(fit.diagonal().all() or fit[::-1].diagonal().all())


def _joined_bytes(pixels: np.ndarray) -> np.ndarray | None:
    """16 bits in two channels, as in the NYU hand set."""
    rows = pixels[:: max(1, len(pixels) // 120)]
    steps = np.subtract(rows[:, 1:], rows[:, :-1], dtype=np.int16).reshape(-1, 3)
    if (channels := _carrying(steps) or _terraced(rows, steps)) is None:
        return None
    low, high = channels
    return pixels[..., high].astype(np.uint16) << 8 | pixels[..., low]


def _carrying(steps: np.ndarray) -> tuple[int, int] | None:
    """The low and the high channel: where the one wraps, the other carries."""
    jumps = np.abs(steps) > 208
    if np.count_nonzero(jumps) < _LEAST_POINTS:
        return None
    pairs = []
    for low, high in permutations(range(3), 2):
        wraps = steps[jumps[:, low]]
        carries = np.count_nonzero(wraps[:, high] == -np.sign(wraps[:, low]))
        if carries >= max(_LEAST_POINTS, 0.3 * len(wraps)):
            pairs.append((np.count_nonzero(steps[:, high]), low, high))
    return min(pairs)[1:] if pairs else None  # of three bytes, the upper two


def _terraced(rows: np.ndarray, steps: np.ndarray) -> tuple[int, int] | None:
    """The same where nothing wraps: one channel is unused, and the high one changes only at edges."""
    changes = [np.count_nonzero(channel) for channel in steps.T]
    unused, high, low = np.argsort(changes).tolist()
    if (
        changes[unused]
        or not 0 < rows[..., high].max() <= _MOST_HIGH_BYTE
        or changes[high] > changes[low] / 2
    ):
        return None
    at_edges = np.abs(steps[steps[:, high] != 0, low]) > 8
    return (low, high) if 2 * np.count_nonzero(at_edges) >= at_edges.size and changes[low] else None


def in_byte_order(depth: np.ndarray) -> np.ndarray:
    """16-bit depth as it was meant, if its bytes were saved the other way round.

    Along a surface the low byte changes while the high one stays, and hardly ever the reverse.
    """
    if depth.dtype.kind == "f" or depth.dtype.itemsize != 2:
        return depth
    rows = depth[:: max(1, len(depth) // 32)].astype(np.uint16)
    changed = rows[:, 1:] ^ rows[:, :-1]
    low, high = changed & 0xFF > 0, changed > 0xFF
    if np.count_nonzero(high & ~low) <= 4 * np.count_nonzero(low & ~high) + _LEAST_POINTS:
        return depth
    # Eight bits that were scaled up have only padding in the low byte.
    return depth if np.isin(rows & 0xFF, (0, 127, 128, 255)).all() else depth.byteswap()


def as_distances(depth: np.ndarray, near: Near | None) -> tuple[np.ndarray, Near | None]:
    """Finders take what is not positive for invalid. Turns or shifts depth whose surfaces are negative."""
    if depth.dtype.kind == "u" or not (depth < 0).any():
        return depth, near
    values = depth.astype(np.float32)
    values[~np.isfinite(values)] = 0
    lowest, highest = values.min(), values.max()
    if not _has_surface((values < 0) & (values > lowest)):
        return depth, near  # a mark for invalid pixels, such as -1, or the ringing of a resize
    if not _has_surface((values > 0) & (values < highest)):
        return np.maximum(-values, 0), _OPPOSITE.get(near)  # the camera looks along -z, as in OpenGL
    if depth.dtype == np.int16 and np.median(values[values < 0]) < -(2**14):
        return depth, near  # unsigned depth whose far end has overflowed
    invalid = ~np.isfinite(depth)
    if not invalid.any() and _stands_out(values, 0):
        invalid = values == 0
    if not invalid.any() and _is_a_floor(values, lowest, highest):
        invalid = values == lowest
    return np.where(invalid, np.float32(0), values - lowest + _MARGIN * (highest - lowest)), near


def _is_a_floor(values: np.ndarray, lowest: float, highest: float) -> bool:
    """Whether the lowest value is what zero became by scaling, rather than the nearest point."""
    return _stands_out(values, lowest) or values[values > lowest].min() - lowest > 0.05 * (highest - lowest)


def _stands_out(values: np.ndarray, mark: float) -> bool:
    """Whether a value is far commoner than the one next to it, as a mark for invalid pixels is."""
    apart = np.abs(values - mark)
    beside = apart[apart > 0]
    return bool(apart.size - beside.size > 4 * np.count_nonzero(beside == beside.min()))


def _has_surface(mask: np.ndarray) -> bool:
    inner = cv2.erode(mask.astype(np.uint8), np.ones((4, 4), np.uint8))
    return cv2.countNonZero(inner) > _LEAST_SURFACE * mask.size
