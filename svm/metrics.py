"""Measures of a classifier. Truth comes first, then what was predicted.

Measures of one class against the rest take that class as `positive`. With exactly two labels it may be
left out, and is then the greater one, which `decision_function` scores above zero. A ratio with nothing
to count, such as the precision of a class that was never predicted, is 0.
"""

import math
from collections.abc import Iterable, Sequence
from statistics import NormalDist
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svm import _checks as checks

__all__ = [
    "PrecisionRecallCurve",
    "RocCurve",
    "accuracy",
    "average_precision",
    "calibration_error",
    "confusion_matrix",
    "edit_distance",
    "equal_error_rate",
    "error_rate",
    "f1",
    "f_beta",
    "false_positive_rate",
    "precision",
    "precision_recall_curve",
    "recall",
    "recognition_rate",
    "roc_auc",
    "roc_curve",
    "true_positive_rate",
    "wilson_interval",
]


class PrecisionRecallCurve(NamedTuple):
    """Point i calls a sample positive if its score is at least thresholds[i]. The first is infinite."""

    precision: np.ndarray
    recall: np.ndarray
    thresholds: np.ndarray


class RocCurve(NamedTuple):
    """Point i calls a sample positive if its score is at least thresholds[i]. The first is infinite."""

    false_positive_rate: np.ndarray
    true_positive_rate: np.ndarray
    thresholds: np.ndarray


def accuracy(truth: ArrayLike, predicted: ArrayLike) -> float:
    actual, called = _paired(truth, predicted)
    return float(np.mean(actual == called))


def error_rate(truth: ArrayLike, predicted: ArrayLike) -> float:
    actual, called = _paired(truth, predicted)
    return float(np.mean(actual != called))


def confusion_matrix(truth: ArrayLike, predicted: ArrayLike, labels: ArrayLike | None = None) -> np.ndarray:
    """Counts with a row per true label and a column per predicted one, sorted or in the order of `labels`.

    Samples with a label that is not in `labels` are left out.
    """
    actual, called = _paired(truth, predicted)
    order = _labels(actual, called) if labels is None else checks.as_column(labels, None, "labels").tolist()
    place = {label: index for index, label in enumerate(order)}
    if len(place) < len(order) or place.keys().isdisjoint([*actual.tolist(), *called.tolist()]):
        raise ValueError(f"labels must all differ, and at least one must occur in the data; got {order}")
    matrix = np.zeros((len(order), len(order)), np.int64)
    for row, column in zip(actual.tolist(), called.tolist(), strict=True):
        if row in place and column in place:
            matrix[place[row], place[column]] += 1
    return matrix


def precision(truth: ArrayLike, predicted: ArrayLike, positive: Any = None) -> float:
    """TP / (TP + FP): the share of the samples called positive that are."""
    actual, called = _against_rest(truth, predicted, positive)
    return _ratio(np.sum(actual & called), called.sum())


def recall(truth: ArrayLike, predicted: ArrayLike, positive: Any = None) -> float:
    """TP / (TP + FN): the share of the positive samples that were found."""
    actual, called = _against_rest(truth, predicted, positive)
    return _ratio(np.sum(actual & called), actual.sum())


true_positive_rate = recall


def false_positive_rate(truth: ArrayLike, predicted: ArrayLike, positive: Any = None) -> float:
    """FP / (FP + TN): the share of the negative samples that were called positive."""
    actual, called = _against_rest(truth, predicted, positive)
    return _ratio(np.sum(~actual & called), np.sum(~actual))


def f_beta(truth: ArrayLike, predicted: ArrayLike, positive: Any = None, *, beta: float) -> float:
    """(1 + β²) P R / (β² P + R), in which recall counts `beta` times as much as precision."""
    weight = checks.positive(beta, "beta", or_zero=True) ** 2
    actual, called = _against_rest(truth, predicted, positive)
    return _ratio((1 + weight) * np.sum(actual & called), weight * actual.sum() + called.sum())


def f1(truth: ArrayLike, predicted: ArrayLike, positive: Any = None) -> float:
    """The harmonic mean of precision and recall."""
    return f_beta(truth, predicted, positive, beta=1)


def precision_recall_curve(truth: ArrayLike, scores: ArrayLike, positive: Any = None) -> PrecisionRecallCurve:
    hits, false_alarms, thresholds = _sweep(truth, scores, positive)
    precisions = np.r_[1.0, hits[1:] / (hits + false_alarms)[1:]]
    return PrecisionRecallCurve(precisions, hits / hits[-1], thresholds)


def average_precision(truth: ArrayLike, scores: ArrayLike, positive: Any = None) -> float:
    """The area under the steps of the precision-recall curve, with no interpolation."""
    curve = precision_recall_curve(truth, scores, positive)
    return float(np.diff(curve.recall) @ curve.precision[1:])


def roc_curve(truth: ArrayLike, scores: ArrayLike, positive: Any = None) -> RocCurve:
    hits, false_alarms, thresholds = _sweep(truth, scores, positive)
    if not false_alarms[-1]:
        raise ValueError("a ROC curve needs negative samples too, but truth has only one class")
    return RocCurve(false_alarms / false_alarms[-1], hits / hits[-1], thresholds)


def roc_auc(truth: ArrayLike, scores: ArrayLike, positive: Any = None) -> float:
    """The area under the ROC curve: the chance that a positive sample outscores a negative one."""
    fpr, tpr, _ = roc_curve(truth, scores, positive)
    return float(np.diff(fpr) @ (tpr[1:] + tpr[:-1]) / 2)


def equal_error_rate(truth: ArrayLike, scores: ArrayLike, positive: Any = None) -> float:
    """The rate at which the ROC curve has as many false positives as false negatives."""
    fpr, tpr, _ = roc_curve(truth, scores, positive)
    return float(np.interp(1, fpr + tpr, fpr))


def calibration_error(correct: ArrayLike, confidence: ArrayLike, bins: int = 10) -> float:
    """Expected calibration error: the mean gap between confidence and accuracy, in bins of equal width.

    `correct` says whether each answer was right, and `confidence` is the probability it was given.
    """
    right = checks.as_column(correct, None, "correct")
    stated = checks.as_numbers(checks.as_column(confidence, len(right), "confidence"), "confidence")
    if not np.isin(right, (0, 1)).all() or stated.min() < 0 or stated.max() > 1:
        raise ValueError("correct must hold True or False, and confidence must lie between 0 and 1")
    inner_edges = np.linspace(0, 1, checks.whole(bins, "bins", 1) + 1)[1:-1]
    gaps = np.bincount(np.searchsorted(inner_edges, stated), right.astype(float) - stated)
    return float(np.abs(gaps).sum() / len(right))


def edit_distance(truth: Sequence[Any], predicted: Sequence[Any]) -> int:
    """The fewest insertions, deletions and substitutions that turn one sequence into the other."""
    above = list(range(len(predicted) + 1))
    for length, expected in enumerate(truth, 1):
        row = [length]
        for index, found in enumerate(predicted):
            row.append(min(row[index] + 1, above[index + 1] + 1, above[index] + int(expected != found)))
        above = row
    return above[-1]


def recognition_rate(truths: Iterable[Sequence[Any]], predictions: Iterable[Sequence[Any]]) -> float:
    """1 − (summed edit distance) / (summed true length), over a list of sequences. It can fall below 0."""
    expected, found = list(truths), list(predictions)
    if not all(hasattr(sequence, "__len__") for sequence in expected + found):
        raise ValueError("recognition_rate takes lists of sequences; pass a single one as [sequence]")
    if len(expected) != len(found):
        raise ValueError(f"there are {len(expected)} true sequences, but {len(found)} predicted ones")
    length = sum(map(len, expected))
    if not length:
        raise ValueError("the true sequences are all empty")
    return 1 - sum(map(edit_distance, expected, found)) / length


def wilson_interval(successes: int, total: int, confidence: float = 0.95) -> tuple[float, float]:
    """Wilson's confidence interval for a proportion, such as an accuracy. With no trials it is (0, 1)."""
    if checks.whole(successes, "successes", 0) > checks.whole(total, "total", 0):
        raise ValueError(f"successes ({successes}) cannot exceed total ({total})")
    if not 0 < confidence < 1:
        raise ValueError(f"confidence must lie between 0 and 1, got {confidence!r}")
    z = NormalDist().inv_cdf((1 + confidence) / 2)
    middle = successes + z**2 / 2
    spread = z * math.sqrt(_ratio(successes * (total - successes), total) + z**2 / 4)
    low = 0.0 if successes == 0 else (middle - spread) / (total + z**2)
    high = 1.0 if successes == total else (middle + spread) / (total + z**2)
    return float(low), float(high)


def _ratio(part: Any, whole: Any) -> float:
    return float(part / whole) if whole else 0.0


def _paired(truth: ArrayLike, predicted: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    actual = checks.as_column(truth, None, "truth")
    called = checks.as_column(predicted, len(actual), "predicted")
    kinds = {actual.dtype.kind, called.dtype.kind}
    if kinds & set("US") and kinds & set("biuf"):
        raise ValueError("one of truth and predicted holds text and the other numbers, so none could match")
    return actual, called


def _labels(*columns: np.ndarray) -> list[Any]:
    return checks.encode(np.concatenate(columns), None, "truth or predicted")[0].tolist()


def _positive_label(positive: Any, *columns: np.ndarray) -> Any:
    if positive is not None:
        if isinstance(positive, str) != isinstance(columns[0][0], str):
            raise ValueError(f"positive is {positive!r}, but the labels are like {columns[0].tolist()[0]!r}")
        return positive
    labels = _labels(*columns)
    if len(labels) != 2:
        raise ValueError(f"name the positive class with positive=...; the labels are {labels}")
    return labels[1]


def _against_rest(truth: ArrayLike, predicted: ArrayLike, positive: Any) -> tuple[np.ndarray, np.ndarray]:
    actual, called = _paired(truth, predicted)
    label = _positive_label(positive, actual, called)
    return actual == label, called == label


def _sweep(truth: ArrayLike, scores: ArrayLike, positive: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """True positives, false positives and the threshold, as it falls past each distinct score."""
    labels = checks.as_column(truth, None, "truth")
    values = checks.as_numbers(checks.as_column(scores, len(labels), "scores"), "scores")
    actual = labels == _positive_label(positive, labels)
    if not actual.any():
        raise ValueError(f"truth has no sample of the positive class {positive!r}")
    negated, rank = np.unique(-values, return_inverse=True)
    hits, false_alarms = np.bincount(rank, actual).cumsum(), np.bincount(rank, ~actual).cumsum()
    return np.r_[0, hits], np.r_[0, false_alarms], np.r_[np.inf, -negated]
