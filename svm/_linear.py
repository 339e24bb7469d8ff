"""The linear SVM in its primal form. `_primal.py` has its solvers."""

import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from svm import _checks as checks
from svm._errors import ConvergenceWarning, compatible
from svm._estimator import Classifier, margin_width, rest_signs
from svm._primal import Descent, Multipliers, Objective

GRADIENT_ROUNDS = 8  # the step is halved after each
MOST_NEWTON_ROUNDS = 50  # by then, only rounding stands in the way


@dataclass(eq=False, repr=False, kw_only=True)
class LinearSVC(Classifier):
    """Minimises ½‖w‖² + C Σ max(0, 1 − yᵢ (w·xᵢ + b)), for each class against the rest.

    Rounds of mini-batch gradient steps come near the optimum, and rounds of Newton steps finish.
    No kernel matrix of all samples is needed, so time and memory grow only linearly with them.

    tol: training stops when the duality gap proves each objective within this share of its optimum.
    max_iter: the most rounds. If they end before that, a `ConvergenceWarning` says so.
    random_state: seeds the order of the samples; None is the same as 0.
    verbose: print the objective after each round.
    """

    C: float = 1.0
    tol: float = 1e-3
    max_iter: int = 1000
    batch_size: int = 128
    class_weight: checks.ClassWeight = None
    random_state: checks.RandomState = None
    verbose: int = 0

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        X = self._begin_fit(X)
        data = checks.labelled(y, len(X), sample_weight, self.class_weight, balance_weights=True)
        costs = checks.positive(self.C, "C") * data.weights
        tol, max_iter = checks.positive(self.tol, "tol"), checks.whole(self.max_iter, "max_iter", 1)
        batch_size = checks.whole(self.batch_size, "batch_size", 1)
        rng = np.random.default_rng(checks.as_seed(self.random_state))
        verbose = checks.whole(self.verbose, "verbose", 0)
        origin = X.mean(axis=0, dtype=np.float64)
        centred = X - origin
        machines = [Objective(centred, signs, costs) for signs in rest_signs(data.codes, len(data.classes))]

        for self.n_iter_, _ in enumerate(islice(_rounds(machines, tol, batch_size, rng), max_iter), 1):
            if verbose:
                print(f"round {self.n_iter_}: objective {sum(each.value for each in machines):.6g}")
        if (gap := max(each.gap for each in machines)) > tol:
            remedy = "Raise max_iter or tol" if self.n_iter_ == max_iter else "Lower C, or raise tol"
            message = (
                f"LinearSVC stopped after {self.n_iter_} rounds, with a duality gap of {gap:.2g} of its "
                f"objective (tol={tol:g}). {remedy}."
            )
            warnings.warn(compatible(ConvergenceWarning, message), stacklevel=2)
        best = np.array([each.best for each in machines])
        self.classes_, self.objective_ = data.classes, np.array([each.value for each in machines])
        self.coef_ = best[:, :-1]
        self.intercept_ = best[:, -1] - self.coef_ @ origin
        self.n_features_in_ = X.shape[1]
        return self

    @property
    def margin_(self) -> np.ndarray:
        """The width 2 / ‖w‖ of each machine's margin."""
        self._require_fit()
        return margin_width(np.square(self.coef_).sum(axis=1))

    def _scores(self, X: ArrayLike) -> np.ndarray:
        return self._query(X) @ self.coef_.T + self.intercept_


def _rounds(
    machines: list[Objective], tol: float, batch_size: int, rng: np.random.Generator
) -> Iterator[None]:
    """Improves the machines, and pauses after each round."""
    X, signs = machines[0].X, np.column_stack([each.signs for each in machines])
    descent = Descent(X, signs, machines[0].costs)
    for halvings in range(GRADIENT_ROUNDS):
        points = descent.run_round(0.5**halvings, batch_size, rng)
        margins = signs * (X @ points[:-1] + points[-1])
        for machine, point, own in zip(machines, points.T, margins.T, strict=True):
            machine.offer(point, own)
        yield
    solvers = [Multipliers(machine) for machine in machines]
    for _ in range(MOST_NEWTON_ROUNDS):
        for solver in solvers:
            solver.run_round()
        yield
        if not (solvers := [solver for solver in solvers if solver.objective.gap > tol]):
            return
