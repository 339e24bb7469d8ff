"""Kernel matrices, and the test of whether one can come from an inner product."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from svm._checks import as_samples, positive
from svm._columns import column_names
from svm._kernel import Kernel, KernelChoice, shifted


def kernel_matrix(
    X: ArrayLike,
    Z: ArrayLike | None = None,
    *,
    kernel: KernelChoice = "rbf",
    gamma: float | str = "scale",
    degree: int = 3,
    coef0: float = 0.0,
) -> np.ndarray:
    """K(xᵢ, zⱼ) in float64, with the kernel parameters of `SVC`.

    Z defaults to X. It stands for the training samples, so gamma="scale" is taken from it.
    """
    names, other_names = column_names(X), column_names(Z)
    if names is not None and other_names is not None and not np.array_equal(names, other_names):
        raise ValueError("X and Z must have the same columns, in the same order")
    X = as_samples(X)
    Z = X if Z is None else as_samples(Z, name="Z")
    if X.shape[1] != Z.shape[1]:
        raise ValueError(f"X has {X.shape[1]} features, but Z has {Z.shape[1]}")
    if kernel == "precomputed":
        raise ValueError("kernel_matrix needs a kernel to compute, not 'precomputed'")
    function = Kernel.for_data(Z, kernel, gamma, degree, coef0)
    origin = function.origin(Z) if kernel == "rbf" else np.zeros(Z.shape[1])
    return function.between(*(shifted(samples, origin, np.dtype(np.float64)) for samples in (X, Z)))


@dataclass(frozen=True)
class MercerCheck:
    """True if the matrix is both symmetric and positive semi-definite."""

    symmetric: bool
    positive_semidefinite: bool
    smallest_eigenvalue: float

    def __bool__(self) -> bool:
        return self.symmetric and self.positive_semidefinite


def check_mercer(matrix: ArrayLike, tol: float = 1e-6) -> MercerCheck:
    """Test Mercer's condition on one kernel matrix, forgiving errors of `tol` times its size.

    One failure proves that a function is no kernel. A pass speaks only for these samples.
    """
    K = as_samples(matrix, name="matrix").astype(np.float64)
    if K.shape[0] != K.shape[1]:
        raise ValueError(f"a kernel matrix must be square, got shape {K.shape}")
    tol = positive(tol, "tol", or_zero=True)
    eigenvalues = np.linalg.eigvalsh((K + K.T) / 2)
    return MercerCheck(
        symmetric=bool(np.abs(K - K.T).max() <= tol * np.abs(K).max()),
        positive_semidefinite=bool(eigenvalues[0] >= -tol * np.abs(eigenvalues).max()),
        smallest_eigenvalue=float(eigenvalues[0]),
    )
