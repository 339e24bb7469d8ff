"""The support vector classifier with one machine for each class."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from svm import _checks as checks
from svm._dual import Problem
from svm._estimator import Classifier, rest_signs
from svm._machine import KernelMachine, costs_of


@dataclass(eq=False, repr=False, kw_only=True)
class OneVsRestSVC(KernelMachine, Classifier):
    """Separates each class from all the others, and predicts the class with the highest f(x).

    The parameters are those of `SVC`. The machines share one kernel matrix and one list of support
    vectors; `dual_coef_` has a row for each machine.
    """

    class_weight: checks.ClassWeight = None

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        self._forget()
        data = checks.labelled(X, y, sample_weight, self.class_weight)
        costs = costs_of(checks.positive(self.C, "C", or_infinite=True), data.weights)
        solver = self._solver()
        gram = self._gram(data.X, costs, len(data.X))
        rows = gram.rows(np.arange(len(data.X)))
        solutions = [
            solver.solve(rows, Problem.classification(signs, costs))
            for signs in rest_signs(data.codes, len(data.classes))
        ]
        beta = np.array([solution.beta for solution in solutions])
        intercept = np.array([solution.intercept for solution in solutions])
        support = np.flatnonzero(beta.any(axis=0))
        self.classes_ = data.classes
        self.dual_objective_ = np.array([solution.objective for solution in solutions])
        self.n_iter_ = np.array([solution.steps for solution in solutions])
        self._adopt_trained(gram.kernel, data.X, support, beta[:, support], intercept)
        return self

    def _scores(self, X: ArrayLike) -> np.ndarray:
        return self._decide(X)
