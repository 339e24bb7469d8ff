"""The linear SVM in its primal form, trained by mini-batch gradient steps."""

import warnings
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from svm import _checks as checks
from svm._errors import ConvergenceWarning, compatible
from svm._estimator import Classifier, margin_width, rest_signs

MOMENTUM = 0.9
FEWEST_STEPS_PER_ROUND = 100
PATIENCE = 2  # rounds without progress before the step is halved
HALVINGS = 10  # after so many, training is done


@dataclass(eq=False, repr=False, kw_only=True)
class LinearSVC(Classifier):
    """Minimises ½‖w‖² + C Σ max(0, 1 − yᵢ (w·xᵢ + b)), for each class against the rest.

    Time and memory grow only linearly with the samples. The optimum is approached, not reached:
    `SVC(kernel="linear")` solves the same problem exactly.

    tol: the step is halved when the objective stops falling by this share a round.
    max_iter: the most rounds. A round is one pass over the samples, or 100 batches if that is more.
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
        tol = checks.positive(self.tol, "tol")
        batch_size = checks.whole(self.batch_size, "batch_size", 1)
        rng = np.random.default_rng(checks.as_seed(self.random_state))
        verbose = checks.whole(self.verbose, "verbose", 0)
        origin = X.mean(axis=0)
        descent = _Descent(X - origin, rest_signs(data.codes, len(data.classes)).T, costs)

        halvings = stalled = 0
        for self.n_iter_ in range(1, checks.whole(self.max_iter, "max_iter", 1) + 1):  # noqa: B020
            before = descent.best_objective.sum()
            descent.run_round(0.5**halvings, batch_size, rng)
            if verbose:
                print(f"round {self.n_iter_}: objective {descent.best_objective.sum():.6g}")
            stalled = 0 if descent.best_objective.sum() < (1 - tol) * before else stalled + 1
            if stalled == PATIENCE:
                halvings, stalled = halvings + 1, 0
            if halvings == HALVINGS:
                break
        else:
            message = (
                f"LinearSVC was still improving after {self.max_iter} rounds. Raise max_iter or tol, "
                "lower C, or use SVC(kernel='linear')."
            )
            warnings.warn(compatible(ConvergenceWarning, message), stacklevel=2)
        self.classes_, self.objective_ = data.classes, descent.best_objective
        self.coef_ = descent.best[:-1].T.astype(np.float64)
        self.intercept_ = descent.best[-1] - self.coef_ @ origin
        self.n_features_in_ = X.shape[1]
        return self

    @property
    def margin_(self) -> np.ndarray:
        """The width 2 / ‖w‖ of each machine's margin."""
        self._require_fit()
        return margin_width(np.square(self.coef_).sum(axis=1))

    def _scores(self, X: ArrayLike) -> np.ndarray:
        return self._query(X) @ self.coef_.T + self.intercept_


class _Descent:
    """Gradient descent with momentum on all machines at once. A column of `point` is one machine's (w, b)."""

    def __init__(self, X: np.ndarray, signs: np.ndarray, costs: np.ndarray) -> None:
        self.X, self.signs, self.costs = X, signs.astype(X.dtype), costs
        # The steps follow the objective over Σ cost: ½ λ‖w‖² plus the mean hinge loss.
        self.decay = float(1 / costs.sum())
        self.pulls = (signs * (costs / costs.mean())[:, None]).astype(X.dtype)
        # A step in proportion to 1 / variance makes the features' units matter little.
        variance = np.einsum("ij,ij->j", X, X) / len(X)
        self.rates = np.append(1 / (variance + self.decay * X.shape[1] ** 0.5) / X.shape[1] ** 0.5, 1)
        self.rates = self.rates[:, None].astype(X.dtype)
        self.point = np.zeros((X.shape[1] + 1, signs.shape[1]), X.dtype)
        self.velocity = np.zeros_like(self.point)
        self.best, self.best_objective = self.point.copy(), np.full(signs.shape[1], costs.sum())

    def keep_if_best(self, point: np.ndarray) -> None:
        """Try multiples of the point too: under a large C, the steps shrink w only very slowly."""
        margins = self.signs * (self.X @ point[:-1] + point[-1])
        half_square = np.square(point[:-1]).sum(axis=0) / 2

        scale, width = np.zeros(len(half_square)), 2.0
        while (width := width / 2) > 1e-5:  # bisection on the slope, as the objective is convex
            trial = scale + width
            slope = 2 * trial * half_square - self.costs @ (margins * (trial * margins < 1))
            scale = np.where(slope < 0, trial, scale)
        scale += 2 * width
        value = scale**2 * half_square + self.costs @ np.maximum(0, 1 - scale * margins)
        better = value < self.best_objective
        self.best[:, better], self.best_objective[better] = (point * scale)[:, better], value[better]

    def gradient(self, batch: np.ndarray) -> np.ndarray:
        X, w, b = self.X[batch], self.point[:-1], self.point[-1]
        inside_margin = self.signs[batch] * (X @ w + b) < 1
        pulls = self.pulls[batch] * inside_margin / len(batch)
        return np.vstack([self.decay * w - X.T @ pulls, -pulls.sum(axis=0)])

    def run_round(self, step: float, batch_size: int, rng: np.random.Generator) -> None:
        """Take a round of steps. Their mean cancels most of the batches' noise."""
        total, count, rates = np.zeros(self.point.shape), 0, step * self.rates
        while count < FEWEST_STEPS_PER_ROUND:
            for batch in np.array_split(rng.permutation(len(self.X)), -(-len(self.X) // batch_size)):
                self.velocity *= MOMENTUM
                self.velocity -= rates * self.gradient(batch)
                self.point += self.velocity
                total += self.point
                count += 1
        self.keep_if_best((total / count).astype(self.point.dtype))
