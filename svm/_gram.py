"""The kernel matrix of a training set, held whole or a few rows at a time, within a memory budget."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from svm._kernel import Kernel, Points

MEGABYTE = 2**20
TILE = 512  # a square of this side stays in the processor's cache, and is still efficient in BLAS
ROWS_PER_LOAD = 128  # fewer waste BLAS's time; more compute rows that the solver never needs
# Most rows of a large problem belong to no support vector, so computing them on demand is faster.
LARGEST_DENSE_PROBLEM = 2500
SHARE_FOR_SECTIONS = 0.25  # of the budget


def spans(length: int, step: int) -> Iterator[slice]:
    return (slice(start, start + step) for start in range(0, length, step))


@dataclass
class Rows:
    """What the solver sees: K(variable i, variable j) = matrix[slot[column[i]], column[j]]."""

    matrix: np.ndarray
    slot: np.ndarray
    column: np.ndarray
    diagonal: np.ndarray  # by column


class Section:
    """A run of columns, such as one class's samples, that several problems can share.

    A sample is often a support vector against several other classes. Its kernel values within its own
    class are the same each time, so up to `budget` bytes of those are remembered.
    """

    def __init__(self, gram: "Gram", samples: np.ndarray, budget: int = 0) -> None:
        self._gram, self.samples = gram, samples
        self._capacity = budget // (len(samples) * gram.dtype.itemsize)
        self._remembered: dict[int, np.ndarray] = {}

    @cached_property
    def _points(self) -> Points:
        everything = self._gram.points
        return everything if len(self.samples) == len(everything) else everything[self.samples]

    def rows(self, samples: np.ndarray) -> list[np.ndarray]:
        """K(sample, this section) for each sample."""
        new = samples[[sample not in self._remembered for sample in samples.tolist()]]
        rows: dict[int, np.ndarray] = {}
        if len(new):
            block = self._gram.compute(self._gram.points[new], self._points)
            rows.update(zip(new.tolist(), block, strict=True))
        own = new[np.isin(new, self.samples)]
        for sample in own[: self._capacity - len(self._remembered)].tolist():
            self._remembered[sample] = rows[sample].copy()  # a view would keep the whole block alive
        return [rows[sample] if sample in rows else self._remembered[sample] for sample in samples.tolist()]


class RowCache(Rows):
    """Rows that are computed when the solver asks for them. An absent one has slot −1."""

    def __init__(self, gram: "Gram", samples: np.ndarray, sections: Sequence[Section]) -> None:
        self._sections = sections
        self._samples = np.concatenate([section.samples for section in sections])  # by column
        order = np.argsort(self._samples)
        self.column = order[np.searchsorted(self._samples, samples, sorter=order)]
        self.diagonal = gram.diagonal[self._samples]
        size = len(self._samples)
        self.capacity = min(size, max(2, gram.budget // (size * gram.dtype.itemsize)))
        self.matrix = np.empty((self.capacity, size), gram.dtype)
        self.slot = np.full(size, -1)
        self._owner = np.full(self.capacity, -1)

    def holds(self, variables: np.ndarray) -> np.ndarray:
        return self.slot[self.column[variables]] >= 0

    def load(self, variables: np.ndarray) -> None:
        """Make these rows present together. There must be no more of them than `capacity`."""
        wanted = np.unique(self.column[variables])
        absent = wanted[self.slot[wanted] < 0]
        spare = np.flatnonzero(~np.isin(self._owner, wanted))
        slots = spare[np.argsort(self._owner[spare] >= 0, kind="stable")][: len(absent)]  # empty ones first
        evicted = self._owner[slots]
        self.slot[evicted[evicted >= 0]] = -1
        self.slot[absent], self._owner[slots] = slots, absent
        for part in spans(len(absent), ROWS_PER_LOAD):
            pieces = [section.rows(self._samples[absent[part]]) for section in self._sections]
            for slot, *row in zip(slots[part], *pieces, strict=True):
                np.concatenate(row, out=self.matrix[slot])


class Gram:
    def __init__(self, kernel: Kernel, points: Points, cache_size: float) -> None:
        self.kernel, self.points = kernel, points
        self.budget = int(cache_size * MEGABYTE)
        self.dtype = points.values.dtype if kernel.is_formula else np.dtype(np.float64)
        self.matrix: np.ndarray | None = None
        self._slot = np.arange(len(points))
        if kernel.is_formula:
            diagonal = kernel.from_products(points.norms.copy(), points.norms, points.norms)
        else:
            tiles = (points[part] for part in spans(len(points), TILE))
            diagonal = np.concatenate([kernel.between(tile, tile).diagonal() for tile in tiles])
        self.diagonal = diagonal.astype(np.float64)

    @property
    def nbytes(self) -> int:
        """The size of the whole matrix."""
        return len(self.points) ** 2 * self.dtype.itemsize

    def compute(self, a: Points, b: Points) -> np.ndarray:
        block = self.kernel.between(a, b)
        if self.kernel.is_formula:
            return block
        # βᵀKβ sees only the symmetric part of K, and on any other SMO could go round in circles.
        return (block + self.kernel.between(b, a).T) / 2

    def fill(self) -> np.ndarray:
        """Compute the whole matrix: the tiles of one triangle, and their mirror images."""
        matrix = np.empty((len(self.points),) * 2, self.dtype)
        for rows in spans(len(matrix), TILE):
            for columns in spans(rows.start + 1, TILE):
                tile = self.compute(self.points[rows], self.points[columns])
                matrix[rows, columns], matrix[columns, rows] = tile, tile.T
        self.matrix = matrix
        return matrix

    def plan_for(self, problem_size: float) -> None:
        """Compute the whole matrix now if it fits, and if problems of this size would use most of it."""
        if self.nbytes <= self.budget and problem_size <= LARGEST_DENSE_PROBLEM:
            self.fill()

    def divide(self, codes: np.ndarray, n_classes: int) -> list[Section]:
        """A section for each class. What they may remember comes out of the budget."""
        each = int(SHARE_FOR_SECTIONS * self.budget / n_classes) if n_classes > 2 else 0
        self.budget -= each * n_classes
        return [Section(self, np.flatnonzero(codes == code), each) for code in range(n_classes)]

    def rows(self, samples: np.ndarray, sections: Sequence[Section] = ()) -> Rows:
        """Kernel rows for a problem whose variables stand for these samples, which `sections` hold."""
        if self.matrix is None:
            return RowCache(self, samples, sections or [Section(self, np.unique(samples))])
        return Rows(self.matrix, self._slot, samples, self.diagonal)

    def blocks(self, samples: np.ndarray, others: np.ndarray) -> Iterator[np.ndarray]:
        """K(samples, others), a few rows at a time."""
        if self.matrix is not None:
            return (self.matrix[samples[part]].take(others, axis=1) for part in spans(len(samples), TILE))
        points = self.points[others]
        return (self.compute(self.points[samples[part]], points) for part in spans(len(samples), TILE))
