"""The support vector classifier."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from svm import _checks as checks
from svm._calibration import Calibrator
from svm._dual import Problem
from svm._estimator import Classifier
from svm._gram import TILE, spans
from svm._machine import Combine, KernelMachine, costs_of
from svm._pairs import PairCollector, PairMachines, class_scores, pairs_among, votes
from svm._probability import Calibration
from svm._stored import StoredSVC


@dataclass(eq=False, repr=False, kw_only=True)
class SVC(KernelMachine, Classifier):
    """Support vector classifier, one-vs-one. Parameters and attributes mean what they do in scikit-learn.

    Each pair of classes minimises ½‖w‖² + C Σ ξᵢ subject to yᵢ (w·φ(xᵢ) + b) ≥ 1 − ξᵢ and ξᵢ ≥ 0.

    C: the price of a margin violation; `math.inf` is the hard margin.
    kernel: "linear" x·z, "poly" (gamma x·z + coef0)^degree, "rbf" exp(−gamma ‖x − z‖²), "sigmoid"
        tanh(gamma x·z + coef0), "precomputed", or a function of two sample matrices.
    gamma: a number, "scale" for 1 / (features × variance of X), or "auto" for 1 / features.
    tol, max_iter: SMO stops when the KKT conditions hold within `tol`, or after `max_iter` steps.
    cache_size: megabytes of kernel values to keep while fitting.
    class_weight: a factor on C for each label, or "balanced".
    probability: also fit `predict_proba`. `random_state` seeds its folds; None is the same as 0.
    decision_function_shape: "ovr" for a score per class, "ovo" for a value per pair.
    """

    class_weight: checks.ClassWeight = None
    probability: bool = False
    decision_function_shape: str = "ovr"
    random_state: int | None = None

    def fit(
        self,
        X: ArrayLike,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        groups: ArrayLike | None = None,
    ) -> Self:
        """Train. Samples with the same value in `groups` share a fold when probabilities are fitted."""
        self._forget()
        X, classes, codes, weights = checks.labelled(X, y, sample_weight, self.class_weight)
        costs = costs_of(checks.positive(self.C, "C", or_infinite=True), weights)
        group_codes = checks.encode_groups(groups, len(X))
        seed = checks.whole(self.random_state or 0, "random_state", 0)
        if self.decision_function_shape not in ("ovr", "ovo"):
            shape = self.decision_function_shape
            raise ValueError(f"decision_function_shape must be 'ovr' or 'ovo', got {shape!r}")

        solver = self._solver()
        gram = self._gram(X, costs, 2 * len(X) / len(classes))
        sections = gram.divide(codes, len(classes))
        collector = PairCollector(codes, len(classes))
        calibrator = Calibrator(codes, group_codes, weights, seed) if self.probability else None
        objectives, steps = [], []
        for pair in pairs_among(np.arange(len(X)), codes, len(classes)):
            rows = gram.rows(pair.samples, [sections[pair.first], sections[pair.second]])
            solution = solver.solve(rows, Problem.classification(pair.signs, costs[pair.samples]))
            collector.add(pair, solution)
            objectives.append(solution.objective)
            steps.append(solution.steps)
            if calibrator:
                calibrator.add(pair, rows, costs, solver, solution)
            del rows  # before the next pair's are made
        del sections  # they hold a copy of X

        support, machines = collector.finish()
        self.classes_, self.n_support_ = classes, machines.counts
        self.dual_objective_, self.n_iter_ = np.array(objectives), np.array(steps)
        self._calibration_: Calibration | None = calibrator.finish(gram) if calibrator else None
        sign = self._sign
        self._adopt_trained(gram.kernel, X, support, sign * machines.coefficients, sign * machines.intercepts)
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """For two classes f(x), positive for `classes_[1]`; for more, see `decision_function_shape`."""
        decisions = self._decide(X)
        if len(self.classes_) == 2:
            return decisions[:, 0]
        if self.decision_function_shape == "ovo":
            return decisions
        return class_scores(decisions, len(self.classes_))

    def predict(self, X: ArrayLike) -> np.ndarray:
        """The class that wins the most pairs; among equals, the first."""
        decisions = self._decide(X) * self._sign
        return self.classes_[votes(decisions, len(self.classes_)).argmax(axis=1)]

    @property
    def predict_proba(self) -> Callable[[ArrayLike], np.ndarray]:
        """predict_proba(X): probabilities (samples, classes), in the order of `classes_`."""
        if not self.probability:  # scikit-learn asks with hasattr
            raise AttributeError("predict_proba needs SVC(probability=True)")
        return self._predict_proba

    def _predict_proba(self, X: ArrayLike) -> np.ndarray:
        decisions = self._decide(X) * self._sign
        if self._calibration_ is None:
            raise ValueError("this SVC was fitted without probability=True; fit it again")
        parts = (decisions[part] for part in spans(len(decisions), TILE))
        return np.concatenate([self._calibration_.probabilities(part, len(self.classes_)) for part in parts])

    def to_arrays(self) -> dict[str, np.ndarray]:
        """The fitted model as plain arrays, for `np.savez`. docs/svm.md lists them."""
        self._require_fit()
        return StoredSVC(
            self._expansion_.kernel,
            float(self.C),
            self.classes_,
            self.n_support_,
            self.support_vectors_,
            self.dual_coef_,
            self.intercept_,
            self._calibration_,
        ).to_arrays()

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        """The model that `to_arrays` gave. Other keys are ignored, and damage raises ValueError."""
        stored = StoredSVC.from_arrays(arrays)
        kernel = stored.kernel
        model = cls(
            C=stored.C,
            kernel=kernel.function,
            gamma=kernel.gamma,
            degree=kernel.degree,
            coef0=kernel.coef0,
            probability=stored.calibration is not None,
        )
        model.classes_, model.n_support_ = stored.classes, stored.n_support
        model._calibration_ = stored.calibration
        model._adopt(kernel, stored.support_vectors, stored.dual_coef, stored.intercept)
        return model

    @property
    def _sign(self) -> int:
        """A pair's decision favours its first class, but by custom a lone pair's favours the second."""
        return -1 if len(self.classes_) == 2 else 1

    def _combiner(self) -> Combine:
        return PairMachines(self.dual_coef_, self.n_support_, self.intercept_).combine
