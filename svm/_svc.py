"""The support vector classifier."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from svm import _checks as checks
from svm._assembly import Machines, PairMachine, assemble, take_apart
from svm._calibration import PairCalibrator
from svm._classifier import KernelClassifier
from svm._dual import Problem
from svm._machine import Combine, costs_of
from svm._pairs import PairCollector, PairMachines, class_scores, pair_sign, pairs_among, votes
from svm._stored import StoredSVC


@dataclass(eq=False, repr=False, kw_only=True)
class SVC(KernelClassifier):
    """Support vector classifier, one-vs-one. Parameters and attributes mean what they do in scikit-learn.

    Each pair of classes minimises ½‖w‖² + C Σ ξᵢ subject to yᵢ (w·φ(xᵢ) + b) ≥ 1 − ξᵢ and ξᵢ ≥ 0.

    C: the price of a margin violation; `math.inf` is the hard margin.
    kernel: "linear" x·z, "poly" (gamma x·z + coef0)^degree, "rbf" exp(−gamma ‖x − z‖²), "sigmoid"
        tanh(gamma x·z + coef0), "precomputed", or a function of two sample matrices.
    gamma: a number, "scale" for 1 / (features × variance of X), or "auto" for 1 / features.
    tol, max_iter: SMO stops when the KKT conditions hold within `tol`, or after `max_iter` steps.
    shrinking: set aside the variables that meet the KKT conditions. It changes the time, not the optimum.
    verbose: print a line for each machine; from 2, for each round of the solver too.
    cache_size: megabytes of kernel values to keep while fitting.
    class_weight: a factor on C for each label, or "balanced".
    probability: also fit `predict_proba`. `random_state` seeds its folds; None is the same as 0.
    decision_function_shape: "ovr" for a score per class, "ovo" for a value per pair.
    break_ties: `predict` settles equal votes by the decision values, not by the order of the classes.
    """

    decision_function_shape: str = "ovr"
    break_ties: bool = False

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
        classes, codes = data.classes, data.codes
        costs = costs_of(checks.positive(self.C, "C", or_infinite=True), data.weights)
        calibrator = self._calibrator(PairCalibrator, data, groups)
        checks.flag(self.break_ties, "break_ties")
        if self.decision_function_shape not in ("ovr", "ovo"):
            shape = self.decision_function_shape
            raise ValueError(f"decision_function_shape must be 'ovr' or 'ovo', got {shape!r}")

        solver = self._solver()
        gram = self._gram(X, costs, 2 * len(X) / len(classes))
        sections = gram.divide(codes, len(classes))
        collector = PairCollector(codes, len(classes))
        objectives, square_norms, steps = [], [], []
        for pair in pairs_among(np.arange(len(X)), codes, len(classes)):
            rows = gram.rows(pair.samples, [sections[pair.first], sections[pair.second]])
            problem = Problem.classification(pair.signs, costs[pair.samples])
            solution = solver.solve(rows, problem)
            collector.add(pair, solution)
            objectives.append(solution.objective)
            square_norms.append(solution.square_norm)
            steps.append(solution.steps)
            if calibrator:
                calibrator.add(pair, problem, rows, solver, solution)
            del rows  # before the next pair's are made
        del sections  # they hold a copy of X

        support, table = collector.finish()
        self.classes_, self.class_weight_, self.n_support_ = classes, data.class_weights, table.counts
        self.dual_objective_, self.n_iter_ = np.array(objectives), np.array(steps)
        self._calibration_ = calibrator.finish(gram) if calibrator else None
        sign = pair_sign(len(classes))
        dual_coef, intercept = sign * table.coefficients, sign * table.intercepts
        self._adopt_trained(gram.kernel, X, support, dual_coef, intercept, square_norms)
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
        """The class that wins the most pairs; among equals, the first, unless `break_ties`."""
        decisions = self._to_pairs(self._decide(X))
        if self.break_ties and self.decision_function_shape == "ovo":
            raise ValueError("break_ties must be False when decision_function_shape is 'ovo'")
        scores = (class_scores if self.break_ties else votes)(decisions, len(self.classes_))
        return self.classes_[scores.argmax(axis=1)]

    def to_arrays(self) -> dict[str, np.ndarray]:
        """The fitted model as plain arrays, for `np.savez`. docs/svm.md lists them."""
        return self._stored().to_arrays()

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
        if stored.feature_names is not None:
            model.feature_names_in_ = stored.feature_names
        model._adopt(kernel, stored.support_vectors, stored.dual_coef, stored.intercept)
        return model

    @property
    def support_labels_(self) -> np.ndarray:
        """The class of each row of `support_vectors_`."""
        self._require_fit()
        return np.repeat(self.classes_, self.n_support_)

    def to_machines(self) -> dict[tuple[Any, Any], PairMachine]:
        """The machine of each pair of labels, in the order of "ovo" decisions, over `support_vectors_`."""
        return take_apart(self._stored())

    def with_machines(self, machines: Machines, vectors: ArrayLike, labels: ArrayLike) -> Self:
        """A new model with this one's kernel, from a machine for every pair of its classes.

        The machines number the rows of `vectors`, and `labels` gives the class of each row. The result
        is like one that was stored and loaded.
        """
        return self.from_arrays(assemble(machines, vectors, labels, self._stored()).to_arrays())

    def _stored(self) -> StoredSVC:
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
            vars(self).get("feature_names_in_"),
        )

    def _square_norms(self) -> np.ndarray:
        if "_square_norms_" in vars(self):
            return self._square_norms_
        # A loaded model has no record of training: ‖w‖² = Σ βᵢ (f(xᵢ) − b).
        sums = self._to_pairs(self._expansion_(self.support_vectors_)).T
        machines = zip(self.to_machines().values(), sums, strict=True)
        return np.array([machine.coefficients @ own[machine.vectors] for machine, own in machines])

    def _to_pairs(self, decisions: np.ndarray) -> np.ndarray:
        return decisions * pair_sign(len(self.classes_))

    def _combiner(self) -> Combine:
        return PairMachines(self.dual_coef_, self.n_support_, self.intercept_).combine
