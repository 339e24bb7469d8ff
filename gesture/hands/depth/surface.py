"""A depth frame in any unit, read with one polarity.

Every later stage compares differences of depth with each other, so unit and offset never matter.
"""

import functools
from dataclasses import dataclass

import cv2
import numpy as np

from gesture.sources.frame import Near

_SURVEY = 40  # samples along each side of the frame
_RINGING = 8  # grey levels
QUANTILES = 24
_GREATEST = np.float32(1e30)  # sums of greater values would overflow
_FAR_SHARE = 0.004  # a greatest value this common is a sensor's word for "nothing there"
_SAMPLING = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP  # interpolating would mix invalid pixels in


@dataclass(frozen=True, eq=False)
class Window:
    """A resampled part of a frame. Beyond the frame, a pixel is neither valid nor invalid."""

    depth: np.ndarray  # float32; greater is further, and 0 where not valid
    valid: np.ndarray  # float32, 0 or 1
    invalid: np.ndarray


@dataclass(frozen=True, eq=False)
class Surface:
    pixels: np.ndarray  # as stored
    near: Near
    limits: tuple[int, np.float32]  # valid values lie strictly between them
    step: float  # the least difference that the frame expresses
    quantiles: np.ndarray  # of the valid values, evenly spaced; none if there are none

    @property
    def sign(self) -> int:
        return 1 if self.near == "dark" else -1

    def is_valid(self, values: np.ndarray) -> np.ndarray:
        return (values > self.limits[0]) & (values < self.limits[1])

    def window(self, to_frame: np.ndarray, size: tuple[int, int]) -> Window:
        """`size` is width and height, and `to_frame` the affine map from its pixels to the frame's."""
        values = cv2.warpAffine(self.pixels, to_frame, size, flags=_SAMPLING)
        inside = cv2.warpAffine(_ones(self.pixels.shape), to_frame, size, flags=_SAMPLING)
        is_valid = self.is_valid(values)
        valid = is_valid.astype(np.float32)
        depth = cv2.copyTo(values, is_valid.view(np.uint8)).astype(np.float32, copy=False)
        return Window(depth if self.near == "dark" else -depth, valid, inside - valid)


def read_surface(pixels: np.ndarray, near: Near) -> Surface:
    """0, negative values, NaN, infinity and a far constant are invalid."""
    with np.errstate(over="ignore"):
        pixels = np.ascontiguousarray(pixels, None if pixels.dtype in (np.uint8, np.uint16) else np.float32)
    rows = pixels[:: max(1, pixels.shape[0] // _SURVEY)]
    floor = _RINGING if pixels.dtype == np.uint8 and _rings(rows) else 0
    ceiling = _GREATEST
    survey = rows[:, :: max(1, pixels.shape[1] // _SURVEY)].astype(np.float32).ravel()
    common = max(2, _FAR_SHARE * survey.size)
    survey = np.sort(survey[(survey > floor) & (survey < ceiling)])
    if near == "dark" and np.count_nonzero(survey == survey[-1:]) >= common:
        ceiling = survey[-1]
        survey = survey[survey < ceiling]
    if survey.size == 0:
        return Surface(pixels, near, (floor, ceiling), 1.0, survey)
    steps = np.diff(survey)
    step = float(steps[steps > 0].min(initial=survey[0] if survey[0] == survey[-1] else np.inf))
    quantiles = survey[np.arange(QUANTILES) * (survey.size - 1) // (QUANTILES - 1)]
    return Surface(pixels, near, (floor, ceiling), step, quantiles)


@functools.lru_cache(maxsize=2)
def _ones(shape: tuple[int, ...]) -> np.ndarray:
    return np.ones(shape, np.uint8)


def _rings(rows: np.ndarray) -> bool:
    """Whether lossy compression has lifted invalid pixels off 0: much of what borders them is almost 0."""
    beside_invalid = (rows[:, 1:] | rows[:, :-1])[(rows[:, 1:] == 0) != (rows[:, :-1] == 0)]
    return int(np.count_nonzero(beside_invalid <= _RINGING / 2)) > max(4, 0.2 * beside_invalid.size)
