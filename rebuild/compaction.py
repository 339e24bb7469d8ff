"""Fewer support vectors for nearly the same decisions, so that a shipped classifier is small and quick."""

from itertools import combinations

import numpy as np

from gesture.model.classifier import as_stored
from svm import SVC, kernel_matrix

_RIDGE = 1e-3
_FAITHFULNESS = 0.3  # weight of the distance between machines, against the error at the support vectors


def compacted(svm: SVC, most: int) -> SVC:
    """Keeps a random `most` of the support vectors, and fits each pair's machine again on those alone.

    The fit is by least squares: to the old decisions at all the pair's support vectors, which lie where
    decisions matter, and to the old machine itself in the kernel's feature space.
    """
    arrays = svm.to_arrays()
    vectors, counts = as_stored(arrays["support_vectors"]), arrays["n_support"]
    if len(vectors) <= most:
        return svm
    owners = np.repeat(np.arange(len(counts)), counts)
    kept = np.sort(np.random.default_rng(0).permutation(len(vectors))[:most])
    decisions = SVC.from_arrays(arrays).set_params(decision_function_shape="ovo").decision_function(vectors)
    sums = decisions - arrays["intercept"]
    coefficients = np.zeros((len(counts) - 1, most))
    for pair, (first, second) in enumerate(combinations(range(len(counts)), 2)):
        members = np.isin(owners, (first, second))
        places = np.flatnonzero(members[kept])
        basis = kept[places]
        kernel = kernel_matrix(vectors[members], vectors[basis], gamma=svm.gamma_).astype(np.float32)
        among_kept = kernel_matrix(vectors[basis], gamma=svm.gamma_) + _RIDGE * np.eye(len(basis))
        # Without their common part, the products keep their digits in single precision.
        mean = kernel.mean(axis=0, dtype=np.float64)
        wanted = kernel.T @ sums[members, pair] + _FAITHFULNESS * sums[basis, pair]
        kernel -= mean
        normal = kernel.T @ kernel + len(kernel) * np.outer(mean, mean) + _FAITHFULNESS * among_kept
        # A vector has a row of coefficients for each other class.
        row = np.where(owners[basis] == first, second - 1, first)
        coefficients[row, places] = np.linalg.solve(normal, wanted)
    return SVC.from_arrays(
        arrays
        | {
            "support_vectors": vectors[kept],
            "n_support": np.bincount(owners[kept], minlength=len(counts)),
            "dual_coef": coefficients,
        }
    )
