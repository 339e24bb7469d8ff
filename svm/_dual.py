"""The driver around SMO. `_smo.py` states the problem.

It works in short rounds. Each takes only the variables that break the KKT conditions (shrinking)
and whose kernel rows are in memory (decomposition). Python runs between rounds, so Ctrl-C works.
"""

import math
import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np

from svm._errors import ConvergenceWarning, NotSeparableError, compatible
from svm._gram import ROWS_PER_LOAD, RowCache, Rows, spans

STEPS_PER_ROUND = 2000
GAP_KEPT_PER_ROUND = 0.1
SMALL_PROBLEM = 256  # with no more variables than this, ending a round early costs more than it saves
STEP_LIMIT = 10_000_000  # for max_iter=-1
RUNAWAY = 1e100
THINNEST_MARGIN = 1e-5  # as a share of the data's radius in feature space


@dataclass(frozen=True)
class Problem:
    target: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def classification(cls, signs: np.ndarray, costs: np.ndarray) -> Self:
        """0 ≤ α ≤ cost, written for β = yα. A sample that costs nothing takes no part."""
        return cls(signs, np.where(signs < 0, -costs, 0.0), np.where(signs > 0, costs, 0.0))

    def without(self, held: np.ndarray) -> Self:
        return type(self)(self.target, np.where(held, 0.0, self.low), np.where(held, 0.0, self.high))


@dataclass(frozen=True)
class Solution:
    beta: np.ndarray
    intercept: float
    decisions: np.ndarray  # f(x) at every variable's sample
    objective: float
    square_norm: float  # ‖w‖² = βᵀKβ
    steps: int


@dataclass(frozen=True)
class Solver:
    tol: float = 1e-3
    max_iter: int = -1
    shrinking: bool = True
    verbose: int = 0

    def solve(self, rows: Rows, problem: Problem, start: np.ndarray | None = None) -> Solution:
        """Find the optimum, from zero or from a feasible `start`."""
        from svm._smo import survey  # numba takes long to import, and prediction does not need it

        beta = np.zeros(len(problem.target)) if start is None else start.copy()
        gradient = problem.target.copy() if start is None else _gradient_at(rows, problem, beta)
        hard_margin = problem.high.max() == math.inf
        limit = self.max_iter if self.max_iter > 0 else max(STEP_LIMIT, 100 * len(beta))
        steps = 0
        while True:
            gap, intercept, working = survey(beta, gradient, problem.low, problem.high)
            if gap < self.tol or steps >= limit:
                break
            if self.verbose > 1:
                print(f"  step {steps:,}: {len(working):,} variables break the KKT conditions, by {gap:.2g}")
            tol = max(self.tol, GAP_KEPT_PER_ROUND * gap)
            if isinstance(rows, RowCache):
                working = _load_worst(rows, problem, beta, gradient, working)
            elif len(beta) <= SMALL_PROBLEM:
                tol = self.tol
            if not self.shrinking:
                working = np.flatnonzero(rows.slot[rows.column] >= 0)
            taken = _run_round(
                rows, problem, beta, gradient, working, tol, min(STEPS_PER_ROUND, limit - steps)
            )
            if not taken:  # rounding leaves no step that gains anything
                break
            steps += taken
            if hard_margin:
                _stretch(rows, problem, beta, gradient)

        if gap >= self.tol:
            if hard_margin and self.max_iter < 0 and gap >= 2:  # below 2, every sample is on its own side
                raise _not_separable()
            message = (
                f"SMO stopped after {steps:,} steps, with the KKT conditions off by {gap:.2g} "
                f"(tol={self.tol:g}). Scale the features, lower C, or raise max_iter or tol."
            )
            warnings.warn(compatible(ConvergenceWarning, message), stacklevel=2)
        objective = float(beta @ (problem.target + gradient)) / 2
        if self.verbose:
            support, bounded = beta != 0, (beta == problem.low) | (beta == problem.high)
            print(
                f"SMO: {steps:,} steps, dual objective {objective:.6g}, intercept {intercept:.6g}, "
                f"{support.sum():,} support vectors, {(support & bounded).sum():,} at their bound"
            )
        outputs = problem.target - gradient
        return Solution(beta, intercept, outputs + intercept, objective, float(beta @ outputs), steps)


def _run_round(
    rows: Rows,
    problem: Problem,
    beta: np.ndarray,
    gradient: np.ndarray,
    working: np.ndarray,
    tol: float,
    max_steps: int,
) -> int:
    """Optimise the working variables, then bring the gradient of the others up to date."""
    from svm._smo import optimise, subtract_rows

    column, moved, slopes = rows.column[working], beta[working], gradient[working]
    low, high = problem.low[working], problem.high[working]
    steps = optimise(rows.matrix, rows.slot, column, rows.diagonal, moved, slopes, low, high, tol, max_steps)
    if len(working) < len(beta):
        subtract_rows(rows.matrix, rows.slot[column], moved - beta[working], rows.column, gradient)
    beta[working], gradient[working] = moved, slopes
    return steps


def _gradient_at(rows: Rows, problem: Problem, beta: np.ndarray) -> np.ndarray:
    from svm._smo import subtract_rows

    gradient, support = problem.target.copy(), beta.nonzero()[0]
    for part in spans(len(support), len(rows.matrix)):
        if isinstance(rows, RowCache):
            rows.load(support[part])
        slots = rows.slot[rows.column[support[part]]]
        subtract_rows(rows.matrix, slots, beta[support[part]], rows.column, gradient)
    return gradient


def _load_worst(
    rows: RowCache, problem: Problem, beta: np.ndarray, gradient: np.ndarray, violators: np.ndarray
) -> np.ndarray:
    """Compute the rows of the worst violators that lack one. Returns the violators that have one."""
    held = rows.holds(violators)
    if held.all():
        return violators
    # Rank from both ends in turn, so that the most violating pair is always kept.
    by_gradient = violators[np.argsort(gradient[violators], kind="stable")]
    falling = by_gradient[(beta > problem.low)[by_gradient]]
    rising = by_gradient[(beta < problem.high)[by_gradient]][::-1]
    rank = np.full(len(beta), len(beta))
    rank[falling] = np.arange(len(falling))
    rank[rising] = np.minimum(rank[rising], np.arange(len(rising)))
    ranked = violators[np.argsort(rank[violators], kind="stable")]

    held = rows.holds(ranked)
    working = np.sort(ranked[held | (np.cumsum(~held) <= ROWS_PER_LOAD)][: rows.capacity])
    rows.load(working)
    return working


def _stretch(rows: Rows, problem: Problem, beta: np.ndarray, gradient: np.ndarray) -> None:
    """Scale a hard-margin β to its best multiple, or find that the objective has no maximum.

    With Σα = `total` and ‖w‖² = `square`, the convex hulls of the two classes are at most 2‖w‖ / Σα
    apart, and no margin is wider than that. If they overlap, stretching drives it to zero quickly.
    """
    radius_squared = np.abs(rows.diagonal[rows.column]).max()
    # Under a kernel that fails Mercer's condition, β can overflow within one round.
    if not (np.abs(beta).max() < RUNAWAY and np.abs(gradient).max() < RUNAWAY):
        raise _not_separable()
    outputs = problem.target - gradient
    total, square = beta @ problem.target, beta @ outputs
    if 4 * square <= (THINNEST_MARGIN * total) ** 2 * radius_squared:
        raise _not_separable()
    if total > 1.1 * square:  # near the optimum the two are equal, and stretching only disturbs SMO
        beta *= total / square
        gradient[:] = problem.target - outputs * (total / square)


def _not_separable() -> NotSeparableError:
    return NotSeparableError(
        "the classes cannot be separated with this kernel, or only by a vanishing margin, so there is "
        "no hard margin (C=inf); use a finite C, or a more flexible kernel"
    )
