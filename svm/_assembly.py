"""A one-vs-one model taken apart into its machines, so that some can be replaced and the rest kept."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svm import _checks as checks
from svm._pairs import coefficient_rows, pair_sign
from svm._probability import Calibration
from svm._stored import StoredSVC


@dataclass(frozen=True, eq=False)
class PairMachine:
    """f(x) = Σ coefficient × K(vector, x) + intercept, which is positive for the pair's first class.

    With probabilities, P(first class | one of the two) = sigmoid(slope × f + offset).
    """

    vectors: np.ndarray  # row numbers in a table of vectors
    coefficients: np.ndarray
    intercept: float
    slope: float | None = None
    offset: float = 0.0


Machines = Mapping[tuple[Any, Any], PairMachine]


def take_apart(model: StoredSVC) -> dict[tuple[Any, Any], PairMachine]:
    labels, sign = model.classes.tolist(), pair_sign(len(model.classes))
    codes = np.repeat(np.arange(len(labels)), model.n_support)
    machines = {}
    for index, (first, second) in enumerate(combinations(range(len(labels)), 2)):
        members = np.flatnonzero((codes == first) | (codes == second))
        coefficients = sign * model.dual_coef[coefficient_rows(codes[members], first, second), members]
        used = coefficients != 0
        machine = PairMachine(members[used], coefficients[used], sign * model.intercept[index])
        if fitted := model.calibration:
            machine = replace(machine, slope=fitted.slopes[index], offset=fitted.offsets[index])
        machines[labels[first], labels[second]] = machine
    return machines


def assemble(machines: Machines, vectors: ArrayLike, labels: ArrayLike, like: StoredSVC) -> StoredSVC:
    """The model of these machines, with the kernel of `like`. Vectors that none uses are left out."""
    table = checks.as_samples(vectors, "vectors")
    owners = checks.as_column(labels, len(table), "labels")
    classes = sorted({label for pair in machines for label in pair})
    if len(classes) < 2:
        raise ValueError("machines must hold at least one pair of two classes")
    codes = np.full(len(table), -1)
    for code, label in enumerate(classes):
        codes[owners == label] = code

    coefficients, ordered = np.zeros((len(classes) - 1, len(table))), []
    for first, second in combinations(range(len(classes)), 2):
        pair = classes[first], classes[second]
        machine = _machine_of(machines, *pair)
        own = codes[machine.vectors]
        if not ((own == first) | (own == second)).all():
            raise ValueError(f"the machine of {pair} uses a vector of another class")
        # A linear model is evaluated from the mean of its vectors, which drops out only if Σ β = 0.
        total, size = np.sum(machine.coefficients), np.abs(machine.coefficients).sum()
        if like.kernel.function == "linear" and abs(total) > 1e-6 * size:
            raise ValueError(f"with a linear kernel, the coefficients of {pair} must sum to 0")
        np.add.at(coefficients, (coefficient_rows(own, first, second), machine.vectors), machine.coefficients)
        ordered.append(machine)

    used = np.flatnonzero(coefficients.any(axis=0))
    used = used[np.argsort(codes[used], kind="stable")]
    sign = pair_sign(len(classes))
    return replace(
        like,
        classes=np.array(classes),
        n_support=np.bincount(codes[used], minlength=len(classes)),
        support_vectors=table[used],
        dual_coef=sign * coefficients[:, used],
        intercept=sign * np.array([machine.intercept for machine in ordered]),
        calibration=_calibration(ordered, like.calibration.power if like.calibration else 1.0),
        feature_names=like.feature_names if table.shape[1] == like.support_vectors.shape[1] else None,
    )


def _machine_of(machines: Machines, first: Any, second: Any) -> PairMachine:
    if (first, second) in machines:
        return machines[first, second]
    if (second, first) not in machines:
        raise ValueError(f"there is no machine for the pair {(first, second)}")
    turned = machines[second, first]
    return PairMachine(turned.vectors, -turned.coefficients, -turned.intercept, turned.slope, -turned.offset)


def _calibration(machines: list[PairMachine], power: float) -> Calibration | None:
    slopes = [machine.slope for machine in machines if machine.slope is not None]
    if not slopes:
        return None
    if len(slopes) < len(machines):
        raise ValueError("either every machine has a slope, for probabilities, or none has")
    return Calibration(np.array(slopes), np.array([machine.offset for machine in machines]), power)
