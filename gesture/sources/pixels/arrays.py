"""From arrays to frames: one shape for each kind, whatever the array came as."""

from dataclasses import replace
from itertools import count

import cv2
import numpy as np

from gesture.errors import InputError
from gesture.sources.frame import Frame, Kind, ReadOptions
from gesture.sources.limits import check_size
from gesture.sources.pixels.corrupt_depth import refuse_equalised, refuse_ruined_depth
from gesture.sources.pixels.depth_codings import as_distances, depth_in_channels, in_byte_order
from gesture.sources.pixels.kinds import has_holes, is_blank, is_grey, looks_like_depth, stretched, thinned
from gesture.sources.pixels.opening import Opening
from gesture.sources.pixels.painted_depth import refuse_colour_map

AS_FOUND = ReadOptions()
_DIM = 64
_DOUBTS = 5  # pictures


def to_frame(array: np.ndarray, options: ReadOptions = AS_FOUND) -> Frame:
    """A 2-D array is depth. One with channels is BGR, unless it is depth saved as grey."""
    pixels = _decoded(_checked(array), options)
    return _as_kind(pixels, options.kind or ("depth" if pixels.ndim == 2 else _kind_of(pixels)), options)


def picture_frame(array: np.ndarray, options: ReadOptions) -> Frame:
    """The frame in an image file's pixels, where even a single channel may be a photo."""
    pixels = _decoded(_checked(array), options)
    return _as_kind(pixels, options.kind or _kind_of(pixels), options)


def matrix_frame(array: np.ndarray, options: ReadOptions) -> Frame:
    """The frame in a saved array: like `to_frame`, with time for a check."""
    frame = to_frame(array, options)
    if options.kind is None and frame.kind == "depth" and frame.pixels.dtype == np.uint8:
        refuse_ruined_depth(frame.pixels)
    return frame


class StreamReader:
    """Makes a stream's arrays numbered frames of one kind, which the first array that shows anything decides.

    Until a grey picture that passed for depth has changed a few times, one with colour overrules it.
    """

    def __init__(self, options: ReadOptions = AS_FOUND) -> None:
        self._options, self._opening, self._indices = options, Opening(), count()
        self._doubts = 0 if options.kind else _DOUBTS

    def read(self, array: np.ndarray | Frame) -> Frame:
        if isinstance(array, Frame):
            return array
        pixels, options = _checked(array), self._options
        if not self._doubts or pixels.ndim == 2 or pixels.dtype != np.uint8:
            frame, self._doubts = to_frame(pixels, options), 0
            self._options = replace(options, kind=frame.kind)
        elif np.percentile(thinned(pixels, 100), 99.9) < _DIM or self._opening.shows_nothing(pixels):
            frame = to_frame(pixels, replace(options, kind=options.kind or "colour"))
        else:
            frame = to_frame(pixels, options if is_grey(pixels) else replace(options, kind=None))
            self._doubts = 0 if frame.kind == "colour" else self._doubts - (not self._opening.repeats)
            self._options = replace(options, kind=frame.kind)
        return replace(frame, index=next(self._indices))


def _decoded(pixels: np.ndarray, options: ReadOptions) -> np.ndarray:
    """A point cloud, or depth that is spread over channels, as plain depth. Anything else as it is."""
    if pixels.ndim == 2 or options.kind == "colour" or is_grey(pixels):
        return pixels
    depth = depth_in_channels(pixels)
    return pixels if depth is None else depth


def _kind_of(pixels: np.ndarray) -> Kind:
    """Raises InputError for depth that its saving has corrupted."""
    if pixels.ndim == 3 and not is_grey(pixels):
        refuse_colour_map(pixels if pixels.dtype == np.uint8 else _eight_bit(thinned(pixels, 400)))
        return "colour"
    if pixels.dtype != np.uint8:
        return "depth"
    grey = pixels if pixels.ndim == 2 else pixels[..., 1]
    blank = is_blank(grey)
    if not (blank and pixels.ndim == 3 and grey[0, 0] > _DIM):  # an overexposed photo is white too
        refuse_ruined_depth(grey)
    if blank:
        return "depth" if pixels.ndim == 2 else "colour"
    is_depth = looks_like_depth(grey)
    if pixels.ndim == 3 and (is_depth or has_holes(grey)):  # as a viewer saves it
        refuse_equalised(grey)
    return "depth" if is_depth else "colour"


def _checked(array: np.ndarray) -> np.ndarray:
    """Height × width, or height × width × 3, of real numbers in this machine's byte order."""
    if not isinstance(array, np.ndarray):
        raise InputError(f"a frame is a NumPy array, not {type(array).__name__}")
    if array.dtype.kind not in "uif":
        raise InputError(f"a frame holds integers or floats, not {array.dtype}")
    if array.ndim == 3 and 1 <= array.shape[2] <= 4:
        array = array[..., :3] if array.shape[2] >= 3 else array[..., 0]  # without alpha
    elif array.ndim != 2:
        raise InputError(f"a frame has the shape (height, width) or (height, width, 3), not {array.shape}")
    check_size(array.shape[1], array.shape[0])
    if isinstance(array, np.ma.MaskedArray):
        array = array.filled(0)
    if array.dtype.kind == "f" and array.dtype.itemsize == 2:  # which OpenCV and numba can't work on
        return array.astype(np.float32)
    return array if array.dtype.isnative else array.astype(array.dtype.newbyteorder("="))


def _as_kind(pixels: np.ndarray, kind: Kind, options: ReadOptions) -> Frame:
    if kind == "depth":
        # Of a lossy file's three channels, green is the closest to the grey that was saved.
        grey = pixels if pixels.ndim == 2 else np.ascontiguousarray(pixels[..., 1])
        depth, near = as_distances(in_byte_order(grey), options.near)
        return Frame(depth, kind, near)
    pixels = np.ascontiguousarray(_eight_bit(pixels))
    return Frame(pixels if pixels.ndim == 3 else cv2.cvtColor(pixels, cv2.COLOR_GRAY2BGR), kind)


def _eight_bit(pixels: np.ndarray) -> np.ndarray:
    """Floats run to 1 or to 255, wider integers to their brightest pixel, signed ones over their range."""
    if pixels.dtype == np.uint8:
        return pixels
    values = np.nan_to_num(pixels.astype(np.float32), posinf=0, neginf=0)
    if values.min() < -0.1 * values.max():
        return stretched(values)
    values = values.clip(min=0)
    brightest = float(values.max())
    white = 1 if brightest <= 1 else max(brightest, 255)
    return np.rint(values * (255 / white)).astype(np.uint8)
