"""A saved array as one frame or as many, read a frame at a time whichever axis they lie along."""

import math
import tempfile
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from typing import IO

import numpy as np

from gesture.errors import InputError
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.limits import MAX_STILL_BYTES, MAX_ZIP_BYTES, MIN_SIDE, check_bytes, check_size
from gesture.sources.pixels.arrays import matrix_frame
from gesture.sources.pixels.depth_codings import cloud_depth
from gesture.sources.pixels.kinds import is_grey, looks_like_depth, stretched
from gesture.sources.readers.video import ASSUMED_RATE
from gesture.sources.readers.vote import VOTE_EVERY, kind_by_vote

_CHUNK_BYTES = 16_000_000  # held at once while interleaved frames are sorted out
_MOST_CHANNELS = 4
_MOST_FIELDS = 10  # of a cloud's point: its place, colour and normal
_MOST_OBLONG = 2.2  # the longer side of a camera's frame over its shorter
_SENSOR_SHAPES = (1, 4 / 3, 16 / 9, 16 / 10, 10 / 9, 512 / 424, 848 / 480)


@dataclass(frozen=True)
class Stack:
    """The pictures of an open file. Most files hold one."""

    count: int
    pictures: Callable[[], Generator[np.ndarray, None, None]]  # grey or BGR
    to_frame: Callable[[np.ndarray, ReadOptions], Frame] = matrix_frame

    def only_frame(self, options: ReadOptions) -> Frame:
        with closing(self.pictures()) as pictures:
            return self.to_frame(next(pictures), options)

    def frames(self, options: ReadOptions) -> Iterator[Frame]:
        """Numbered, and timed as a camera would send them."""
        if options.kind is None:
            with closing(self.pictures()) as pictures:
                early = islice(pictures, 0, None, VOTE_EVERY if self.count > 3 * VOTE_EVERY else 1)
                kind = kind_by_vote(early, lambda pixels: self.to_frame(pixels, ReadOptions()))
            options = replace(options, kind=kind)
        with closing(self.pictures()) as pictures:
            for index, pixels in enumerate(pictures):
                yield replace(self.to_frame(pixels, options), index=index, time=index / ASSUMED_RATE)


@dataclass(frozen=True)
class StoredArray:
    """An array whose values lie in a file from `offset` on."""

    file: IO[bytes]
    offset: int
    shape: tuple[int, ...]
    dtype: np.dtype
    fortran_order: bool = False

    def slices(self, axis: int) -> Generator[np.ndarray, None, None]:
        """Like iterating over `np.moveaxis(array, axis, 0)`."""
        if self.fortran_order:
            turned = replace(self, shape=self.shape[::-1], fortran_order=False)
            yield from (part.T for part in turned.slices(len(self.shape) - 1 - axis))
        elif axis == 0:
            size = math.prod(self.shape[1:])
            for index in range(self.shape[0]):
                yield self.values(index * size, size).reshape(self.shape[1:])
        else:
            with tempfile.SpooledTemporaryFile(_CHUNK_BYTES) as spare:
                yield from self._with_axis_first(axis, spare).slices(0)

    def whole(self) -> np.ndarray:
        return self.values(0, math.prod(self.shape)).reshape(
            self.shape, order="F" if self.fortran_order else "C"
        )

    def values(self, start: int, count: int) -> np.ndarray:
        size = count * self.dtype.itemsize
        check_bytes(size, MAX_STILL_BYTES, "one frame")
        self.file.seek(self.offset + start * self.dtype.itemsize)
        content = self.file.read(size)
        if len(content) < size:
            raise InputError("the array is cut off")
        return np.frombuffer(content, self.dtype).copy()

    def _with_axis_first(self, axis: int, spare: IO[bytes]) -> "StoredArray":
        """Sorts the values into `spare` in one pass. Reading in place would take a pass a frame."""
        outer, count, inner = (
            math.prod(self.shape[:axis]),
            self.shape[axis],
            math.prod(self.shape[axis + 1 :]),
        )
        piece = inner * self.dtype.itemsize
        check_bytes(outer * count * piece, MAX_ZIP_BYTES, "a stack whose frames don't lie one after another")
        step = max(1, _CHUNK_BYTES // (count * piece))
        for start in range(0, outer, step):
            chunk = self.values(start * count * inner, min(step, outer - start) * count * inner)
            for index, part in enumerate(chunk.reshape(-1, count, inner).swapaxes(0, 1)):
                spare.seek((index * outer + start) * piece)
                spare.write(part.tobytes())
        return StoredArray(spare, 0, (count, *self.shape[:axis], *self.shape[axis + 1 :]), self.dtype)


def is_frame_sized(shape: tuple[int, ...]) -> bool:
    return sum(side >= MIN_SIDE for side in shape) >= 2 and 0 not in shape


def stack_of(array: StoredArray, from_matlab: bool = False) -> Stack:
    """Channels are BGR where they come last, as in OpenCV. MATLAB's, and those that come first, are RGB."""
    if array.dtype.kind not in "uif":
        raise InputError(f"a frame holds integers or floats, not {array.dtype}")
    stated, array = array.shape, replace(array, shape=tuple(side for side in array.shape if side != 1))
    if len(array.shape) == 2:
        check_size(*array.shape[::-1])
    elif not (3 <= len(array.shape) <= 4 and is_frame_sized(array.shape)):
        raise _no_frames(stated)
    if len(array.shape) == 3 and _MOST_CHANNELS < array.shape[2] <= _MOST_FIELDS:
        depth = cloud_depth(array.whole()[..., :3])
        if depth is not None:
            return Stack(1, lambda: (depth for _ in range(1)))
    axis = _frame_axis(array, from_matlab)
    shape = [side for place, side in enumerate(array.shape) if place != axis]
    channels_first = len(shape) == 3 and shape[2] > _MOST_CHANNELS
    if channels_first and shape[0] > _MOST_CHANNELS:
        raise _no_frames(stated)
    check_size(*(shape[:0:-1] if channels_first else shape[1::-1]))

    def pictures() -> Generator[np.ndarray, None, None]:
        for pixels in [array.whole()] if axis is None else array.slices(axis):
            pixels = np.moveaxis(pixels, 0, 2) if channels_first else pixels
            is_rgb = pixels.ndim == 3 and pixels.shape[2] >= 3 and (channels_first or from_matlab)
            yield np.ascontiguousarray(pixels[..., 2::-1] if is_rgb else pixels)

    return Stack(1 if axis is None else array.shape[axis], pictures)


def are_depth_frames(planes: np.ndarray) -> bool:
    """Whether a few planes (n, height, width) are frames of their own, rather than one picture's channels."""
    if len(planes) >= 3 and cloud_depth(np.moveaxis(planes[:3], 0, 2)) is not None:
        return False
    return planes.dtype.itemsize > 1 and all(looks_like_depth(stretched(plane)) for plane in planes)


def _frame_axis(array: StoredArray, from_matlab: bool) -> int | None:
    shape = array.shape
    if len(shape) == 2:
        return None
    if len(shape) == 4:
        return 3 if shape[2] <= _MOST_CHANNELS < shape[1] else 0
    if shape[2] <= _MOST_CHANNELS:
        pixels = array.whole()
        could_be = from_matlab or not _could_be_one_picture(pixels)
        return 2 if could_be and are_depth_frames(np.moveaxis(pixels, 2, 0)) else None
    if shape[0] <= _MOST_CHANNELS:
        return 0 if shape[0] == 2 or are_depth_frames(array.whole()) else None
    if min(shape[0], shape[2]) < MIN_SIDE:
        return 0 if shape[0] < MIN_SIDE else 2
    could_be_first, could_be_last = (
        max(sides) <= _MOST_OBLONG * min(sides) for sides in (shape[1:], shape[:2])
    )
    if could_be_first != could_be_last:
        return 0 if could_be_first else 2
    odd, clarity = _odd_axis(array)
    fits_first, fits_last = (max(sides) / min(sides) in _SENSOR_SHAPES for sides in (shape[1:], shape[:2]))
    if clarity < 3 and fits_first != fits_last:
        return 0 if fits_first else 2
    return odd if clarity > 1.5 else 2 * from_matlab


def _could_be_one_picture(pixels: np.ndarray) -> bool:
    """Grey in every channel, or within the range of a photo."""
    if pixels.shape[2] == 2:
        return False
    brightest = np.nan_to_num(pixels, posinf=0).max()
    return brightest <= 1.5 or 50 < brightest <= 255 or is_grey(pixels[..., :3])


def _odd_axis(array: StoredArray) -> tuple[int, float]:
    """Neighbours differ about as much along rows as down columns, but not from frame to frame.

    Returns the axis that is less like the middle one, and by what factor.
    """
    shape = array.shape[::-1] if array.fortran_order else array.shape
    size = shape[1] * shape[2]
    change = np.full(3, 1e-9)
    for quarter in (1, 2, 3):
        pair = array.values(shape[0] * quarter // 4 * size, 2 * size).reshape(2, *shape[1:])
        pair = np.nan_to_num(pair.astype(np.float32), posinf=0, neginf=0)
        change += [np.abs(np.diff(pair, axis=axis)).mean() for axis in range(3)]
    outer, _, inner = np.abs(np.log(change / change[1]))  # the middle axis is always within a frame
    return 0 if (outer > inner) != array.fortran_order else 2, float(np.exp(abs(outer - inner)))


def _no_frames(shape: tuple[int, ...]) -> InputError:
    return InputError(f"holds an array of shape {shape}: save height × width, or frames × height × width")
