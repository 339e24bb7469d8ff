"""Places where a palm could be: level discs that stand out in front of what surrounds them.

Each radius is scanned on a grid of its own. A tiny network then ranks the discs by a few traits that
don't change when the frame turns.
"""

import math

import numpy as np

from gesture.compiled import compiled
from gesture.hands.depth_v1.network import Network
from gesture.hands.depth_v1.surface import Surface

MOST_PROPOSALS = 16
LEAST_RADIUS = 6.0  # pixels; below this a finger is about two pixels wide

_LEAST_SHARE = 1 / 52  # of the frame's side, for the palm's radius
_GROWTH = 1.33  # between radii
_CELLS = 2.6  # grid cells in a radius
_LEAST_ISOLATION = 0.38
_MOST_BEATEN = 1
_SHORTLIST = 200
_OUTSIDE = -1.0


def _ring(count: int, cells: float) -> np.ndarray:
    angles = np.arange(count) * 2 * np.pi / count
    return np.rint(cells * np.stack([np.cos(angles), np.sin(angles)], axis=1)).astype(np.int64)


_DISC = np.vstack([_ring(1, 0), _ring(8, 1.9)])
_GLANCE = np.vstack([_ring(8, 4.2), _ring(4, 6)])
_SPOKES = 16
_AROUND = np.stack([_ring(_SPOKES, cells) for cells in (2.6, 4.1, 6)])
_PAD = 6
_WAVES = (np.exp(2j * np.pi * np.arange(_SPOKES)[:, None] / _SPOKES * (1, 2)) / _SPOKES).view(float)
_WAVES = _WAVES.astype(np.float32)  # cosine and sine of one turn, then of two

# A disc's row: x, y, radius, then its traits.
_LEVEL, _SIZE, _STEPPED, _GAPS, _WILD, _ROUGH, _FIRST_RING = range(3, 10)
_PER_RING = 7
_COLUMNS = _FIRST_RING + _PER_RING * len(_AROUND)


def propose(surface: Surface, sign: int, ranker: Network) -> np.ndarray:
    """Rows of x, y and radius, likeliest first. `sign` is 1 where greater values are farther, else -1."""
    places, traits = discs(surface, sign)
    doubt = -ranker.layers(traits)[-1][:, 0]
    return _distinct(places, np.argsort(doubt)[:_SHORTLIST])


def discs(surface: Surface, sign: int) -> tuple[np.ndarray, np.ndarray]:
    """The x, y and radius of every disc that stands out, and its traits."""
    least = max(LEAST_RADIUS, math.sqrt(surface.depth.size) * _LEAST_SHARE)
    found = _scan(surface.depth, np.float32(surface.step), np.float32(sign), least)
    rank = np.searchsorted(surface.survey, found[:, _LEVEL]) / max(1, surface.survey.size)
    found[:, _LEVEL] = np.sqrt(rank if sign > 0 else 1 - rank)
    return found[:, :3], 2 * found[:, 3:] - 1


@compiled(error_model="numpy")
def _scan(depth: np.ndarray, step: np.float32, sign: np.float32, radius: float) -> np.ndarray:
    found = np.empty((3000, _COLUMNS), np.float32)
    count = 0
    while radius < 0.6 * min(depth.shape):
        cell = radius / _CELLS
        grid = _grid(depth, cell)
        level, spread, isolation = _levels(grid, step, sign)
        start = _PAD * (grid.shape[1] + 1)
        passed = _peaks(isolation, grid.shape[1])
        passed = passed[grid.ravel()[passed + start] != _OUTSIDE]
        if count + len(passed) > len(found):
            found = np.concatenate((found, np.empty((count + len(passed), _COLUMNS), np.float32)))
        for place in passed:
            row = found[count]
            y, x = divmod(place + start, grid.shape[1])
            row[0], row[1], row[2] = int((x - _PAD + 0.5) * cell), int((y - _PAD + 0.5) * cell), radius
            row[_LEVEL], row[_SIZE] = level[place], min(math.log(radius / LEAST_RADIUS) / 2, 1)
            row[_STEPPED] = step / spread[place]
            _describe_middle(row, grid, x, y, level[place], sign / spread[place])
            count += 1
        rows = found[count - len(passed) : count]
        _describe_rings(rows, grid, passed + start, sign / spread[passed])
        radius *= _GROWTH
    return found[:count]


@compiled()
def _peaks(isolation: np.ndarray, width: int) -> np.ndarray:
    """The cells that stand out enough, and more than most of their eight neighbours do."""
    count = max(0, len(isolation) - 2 * (width + 1))
    own, beaten = isolation[width + 1 :], np.zeros(count, np.int32)
    for shift in (0, 1, 2, width, width + 2, 2 * width, 2 * width + 1, 2 * width + 2):
        neighbour = isolation[shift:]
        # Of equals, the earlier wins.
        margin = np.float32(1e-4 if shift <= width else 0)
        for i in range(count):
            beaten[i] += neighbour[i] + margin > own[i]
    return np.flatnonzero((beaten <= _MOST_BEATEN) & (own[:count] > _LEAST_ISOLATION)) + width + 1


@compiled()
def _grid(depth: np.ndarray, cell: float) -> np.ndarray:
    rows, columns = int(depth.shape[0] / cell), int(depth.shape[1] / cell)
    grid = np.full((rows + 2 * _PAD, columns + 2 * _PAD), _OUTSIDE, np.float32)
    sources = ((np.arange(columns) + 0.5) * cell).astype(np.uint64)
    for y in range(rows):
        line, out = depth[int((y + 0.5) * cell)], grid[y + _PAD, _PAD:]
        for x in range(columns):
            out[x] = line[sources[x]]
    return grid


@compiled(fastmath=True, error_model="numpy")
def _levels(
    grid: np.ndarray, step: np.float32, sign: np.float32
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each cell of the flattened grid, from the first inside the padding: the middle and range of its
    disc's depths less the two extremes, and the share of its surroundings that lies well behind it.

    Each loop runs over all cells with no branch, so that it compiles to vector instructions.
    """
    zero, one, huge = np.float32(0), np.float32(1), np.float32(1e30)
    cells, width = grid.ravel(), grid.shape[1]
    start = _PAD * (width + 1)
    count = cells.size - 2 * start
    low, lowest = np.full(count, huge), np.full(count, huge)
    high, highest = np.zeros(count, np.float32), np.zeros(count, np.float32)
    valid, behind = np.zeros(count, np.float32), np.zeros(count, np.float32)
    for dx, dy in _DISC:
        shifted = cells[start + dy * width + dx :]
        for i in range(count):
            value = shifted[i]
            valid[i] += one if value > zero else zero
            high[i], highest[i] = max(high[i], min(highest[i], value)), max(highest[i], value)
        for i in range(count):
            value = shifted[i] if shifted[i] > zero else huge
            low[i], lowest[i] = min(low[i], max(lowest[i], value)), min(lowest[i], value)
    level, spread, gain = lowest, highest, high
    for i in range(count):
        level[i], spread[i] = (low[i] + high[i]) * np.float32(0.5), abs(high[i] - low[i]) + step
        gain[i] = sign / spread[i]
    for dx, dy in _GLANCE:
        shifted = cells[start + dy * width + dx :]
        for i in range(count):
            gap = min(max((shifted[i] - level[i]) * gain[i] - np.float32(1.2), zero), one)
            behind[i] += gap if shifted[i] > zero else np.float32(0.7)
    for i in range(count):
        behind[i] *= np.float32(1 / len(_GLANCE)) if valid[i] > np.float32(5.5) else zero
    return level, spread, behind


@compiled(fastmath=True, error_model="numpy", inline="always")
def _describe_middle(row: np.ndarray, grid: np.ndarray, x: int, y: int, level: float, gain: float) -> None:
    gaps = wild = rough = 0.0
    for dy in range(-1, 2):
        for dx in range(-1, 2):
            value = grid[np.uint64(y + dy), np.uint64(x + dx)]
            offset = abs((value - level) * gain) if value > 0 else 0.0
            gaps, wild, rough = gaps + (value <= 0), wild + (offset > 1.5), rough + min(offset, 1.0)
    row[_GAPS], row[_WILD], row[_ROUGH] = gaps / 4, wild / 4, rough / 6


@compiled(fastmath=True, error_model="numpy")
def _describe_rings(rows: np.ndarray, grid: np.ndarray, centres: np.ndarray, gains: np.ndarray) -> None:
    """Fills in the rings' traits. The inner loops run over all discs, so that they compile to vectors."""
    zero, one, two = np.float32(0), np.float32(1), np.float32(2)
    cells, levels, values = grid.ravel(), rows[:, _LEVEL].copy(), np.empty(len(rows), np.float32)
    for ring in range(len(_AROUND)):
        sums = np.zeros((9, len(rows)), np.float32)
        outside, invalid, nearer, apart, flush = sums[0], sums[1], sums[2], sums[3], sums[4]
        own = np.empty(len(rows), np.float32)
        for spoke in range(_SPOKES):
            shift = _AROUND[ring, spoke, 1] * grid.shape[1] + _AROUND[ring, spoke, 0]
            for i in range(len(rows)):
                values[i] = cells[np.uint64(centres[i] + shift)]
            for i in range(len(rows)):
                outside[i] += one if values[i] < zero else zero
                invalid[i] += one if values[i] == zero else zero
            for i in range(len(rows)):
                offset = (values[i] - levels[i]) * gains[i] if values[i] > zero else np.float32(4)
                own[i] = min(max(np.float32(3) - abs(offset), zero), two) / two
                nearer[i] += two if offset < -two else zero
                apart[i] += one if offset > np.float32(5) else zero
            for i in range(len(rows)):
                flush[i] += own[i]
            for wave in range(4):
                weight, total = _WAVES[spoke, wave], sums[5 + wave]
                for i in range(len(rows)):
                    total[i] += weight * own[i]
        first = _FIRST_RING + ring * _PER_RING
        for i in range(len(rows)):
            for trait in range(5):
                rows[i, first + trait] = sums[trait, i] / _SPOKES
            # How lopsided and how oblong the part level with the disc is.
            rows[i, first + 5] = 3 * math.sqrt(sums[5, i] ** 2 + sums[6, i] ** 2)
            rows[i, first + 6] = 3 * math.sqrt(sums[7, i] ** 2 + sums[8, i] ** 2)


@compiled()
def _distinct(places: np.ndarray, order: np.ndarray) -> np.ndarray:
    """The first `places` in `order` that don't repeat an earlier one's centre and size."""
    kept = np.empty((MOST_PROPOSALS, 3))
    count = 0
    for i in order:
        x, y, radius = places[i, 0], places[i, 1], places[i, 2]
        for k in range(count):
            similar = 0.7 < radius / kept[k, 2] < 1.4
            if similar and (x - kept[k, 0]) ** 2 + (y - kept[k, 1]) ** 2 < (0.9 * kept[k, 2]) ** 2:
                break
        else:
            kept[count, 0], kept[count, 1], kept[count, 2] = x, y, radius
            count += 1
            if count == MOST_PROPOSALS:
                break
    return kept[:count]
