"""Fewer support vectors for nearly the same decisions, so that a shipped classifier is small and quick."""

from copy import copy
from dataclasses import replace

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
    vectors, owners = as_stored(svm.support_vectors_), svm.support_labels_
    if len(vectors) <= most:
        return svm
    kept = np.sort(np.random.default_rng(0).permutation(len(vectors))[:most])
    decisions = copy(svm).set_params(decision_function_shape="ovo").decision_function(vectors)
    if decisions.ndim == 1:  # a lone pair's decision favours its second class
        decisions = -decisions[:, None]
    machines = {}
    for (pair, machine), decided in zip(svm.to_machines().items(), decisions.T, strict=True):
        members, sums = np.isin(owners, pair), decided - machine.intercept
        basis = kept[members[kept]]
        kernel = kernel_matrix(vectors[members], vectors[basis], gamma=svm.gamma_).astype(np.float32)
        among_kept = kernel_matrix(vectors[basis], gamma=svm.gamma_) + _RIDGE * np.eye(len(basis))
        # Without their common part, the products keep their digits in single precision.
        mean = kernel.mean(axis=0, dtype=np.float64)
        wanted = kernel.T @ sums[members] + _FAITHFULNESS * sums[basis]
        kernel -= mean
        normal = kernel.T @ kernel + len(kernel) * np.outer(mean, mean) + _FAITHFULNESS * among_kept
        machines[pair] = replace(machine, vectors=basis, coefficients=np.linalg.solve(normal, wanted))
    return svm.with_machines(machines, vectors, owners)
