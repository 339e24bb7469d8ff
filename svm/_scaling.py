"""Feature scaling that learns from training samples only."""

from dataclasses import dataclass
from functools import wraps
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from svm._estimator import Estimator, unfitted_copy


class Standardizer(Estimator):
    """Gives each feature mean 0 and variance 1. A constant feature is only shifted."""

    def fit(self, X: np.ndarray) -> Self:
        self.mean_, deviation = X.mean(axis=0, dtype=np.float64), X.std(axis=0, dtype=np.float64)
        self.scale_ = np.where((np.ptp(X, axis=0) > 0) & (deviation > 0), deviation, 1.0)
        self.n_features_in_ = X.shape[1]
        return self

    def transform(self, X: ArrayLike) -> np.ndarray:
        return (self._query(X) - self.mean_) / self.scale_


@dataclass(eq=False, repr=False)
class Standardized(Estimator):
    """An estimator that works on standardised features.

    The mean and variance are learned in `fit`, so in cross-validation they come from the training folds
    alone. The fitted copy of `estimator` is `estimator_`.
    """

    estimator: Any

    def fit(self, X: ArrayLike, y: ArrayLike, **fit_params: Any) -> Self:
        X = self._begin_fit(X)
        self._scaler_ = Standardizer().fit(X)
        self.estimator_ = unfitted_copy(self.estimator).fit(self._scaler_.transform(X), y, **fit_params)
        self.n_features_in_ = X.shape[1]
        return self

    def __getattr__(self, name: str) -> Any:
        """Offer those of the estimator's methods that it has itself, with X scaled on the way in."""
        if name == "classes_":
            self._require_fit()
            return self.estimator_.classes_
        if name not in ("predict", "predict_proba", "predict_log_proba", "decision_function", "score"):
            raise AttributeError(f"Standardized has no attribute {name!r}; the fitted model is estimator_")

        @wraps(getattr(self.estimator, name))
        def method(X: ArrayLike, *args: Any, **kwargs: Any) -> Any:
            samples = self._query(X)
            return getattr(self.estimator_, name)(self._scaler_.transform(samples), *args, **kwargs)

        method.__name__ = name
        return method

    def __sklearn_tags__(self) -> Any:
        return self.estimator.__sklearn_tags__()
