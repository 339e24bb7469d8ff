"""Support vector regression."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from svm import _checks as checks
from svm._dual import Problem
from svm._machine import KernelMachine, costs_of


@dataclass(eq=False, repr=False, kw_only=True)
class SVR(KernelMachine):
    """Support vector regression: minimise ½‖w‖² + C Σ max(0, |yᵢ − f(xᵢ)| − epsilon).

    Errors within the tube of half-width `epsilon` cost nothing. C must be finite; the other parameters
    are those of `SVC`.
    """

    epsilon: float = 0.1

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        X = self._begin_fit(X)
        targets = _as_targets(checks.as_target(y, len(X)), len(X))
        costs = costs_of(checks.positive(self.C, "C"), checks.as_weights(sample_weight, len(X)))
        epsilon = checks.positive(self.epsilon, "epsilon", or_zero=True)
        solver = self._solver()
        gram = self._gram(X, costs, len(X))

        # Each sample has two variables: α, which pulls f up to y − ε, and −α*, which pulls it down to y + ε.
        zeros = np.zeros(len(X))
        problem = Problem(
            target=np.concatenate([targets - epsilon, targets + epsilon]),
            low=np.concatenate([zeros, -costs]),
            high=np.concatenate([costs, zeros]),
        )
        solution = solver.solve(gram.rows(np.tile(np.arange(len(X)), 2)), problem)
        beta = solution.beta.reshape(2, -1).sum(axis=0)
        support = np.flatnonzero(beta)
        self.dual_objective_, self.n_iter_ = solution.objective, solution.steps
        intercept = np.array([solution.intercept])
        self._adopt_trained(gram.kernel, X, support, beta[None, support], intercept, [solution.square_norm])
        return self

    def predict(self, X: ArrayLike) -> np.ndarray:
        return self._decide(X)[:, 0]

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """R²: the share of the variance of y that the model explains."""
        predicted = self.predict(X)
        targets = _as_targets(y, len(predicted))
        weights = checks.as_weights(sample_weight, len(targets))
        residual = weights @ (targets - predicted) ** 2
        total = weights @ (targets - np.average(targets, weights=weights)) ** 2
        return float(1 - residual / total) if total else float(residual == 0)

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import RegressorTags

        tags = super().__sklearn_tags__()
        tags.estimator_type, tags.regressor_tags = "regressor", RegressorTags()
        return tags


def _as_targets(y: ArrayLike, n_samples: int) -> np.ndarray:
    return checks.as_numbers(checks.as_column(y, n_samples, "y"), "y").astype(np.float64)
