"""A one-vs-one SVM taken apart into its pairs, so that some can be retrained and the rest kept exactly.

It works on `SVC.to_arrays`, whose layout docs/svm.md defines.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from svm import SVC

Pair = tuple[str, str]  # in sorted order


@dataclass(frozen=True)
class Machine:
    """f(x) = Σ coefficient × K(vector, x) + intercept, and P(first label) = sigmoid(slope × f + offset)."""

    vectors: np.ndarray  # row numbers in a table of vectors
    coefficients: np.ndarray
    intercept: float
    slope: float
    offset: float


def vector_labels(svm: SVC) -> np.ndarray:
    return np.repeat(svm.classes_, svm.n_support_)


def take_apart(svm: SVC) -> dict[Pair, Machine]:
    """The table of these machines is `svm.support_vectors_`."""
    arrays, labels, owners = svm.to_arrays(), svm.classes_.tolist(), vector_labels(svm)
    sign = _sign(labels)
    machines = {}
    for index, (first, second) in enumerate(combinations(range(len(labels)), 2)):
        of_first, of_second = owners == labels[first], owners == labels[second]
        coefficients = sign * (of_first * svm.dual_coef_[second - 1] + of_second * svm.dual_coef_[first])
        vectors = np.flatnonzero(coefficients)
        machines[labels[first], labels[second]] = Machine(
            vectors,
            coefficients[vectors],
            sign * svm.intercept_[index],
            arrays["probability_slope"][index],
            arrays["probability_offset"][index],
        )
    return machines


def put_together(machines: Mapping[Pair, Machine], table: np.ndarray, owners: np.ndarray, like: SVC) -> SVC:
    """One SVM with the kernel of `like`. `owners` holds the label of each row of `table`."""
    labels = sorted({label for pair in machines for label in pair})
    ordered = [machines[pair] for pair in combinations(labels, 2)]
    codes = np.searchsorted(labels, owners)
    coefficients = np.zeros((len(labels) - 1, len(table)))
    for (first, second), machine in zip(combinations(range(len(labels)), 2), ordered, strict=True):
        rows = np.where(codes[machine.vectors] == first, second - 1, first)
        coefficients[rows, machine.vectors] = machine.coefficients
    used = np.flatnonzero(coefficients.any(axis=0))
    used = used[np.argsort(codes[used], kind="stable")]
    changed = {
        "classes": np.array(labels),
        "n_support": np.bincount(codes[used], minlength=len(labels)),
        "support_vectors": table[used],
        "dual_coef": _sign(labels) * coefficients[:, used],
        "intercept": _sign(labels) * np.array([machine.intercept for machine in ordered]),
        "probability_slope": np.array([machine.slope for machine in ordered]),
        "probability_offset": np.array([machine.offset for machine in ordered]),
    }
    return SVC.from_arrays(like.to_arrays() | changed)


def _sign(labels: list[str]) -> int:
    """By custom, the decision of a lone pair favours its second label."""
    return -1 if len(labels) == 2 else 1
