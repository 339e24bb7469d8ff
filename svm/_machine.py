"""What the kernel estimators share: their parameters, and f(x) = Σ βᵢ K(xᵢ, x) + b."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from svm._checks import flag, positive, whole
from svm._dual import Solver
from svm._estimator import Estimator, margin_width
from svm._gram import TILE, Gram, spans
from svm._kernel import Kernel, KernelChoice, Points, shifted

# float32 rounds a row differently alone and in a batch. Up to this size, float64 costs under 1 µs a row more.
_FEW_VALUES = 128

# Maps kernel values (samples, support vectors) to Σ β K for each machine (samples, machines).
Combine = Callable[[np.ndarray], np.ndarray]


def costs_of(C: float, weights: np.ndarray) -> np.ndarray:
    """The bound on each α. A weight of zero gives zero even under a hard margin."""
    return np.multiply(C, weights, out=np.zeros(len(weights)), where=weights > 0)


class Expansion:
    """Evaluates Σ β K(support vector, x). It never changes, so threads can share it."""

    def __init__(self, kernel: Kernel, vectors: np.ndarray, combine: Combine, largest: float) -> None:
        """For a precomputed kernel, `vectors` holds the support vectors' sample numbers."""
        self.kernel, self._combine = kernel, combine
        self.weights: np.ndarray | None = None
        if kernel.function == "precomputed":
            self._points = Points(vectors, vectors)
            return
        self._origin = kernel.origin(vectors) if len(vectors) else np.zeros(vectors.shape[1])
        self._points = kernel.prepare(
            vectors, self._origin, largest if vectors.size > _FEW_VALUES else np.inf
        )
        if kernel.function == "rbf":  # One sample meets them twice as fast when they lie feature by feature.
            self._points = Points(np.asfortranarray(self._points.values), self._points.norms)
        if kernel.function == "linear":  # w = Σ β x, and the origin drops out as Σ β = 0
            self.weights = combine(self._points.values.T).T

    def __call__(self, X: np.ndarray) -> np.ndarray:
        if self.weights is not None:
            return X @ self.weights.T
        if len(X) > TILE:
            return np.concatenate([self(X[part]) for part in spans(len(X), TILE)])
        if self.kernel.function == "precomputed":
            queries = Points(X, np.arange(len(X)))
        else:
            queries = shifted(X, self._origin, self._points.values.dtype)
        return self._combine(self.kernel.between(queries, self._points))


@dataclass(eq=False, repr=False, kw_only=True)
class KernelMachine(Estimator):
    C: float = 1.0
    kernel: KernelChoice = "rbf"
    degree: int = 3
    gamma: float | str = "scale"
    coef0: float = 0.0
    tol: float = 1e-3
    cache_size: float = 1024
    max_iter: int = -1
    shrinking: bool = True
    verbose: int = False

    @property
    def coef_(self) -> np.ndarray:
        """The primal weights w of each machine, (machines, features). Linear kernel only."""
        self._require_fit()
        if self._expansion_.weights is None:
            raise AttributeError("coef_ exists only for kernel='linear'")
        return self._expansion_.weights

    @property
    def margin_(self) -> np.ndarray:
        """The width 2 / ‖w‖ of each machine's margin, in the kernel's feature space."""
        self._require_fit()
        weights = self._expansion_.weights
        return margin_width(self._square_norms() if weights is None else np.square(weights).sum(axis=1))

    def _square_norms(self) -> np.ndarray:
        return self._square_norms_

    def _solver(self) -> Solver:
        max_iter = -1 if self.max_iter == -1 else whole(self.max_iter, "max_iter, unless -1,", 1)
        shrinking, verbose = flag(self.shrinking, "shrinking"), whole(self.verbose, "verbose", 0)
        return Solver(positive(self.tol, "tol"), max_iter, shrinking, verbose)

    def _gram(self, X: np.ndarray, costs: np.ndarray, problem_size: float) -> Gram:
        kernel = Kernel.for_data(X, self.kernel, self.gamma, self.degree, self.coef0)
        points = kernel.prepare(X, kernel.origin(X), costs.max())
        gram = Gram(kernel, points, positive(self.cache_size, "cache_size"))
        gram.plan_for(problem_size)
        return gram

    def _adopt(
        self, kernel: Kernel, vectors: np.ndarray, dual_coef: np.ndarray, intercept: np.ndarray
    ) -> None:
        """Take on a model. This marks the estimator as fitted, so it comes last."""
        self.support_vectors_, self.dual_coef_, self.intercept_ = vectors, dual_coef, intercept
        self.gamma_ = kernel.gamma
        basis = self.support_ if kernel.function == "precomputed" else vectors
        self._expansion_ = Expansion(kernel, basis, self._combiner(), np.abs(dual_coef).max(initial=0))
        self.n_features_in_ = vectors.shape[1]

    def _adopt_trained(
        self,
        kernel: Kernel,
        X: np.ndarray,
        support: np.ndarray,
        dual_coef: np.ndarray,
        intercept: np.ndarray,
        square_norms: list[float],
    ) -> None:
        self.support_: np.ndarray = support
        self._square_norms_: np.ndarray = np.array(square_norms)
        self._adopt(
            kernel, X[:0].copy() if kernel.function == "precomputed" else X[support], dual_coef, intercept
        )
        if kernel.function == "linear":  # training measured from the origin
            self.intercept_ = intercept - self.coef_ @ kernel.origin(X)

    def _combiner(self) -> Combine:
        return self.dual_coef_.T.__rmatmul__

    def _decide(self, X: ArrayLike) -> np.ndarray:
        """f(x) of every machine: (samples, machines)."""
        samples = self._query(X)
        return self._expansion_(samples) + self.intercept_
