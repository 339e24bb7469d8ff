"""What the two kernel classifiers share: class weights and probabilities."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

from svm import _checks as checks
from svm._calibration import Calibrator
from svm._estimator import Classifier
from svm._gram import TILE, spans
from svm._machine import KernelMachine
from svm._probability import Calibration

SomeCalibrator = TypeVar("SomeCalibrator", bound=Calibrator)


@dataclass(eq=False, repr=False, kw_only=True)
class KernelClassifier(KernelMachine, Classifier):
    class_weight: checks.ClassWeight = None
    probability: bool = False
    random_state: checks.RandomState = None

    @property
    def predict_proba(self) -> Callable[[ArrayLike], np.ndarray]:
        """predict_proba(X): probabilities (samples, classes), in the order of `classes_`."""
        self._require_probability()
        return self._predict_proba

    @property
    def predict_log_proba(self) -> Callable[[ArrayLike], np.ndarray]:
        """predict_log_proba(X): the logarithms of `predict_proba`."""
        self._require_probability()
        return self._predict_log_proba

    @property
    def _wants_probability(self) -> bool:
        # scikit-learn's `get_params` says "deprecated" for its default, which is False.
        return bool(self.probability) and self.probability != "deprecated"

    def _require_probability(self) -> None:
        if not self._wants_probability:  # scikit-learn asks with hasattr
            raise AttributeError(f"predict_proba needs {type(self).__name__}(probability=True)")

    def _calibrator(
        self, kind: type[SomeCalibrator], data: checks.Labelled, groups: ArrayLike | None
    ) -> SomeCalibrator | None:
        group_codes, seed = checks.encode_groups(groups, len(data.codes)), checks.as_seed(self.random_state)
        self._calibration_: Calibration | None = None
        return kind(data.codes, group_codes, data.weights, seed) if self._wants_probability else None

    def _to_pairs(self, decisions: np.ndarray) -> np.ndarray:
        """The machines' f(x) as (samples, pairs), positive for the first class of each."""
        raise NotImplementedError

    def _predict_proba(self, X: ArrayLike) -> np.ndarray:
        decisions = self._decide(X)
        if self._calibration_ is None:
            raise ValueError(f"this {type(self).__name__} was fitted without probability=True; fit it again")
        parts = (self._to_pairs(decisions[part]) for part in spans(len(decisions), TILE))
        return np.concatenate([self._calibration_.probabilities(part, len(self.classes_)) for part in parts])

    def _predict_log_proba(self, X: ArrayLike) -> np.ndarray:
        return np.log(self._predict_proba(X))
