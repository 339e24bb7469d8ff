"""The support vector classifier with one machine for each class."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from svm import _checks as checks
from svm._calibration import RestCalibrator
from svm._classifier import KernelClassifier
from svm._dual import Problem
from svm._estimator import rest_signs
from svm._machine import costs_of
from svm._pairs import rest_to_pairs


@dataclass(eq=False, repr=False, kw_only=True)
class OneVsRestSVC(KernelClassifier):
    """Separates each class from all the others, and predicts the class with the highest f(x).

    The parameters are those of `SVC`, less the two about pairs. The machines share one kernel matrix and
    one list of support vectors; `dual_coef_` has a row for each machine.
    """

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Train. Samples with the same value in `groups` share a fold when probabilities are fitted."""
        X = self._begin_fit(X)
        data = checks.labelled(y, len(X), sample_weight, self.class_weight)
        costs = costs_of(checks.positive(self.C, "C", or_infinite=True), data.weights)
        calibrator = self._calibrator(RestCalibrator, data, groups)
        solver = self._solver()
        gram = self._gram(X, costs, len(X))
        rows = gram.rows(np.arange(len(X)))
        labellings = rest_signs(data.codes, len(data.classes))
        problems = [Problem.classification(signs, costs) for signs in labellings]
        solutions = [solver.solve(rows, problem) for problem in problems]

        beta = np.array([solution.beta for solution in solutions])
        intercept = np.array([solution.intercept for solution in solutions])
        support = np.flatnonzero(beta.any(axis=0))
        self.classes_, self.class_weight_ = data.classes, data.class_weights
        self.dual_objective_ = np.array([solution.objective for solution in solutions])
        self.n_iter_ = np.array([solution.steps for solution in solutions])
        self._calibration_ = calibrator.fit(problems, rows, solver, solutions) if calibrator else None
        square_norms = [solution.square_norm for solution in solutions]
        self._adopt_trained(gram.kernel, X, support, beta[:, support], intercept, square_norms)
        return self

    def _scores(self, X: ArrayLike) -> np.ndarray:
        return self._decide(X)

    def _to_pairs(self, decisions: np.ndarray) -> np.ndarray:
        return rest_to_pairs(decisions)
