"""Kernel functions, evaluated a block at a time so that BLAS does the work."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from svm._checks import positive, whole

KernelChoice = str | Callable[[np.ndarray, np.ndarray], np.ndarray]

FORMULAS = ("linear", "poly", "rbf", "sigmoid")

# float32 doubles the speed, at an error in the Gaussian kernel of about 1e-7 × gamma × ‖x‖², which
# the coefficients then multiply. Past these limits, and for every other kernel, float64 is used.
FLOAT32_MAX_EXPONENT = 100.0
FLOAT32_MAX_COEFFICIENT = 1e4
# Below exp(-60), products become denormal numbers, which are many times slower.
SMALLEST_EXPONENT = -60.0


@dataclass(frozen=True)
class Points:
    """Samples made ready for a kernel."""

    values: np.ndarray  # less the origin; for a precomputed kernel, rows of its matrix
    norms: np.ndarray  # squared lengths; for a precomputed kernel, each row's number

    def __getitem__(self, index: slice | np.ndarray) -> "Points":
        return Points(self.values[index], self.norms[index])

    def __len__(self) -> int:
        return len(self.values)


@dataclass(frozen=True)
class Kernel:
    function: KernelChoice
    gamma: float = 1.0
    degree: int = 3
    coef0: float = 0.0

    @classmethod
    def for_data(cls, X: np.ndarray, function: KernelChoice, gamma: Any, degree: Any, coef0: Any) -> Self:
        """Check a user's parameters, and turn gamma="scale" or "auto" into a number."""
        if not callable(function) and function not in (*FORMULAS, "precomputed"):
            names = ", ".join(FORMULAS)
            raise ValueError(f"kernel must be {names}, precomputed or a function, got {function!r}")
        if function == "precomputed" and X.shape[0] != X.shape[1]:
            raise ValueError(f"a precomputed kernel matrix must be square, got shape {X.shape}")
        if gamma == "scale":
            gamma = 1 / (X.shape[1] * (_variance(X) or 1 / X.shape[1]))
        elif gamma == "auto":
            gamma = 1 / X.shape[1]
        elif isinstance(gamma, str):
            raise ValueError(f"gamma must be 'scale', 'auto' or a number, got {gamma!r}")
        if isinstance(coef0, str) or not math.isfinite(coef0):
            raise ValueError(f"coef0 must be a finite number, got {coef0!r}")
        return cls(function, positive(gamma, "gamma", or_zero=True), whole(degree, "degree", 0), float(coef0))

    @property
    def is_formula(self) -> bool:
        return self.function in FORMULAS

    def origin(self, X: np.ndarray) -> np.ndarray:
        """Where to measure from. Centring keeps the digits that a large offset would take.

        It leaves distances as they are, and moves only the intercept of a linear machine.
        """
        return X.mean(axis=0) if self.function in ("rbf", "linear") else np.zeros(X.shape[1], X.dtype)

    def prepare(self, X: np.ndarray, origin: np.ndarray, largest_coefficient: float) -> Points:
        """Points in the fastest precision that is accurate enough."""
        if self.function == "precomputed":
            return Points(X, np.arange(len(X)))
        if self.function == "rbf" and largest_coefficient <= FLOAT32_MAX_COEFFICIENT:
            points = shifted(X, origin, np.dtype(np.float32))
            if self.gamma * points.norms.max(initial=0) <= FLOAT32_MAX_EXPONENT:
                return points
        return shifted(X, origin, np.dtype(np.float64))

    def between(self, a: Points, b: Points) -> np.ndarray:
        """K(aᵢ, bⱼ), of shape (len(a), len(b))."""
        if self.function == "precomputed":
            return a.values[:, b.norms].astype(np.float64, copy=False)
        if not callable(self.function):
            return self.from_products(a.values @ b.values.T, a.norms[:, None], b.norms)
        block = np.array(self.function(a.values, b.values), dtype=np.float64)
        if block.shape != (len(a), len(b)):
            raise ValueError(
                f"kernel(A, B) must return one value for each row of A and each row of B: "
                f"expected shape {(len(a), len(b))}, got {block.shape}"
            )
        return _finite(block)

    def from_products(self, products: np.ndarray, norms_a: np.ndarray, norms_b: np.ndarray) -> np.ndarray:
        """Turn the dot products x·z into kernel values, in place."""
        if self.function == "linear":
            return products
        if self.function == "rbf":  # −γ‖x − z‖² = 2γ (x·z − ‖x‖²/2 − ‖z‖²/2)
            products -= norms_a / 2
            products -= norms_b / 2
            products *= 2 * self.gamma
            return np.exp(products.clip(SMALLEST_EXPONENT, 0, out=products), out=products)
        products *= self.gamma
        products += self.coef0
        if self.function == "sigmoid":
            return np.tanh(products, out=products)
        with np.errstate(over="ignore"):
            products **= self.degree
        return _finite(products)


def shifted(X: np.ndarray, origin: np.ndarray, dtype: np.dtype) -> Points:
    values = np.subtract(X, origin, out=np.empty(X.shape, dtype), dtype=np.result_type(X, origin, dtype))
    return Points(values, np.einsum("ij,ij->i", values, values))


def _variance(X: np.ndarray) -> float:
    """X.var(), summed in float64 and without a temporary as large as X."""
    mean = X.mean(dtype=np.float64)
    parts = (part.astype(np.float64).ravel() - mean for part in np.array_split(X, 1 + X.size // 2**16))
    return float(sum(part @ part for part in parts) / X.size)


def _finite(block: np.ndarray) -> np.ndarray:
    if not np.isfinite(block).all():
        raise ValueError("the kernel gave NaN or infinity; scale the features, or lower gamma or degree")
    return block
