"""A depth frame in any unit, with its invalid pixels marked.

Every later stage compares differences of depth with each other, so unit and offset never matter.
"""

from dataclasses import dataclass

import numpy as np

from gesture.compiled import compiled

_SURVEY = 48  # samples along each side of the frame
_RINGING = 8  # grey levels
_RANKS = 128
_FAR_SHARE = 0.004  # a greatest value this common is a sensor's word for "nothing there"


@dataclass(frozen=True, eq=False)
class Surface:
    depth: np.ndarray  # float32, 0 where invalid
    step: float  # the least difference that the frame can express
    survey: np.ndarray  # evenly spaced quantiles of the valid depths


def read_surface(pixels: np.ndarray) -> Surface:
    """Marks 0, negative values, NaN, infinity and a far constant as invalid."""
    with np.errstate(over="ignore"):
        depth = np.array(pixels, dtype=np.float32, order="C")
    if pixels.dtype.kind != "u":
        depth[~((depth > 0) & (depth < np.inf))] = 0
    strides = [max(1, side // _SURVEY) for side in depth.shape]
    survey = np.sort(depth[:: strides[0], :: strides[1]], axis=None)
    if np.count_nonzero(survey == survey[-1]) >= max(2, _FAR_SHARE * survey.size):
        depth[depth == survey[-1]] = 0
        survey = survey[survey < survey[-1]]
    floor = _RINGING if pixels.dtype == np.uint8 and _rings(depth, strides[0]) else 0
    if floor:
        depth[depth <= floor] = 0
    survey = survey[survey > floor]
    return Surface(depth, _least_step(depth, strides[0]), survey[:: 1 + survey.size // _RANKS].copy())


def _rings(depth: np.ndarray, stride: int) -> bool:
    """Whether lossy compression has lifted invalid pixels off 0: much of what borders them is almost 0."""
    rows = depth[::stride]
    beside_invalid = (rows[:, 1:] + rows[:, :-1])[(rows[:, 1:] == 0) != (rows[:, :-1] == 0)]
    return int(np.count_nonzero(beside_invalid <= _RINGING / 2)) > max(4, 0.2 * beside_invalid.size)


@compiled()
def _least_step(depth: np.ndarray, stride: int) -> float:
    least = np.inf
    for y in range(0, depth.shape[0], stride):
        for x in range(1, depth.shape[1]):
            step = abs(depth[y, x] - depth[y, x - 1])
            least = min(least, step if step > 0 else np.inf)
    return least if least < np.inf else 1.0
