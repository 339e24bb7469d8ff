"""Fewer support vectors for nearly the same decisions, so that a shipped head is small and quick."""

from itertools import combinations

import numpy as np

from gesture.head import as_stored
from svm import SVC, kernel_matrix

_RIDGE = 1e-3
_CHUNK = 4_000


def compacted(svm: SVC, most: int) -> SVC:
    """Keeps a random `most` of the support vectors, and projects each pair's machine onto their span.

    That is the least-squares fit in the kernel's feature space: K(kept, kept) β = K(kept, all) α.
    """
    arrays = svm.to_arrays()
    vectors, counts = as_stored(arrays["support_vectors"]), arrays["n_support"]
    if len(vectors) <= most:
        return svm
    owners = np.repeat(np.arange(len(counts)), counts)
    kept = np.sort(np.random.default_rng(0).permutation(len(vectors))[:most])
    coefficients = np.zeros((len(counts) - 1, most))
    for first, second in combinations(range(len(counts)), 2):
        # A vector has a row of coefficients for each other class.
        row = np.where(owners == first, second - 1, first)
        members = np.flatnonzero(np.isin(owners, (first, second)))
        alpha = arrays["dual_coef"][row[members], members]
        members, alpha = members[alpha != 0], alpha[alpha != 0]
        places = np.flatnonzero(np.isin(owners[kept], (first, second)))
        basis = vectors[kept[places]]
        wanted = sum(
            kernel_matrix(basis, vectors[members[start : start + _CHUNK]], gamma=svm.gamma_)
            @ alpha[start : start + _CHUNK]
            for start in range(0, len(members), _CHUNK)
        )
        gram = kernel_matrix(basis, basis, gamma=svm.gamma_) + _RIDGE * np.eye(len(basis))
        coefficients[row[kept[places]], places] = np.linalg.solve(gram, wanted)
    return SVC.from_arrays(
        arrays
        | {
            "support_vectors": vectors[kept],
            "n_support": np.bincount(owners[kept], minlength=len(counts)),
            "dual_coef": coefficients,
        }
    )
