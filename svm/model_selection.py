"""Estimating how well a classifier will do on new data, and choosing its parameters.

`folds` is a number of stratified folds, which keep `groups` whole, or a list of (training, validation)
sample numbers, as `stratified_folds` and `leave_one_out` give.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from svm import _checks as checks
from svm._estimator import unfitted_copy
from svm._folds import Folds, Split, as_splits, leave_one_out, stratified_folds
from svm._search import GridSearch, grid_search
from svm.metrics import error_rate

__all__ = [
    "CrossValidation",
    "GridSearch",
    "LearningCurve",
    "Split",
    "cross_validate",
    "grid_search",
    "learning_curve",
    "leave_one_out",
    "stratified_folds",
]


@dataclass(frozen=True)
class CrossValidation:
    """The error rates of each fold."""

    training_error: np.ndarray
    validation_error: np.ndarray


@dataclass(frozen=True)
class LearningCurve:
    """The number of training samples and the error rates at each fraction, averaged over the folds."""

    sizes: np.ndarray
    training_error: np.ndarray
    validation_error: np.ndarray


def cross_validate(
    estimator: Any, X: ArrayLike, y: ArrayLike, *, folds: Folds = 5, groups: ArrayLike | None = None
) -> CrossValidation:
    """Fit a copy of the classifier on each training fold, and count its errors."""
    X = checks.as_samples(X)
    y = checks.as_column(y, len(X), "y")
    precomputed = getattr(estimator, "kernel", None) == "precomputed"
    errors = []
    for split in as_splits(folds, y, groups):
        features = X[:, split.training] if precomputed else X
        model = unfitted_copy(estimator).fit(features[split.training], y[split.training])
        errors.append([error_rate(y[part], model.predict(features[part])) for part in split])
    return CrossValidation(*np.array(errors).T)


def learning_curve(
    estimator: Any,
    X: ArrayLike,
    y: ArrayLike,
    fractions: Sequence[float] = (0.1, 0.25, 0.5, 0.75, 1.0),
    *,
    folds: Folds = 5,
    groups: ArrayLike | None = None,
    seed: int = 0,
) -> LearningCurve:
    """Cross-validate on growing fractions of each class's training samples, each holding the smaller ones."""
    X = checks.as_samples(X)
    codes = checks.encode_classes(y, len(X))[1]
    if not len(fractions) or not all(0 < fraction <= 1 for fraction in fractions):
        raise ValueError(f"fractions must lie above 0 and at most at 1, got {fractions!r}")
    splits = as_splits(folds, codes, groups)
    rng = np.random.default_rng(seed)
    shuffled = [rng.permutation(split.training) for split in splits]

    points = []
    for fraction in fractions:
        smaller = [
            Split(_first_of_each_class(training, codes, fraction), split.validation)
            for training, split in zip(shuffled, splits, strict=True)
        ]
        result = cross_validate(estimator, X, y, folds=smaller)
        size = np.mean([len(split.training) for split in smaller])
        points.append([size, result.training_error.mean(), result.validation_error.mean()])
    return LearningCurve(*np.array(points).T)


def _first_of_each_class(samples: np.ndarray, codes: np.ndarray, fraction: float) -> np.ndarray:
    members = (samples[codes[samples] == code] for code in range(codes.max() + 1))
    return np.sort(np.concatenate([own[: math.ceil(round(fraction * len(own), 6))] for own in members]))
