"""What the probabilities say beyond the answers: how well they rank, and whether they are honest."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gesture.evaluation.answers import Answer
from gesture.model.prediction import DEFAULT_MIN_CONFIDENCE
from svm import metrics

THRESHOLDS = (0.0, DEFAULT_MIN_CONFIDENCE, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
_BINS = 10


@dataclass(frozen=True, eq=False)
class Curves:
    """One gesture against the rest."""

    label: str
    roc: np.ndarray  # rows of false and true positive rate
    precision_recall: np.ndarray  # rows of recall and precision
    auc: float
    eer: float
    average_precision: float


@dataclass(frozen=True)
class ReliabilityBin:
    frames: int
    confidence: float  # their mean
    right: float  # the share whose most probable gesture is the true one,
    low: float  # and its 95% interval
    high: float


@dataclass(frozen=True)
class ThresholdStep:
    threshold: float
    accepted: int  # scored frames that get a gesture,
    wrong: int  # and those of them that get the wrong one
    false_alarms: int  # the other frames that get a gesture

    @property
    def is_default(self) -> bool:
        return self.threshold == DEFAULT_MIN_CONFIDENCE


def curves_of(label: str, answers: Sequence[Answer]) -> Curves | None:
    """None unless there are frames with and without `label`. A frame with no hand ranks last."""
    is_label = np.array([answer.truth == label for answer in answers])
    if is_label.all() or not is_label.any():
        return None
    scores = np.array([answer.prediction.probabilities.get(label, 0.0) for answer in answers])
    roc, precision = metrics.roc_curve(is_label, scores), metrics.precision_recall_curve(is_label, scores)
    # The curve starts at the first hit: before it, precision says nothing.
    steps = np.column_stack([precision.recall, precision.precision])[precision.recall > 0]
    return Curves(
        label,
        np.column_stack([roc.false_positive_rate, roc.true_positive_rate]),
        np.vstack([[0, steps[0, 1]], steps]),
        metrics.roc_auc(is_label, scores),
        metrics.equal_error_rate(is_label, scores),
        metrics.average_precision(is_label, scores),
    )


def reliability_of(answers: Sequence[Answer]) -> list[ReliabilityBin]:
    """The frames whose most probable class is a gesture, in bins of confidence. Empty bins are left out."""
    confidence, right = _guesses(answers)
    places = np.minimum(confidence * _BINS, _BINS - 1).astype(int)
    bins = []
    for place in np.unique(places):
        inside = places == place
        hits, frames = int(right[inside].sum()), int(inside.sum())
        interval = metrics.wilson_interval(hits, frames)
        bins.append(ReliabilityBin(frames, float(confidence[inside].mean()), hits / frames, *interval))
    return bins


def threshold_steps(scored: Sequence[Answer], beside: Sequence[Answer]) -> list[ThresholdStep]:
    confidence, right = _guesses(scored)
    alarms, _ = _guesses(beside)
    return [
        ThresholdStep(
            threshold,
            int(np.sum(confidence >= threshold)),
            int(np.sum(confidence[~right] >= threshold)),
            int(np.sum(alarms >= threshold)),
        )
        for threshold in THRESHOLDS
    ]


def _guesses(answers: Sequence[Answer]) -> tuple[np.ndarray, np.ndarray]:
    """The confidence of each guess at a gesture, and whether it is right."""
    guessed = [answer for answer in answers if answer.guess is not None]
    return (
        np.array([answer.confidence for answer in guessed], float),
        np.array([answer.guess == answer.truth for answer in guessed], bool),
    )
