"""What lies on rings around a proposed palm: the scorer's view of the frame."""

import math
from dataclasses import dataclass

import numpy as np

from gesture.compiled import compiled
from gesture.hands.depth_v1.surface import Surface

SPOKES = 48
RADII = np.array([0.3, 0.55, 0.8, 1.05, 1.3, 1.6, 2.0, 2.5, 3.1, 3.9, 5.0])  # in palm radii
_RINGS = len(RADII)
_PALM_RINGS = 3
# Per ring: level with the palm, relief, nearer than the palm, outside the frame. Then two for the whole.
CHANNELS = 4 * _RINGS + 2

_ANGLES = np.arange(SPOKES) * 2 * np.pi / SPOKES  # clockwise from up
_SINES, _COSINES = np.sin(_ANGLES), np.cos(_ANGLES)


@dataclass(frozen=True, eq=False)
class Rings:
    values: np.ndarray  # (SPOKES, proposals, CHANNELS) float32
    level: np.ndarray  # each palm's depth
    spread: np.ndarray  # the range of depths on it: the only yardstick that a frame with no unit offers


def sample_rings(surface: Surface, sign: int, palms: np.ndarray) -> Rings:
    """The rings around `palms`, rows of x, y and radius."""
    return Rings(*_sample(surface.depth, surface.survey, surface.step, sign, np.ascontiguousarray(palms)))


@compiled(error_model="numpy")
def emptiest(offsets: np.ndarray, side: float, least: float, usual: float, most: float) -> float:
    """Where to cut between a hand and what is next on one `side` (±1): where `offsets` are fewest.

    Among equally empty distances from `least` to `most`, the one nearest `usual` wins.
    """
    bins = 12
    ratio = (most / least) ** (1 / (bins - 3))
    edges = least * ratio ** (np.arange(bins + 1) - 1.5)
    counts = np.zeros(bins)
    own = 1.0
    for signed in offsets:
        offset = signed * side
        own += abs(offset) < least
        if edges[0] <= offset < edges[bins]:
            counts[np.searchsorted(edges, offset, side="right") - 1] += 1
    best, lowest = usual, np.inf
    for i in range(1, bins - 1):
        distance = least * ratio ** (i - 1)
        crowd = (counts[i - 1] + 2 * counts[i] + counts[i + 1]) / own
        cost = crowd + 0.12 * math.log(distance / usual) ** 2
        if cost < lowest:
            best, lowest = distance, cost
    return best


@compiled(inline="always")
def company(depth: np.ndarray, x: int, y: int, dx: int, dy: int, tolerance: float) -> int:
    """How many neighbours, at (dx, dy) and its quarter turns, share the pixel's depth. Speckle has none."""
    count = 0
    for _ in range(4):
        row, column = min(max(y + dy, 0), depth.shape[0] - 1), min(max(x + dx, 0), depth.shape[1] - 1)
        count += (
            abs(depth[np.uint64(row), np.uint64(column)] - depth[np.uint64(y), np.uint64(x)]) <= tolerance
        )
        dx, dy = -dy, dx
    return count


@compiled(error_model="numpy")
def _palm_level(
    depth: np.ndarray, columns: np.ndarray, rows: np.ndarray, step: float, sign: int
) -> tuple[float, float]:
    inner = np.empty(SPOKES * _PALM_RINGS, np.float32)
    count = 0
    for ring in range(_PALM_RINGS):
        for spoke in range(ring % 2, SPOKES, 3 if ring == 0 else 2):
            x, y = columns[ring, spoke], rows[ring, spoke]
            if x >= 0 and depth[y, x] > 0:
                inner[count] = sign * depth[y, x]
                count += 1
    if count < 8:
        return 0.0, step
    inner = np.sort(inner[:count])
    # The narrowest range that holds most of the palm ignores background on either side.
    most = int(0.7 * count)
    first = np.argmin(inner[most:] - inner[: count - most])
    return sign * inner[first + most // 2], 1.4 * (inner[first + most] - inner[first]) + step


@compiled(error_model="numpy")
def _sample(
    depth: np.ndarray, survey: np.ndarray, step: float, sign: int, palms: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    values = np.zeros((SPOKES, len(palms), CHANNELS), np.float32)
    levels, spreads = np.empty(len(palms)), np.empty(len(palms))
    columns, rows = np.empty((_RINGS, SPOKES), np.int64), np.empty((_RINGS, SPOKES), np.int64)
    offsets = np.empty((_RINGS, SPOKES), np.float32)
    for n in range(len(palms)):
        radius = palms[n, 2]
        for ring in range(_RINGS):
            for spoke in range(SPOKES):
                x = math.floor(palms[n, 0] + radius * RADII[ring] * _SINES[spoke] + 0.5)
                y = math.floor(palms[n, 1] - radius * RADII[ring] * _COSINES[spoke] + 0.5)
                inside = 0 <= x < depth.shape[1] and 0 <= y < depth.shape[0]
                columns[ring, spoke], rows[ring, spoke] = x if inside else -1, y
        level, spread = _palm_level(depth, columns, rows, step, sign)
        levels[n], spreads[n] = level, spread
        reach = max(1, round(radius / 12))
        for ring in range(_RINGS):
            for spoke in range(SPOKES):
                x, y = columns[ring, spoke], rows[ring, spoke]
                solid = x >= 0 and depth[y, x] > 0 and company(depth, x, y, reach, 0, spread) >= 2
                offsets[ring, spoke] = sign * (depth[y, x] - level) / spread if solid else np.inf
        within_reach = offsets[: _RINGS - 2].ravel()
        behind = emptiest(within_reach, 1.0, 1.6, 3.5, 9.0)
        before = emptiest(within_reach, -1.0, 1.6, 3.5, 9.0)
        rank = np.searchsorted(survey, level - sign * before * spread) / max(1, survey.size)
        for spoke in range(SPOKES):
            out = values[spoke, n]
            for ring in range(_RINGS):
                offset = offsets[ring, spoke]
                if -before < offset < behind:
                    out[ring] = 1
                    out[_RINGS + ring] = 2 * offset / (1 + abs(offset))
                out[2 * _RINGS + ring] = offset <= -before
                out[3 * _RINGS + ring] = columns[ring, spoke] < 0
            out[-2] = math.sqrt(rank if sign > 0 else 1 - rank)
            out[-1] = step / spread
    return values, levels, spreads
