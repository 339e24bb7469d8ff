"""One-vs-one: a machine for each pair of classes, all sharing one list of support vectors.

Pairs run (0, 1), (0, 2), ... (1, 2), ..., and a positive decision favours the first class of the pair.
Coefficients are laid out as in LIBSVM: a vector of class c has one for each other class o, in row o if
o < c and in row o − 1 if not.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from svm._dual import Solution
from svm._gram import Gram


@cache
def pair_classes(n_classes: int) -> tuple[np.ndarray, np.ndarray]:
    """The first and the second class of every pair."""
    first, second = np.triu_indices(n_classes, 1)
    return first, second


def pair_sign(n_classes: int) -> int:
    """By custom, the `dual_coef_`, `intercept_` and decisions of a lone pair favour its second class."""
    return -1 if n_classes == 2 else 1


def coefficient_rows(codes: np.ndarray, first: int, second: int) -> np.ndarray:
    """Where vectors of these classes keep their coefficient for the pair."""
    return np.where(codes == first, second - 1, first)


@dataclass(frozen=True)
class Pair:
    first: int
    second: int
    samples: np.ndarray
    signs: np.ndarray
    places: np.ndarray  # of the samples' coefficients, in the flattened table (classes − 1, all samples)


def pairs_among(samples: np.ndarray, codes: np.ndarray, n_classes: int) -> Iterator[Pair]:
    members = [samples[codes[samples] == code] for code in range(n_classes)]
    for first, second in combinations(range(n_classes), 2):
        both = np.concatenate([members[first], members[second]])
        own = codes[both]
        places = coefficient_rows(own, first, second) * len(codes) + both
        yield Pair(first, second, both, np.where(own == first, 1.0, -1.0), places)


@dataclass(frozen=True)
class PairMachines:
    """All the machines in one table. A pickled `SVC` refers to this class by its name."""

    coefficients: np.ndarray  # (classes − 1, support vectors), with the vectors in class order
    counts: np.ndarray  # support vectors per class
    intercepts: np.ndarray  # (pairs,)

    def combine(self, kernel_values: np.ndarray) -> np.ndarray:
        """Σ β K for every pair: (samples, support vectors) → (samples, pairs)."""
        n_classes = len(self.counts)
        coefficients = self.coefficients.astype(kernel_values.dtype, copy=False)
        shares = np.empty((n_classes, len(kernel_values), n_classes - 1), kernel_values.dtype)
        start = 0
        for code, count in enumerate(self.counts.tolist()):
            own = slice(start, start + count)
            np.matmul(kernel_values[:, own], coefficients[:, own].T, out=shares[code])
            start += count
        first, second = pair_classes(n_classes)
        return (shares[first, :, second - 1] + shares[second, :, first]).T

    def winners(self, kernel_values: np.ndarray) -> np.ndarray:
        """The class with the most votes, for each sample."""
        return votes(self.combine(kernel_values) + self.intercepts, len(self.counts)).argmax(axis=1)


class PairCollector:
    """Gathers the solutions of the pairs, in order, into one model."""

    def __init__(self, codes: np.ndarray, n_classes: int) -> None:
        self._codes = codes
        self._coefficients = np.zeros((n_classes - 1, len(codes)))
        self._intercepts: list[float] = []

    def add(self, pair: Pair, solution: Solution) -> None:
        self._coefficients.put(pair.places, solution.beta)
        self._intercepts.append(solution.intercept)

    def finish(self) -> tuple[np.ndarray, PairMachines]:
        """The samples that are support vectors, and the machines over them."""
        support = self._in_class_order(np.flatnonzero(self._coefficients.any(axis=0)))
        return support, self._machines(support)

    def decide(self, gram: Gram, samples: np.ndarray) -> np.ndarray:
        """Decision values (samples, pairs) for samples of the kernel matrix that was trained on."""
        support, machines = self.finish()
        sums = [machines.combine(block) for block in gram.blocks(samples, support)]
        return np.concatenate(sums) + machines.intercepts

    @staticmethod
    def predict_all(models: Sequence["PairCollector"], gram: Gram, samples: np.ndarray) -> np.ndarray:
        """The winning classes (models, samples). Each block of kernel values is fetched only once."""
        used = np.logical_or.reduce([model._coefficients.any(axis=0) for model in models])
        support = models[0]._in_class_order(np.flatnonzero(used))
        machines = [model._machines(support) for model in models]
        blocks = gram.blocks(samples, support)
        return np.hstack([[each.winners(block) for each in machines] for block in blocks])

    def _in_class_order(self, samples: np.ndarray) -> np.ndarray:
        return samples[np.argsort(self._codes[samples], kind="stable")]

    def _machines(self, support: np.ndarray) -> PairMachines:
        counts = np.bincount(self._codes[support], minlength=len(self._coefficients) + 1)
        return PairMachines(self._coefficients[:, support], counts, np.array(self._intercepts))


def rest_to_pairs(scores: np.ndarray) -> np.ndarray:
    """One-vs-rest decisions (samples, machines) as those of pairs: (fᵢ − fⱼ) / 2, which is ±1 on margins."""
    if scores.shape[1] == 1:
        return -scores
    first, second = pair_classes(scores.shape[1])
    return (scores[:, first] - scores[:, second]) / 2


def _by_class(for_first: np.ndarray, for_second: np.ndarray, n_classes: int) -> np.ndarray:
    first, second = pair_classes(n_classes)
    table = np.zeros((n_classes, n_classes, len(for_first)), for_first.dtype)
    table[first, second], table[second, first] = for_first.T, for_second.T
    return table.sum(axis=1).T


def votes(decisions: np.ndarray, n_classes: int) -> np.ndarray:
    """How many of its pairs each class wins: (samples, pairs) → (samples, classes)."""
    return _by_class(decisions > 0, decisions <= 0, n_classes)


def class_scores(decisions: np.ndarray, n_classes: int) -> np.ndarray:
    """Votes, plus the summed decisions squeezed into ±1/3, which can only break ties."""
    sums = _by_class(decisions, -decisions, n_classes)
    return votes(decisions, n_classes) + sums / (3 * (np.abs(sums) + 1))
