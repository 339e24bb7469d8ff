"""Measuring a way of training on samples that had no part in it (nested cross-validation)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from gesture.model.classifier import Classifier
from gesture.model.prediction import OTHER, accepted_label
from gesture.training.folds import first_share
from gesture.training.held_out import HeldOut
from gesture.training.samples import Sample
from gesture.training.search import Settings

CURVE_SHARES = (0.25, 0.5)  # and all, which the folds give anyway


class Learner(Protocol):
    """Both methods see only the samples numbered in `chosen`."""

    is_quick: bool  # enough to draw a learning curve

    def choose(self, chosen: np.ndarray) -> Settings: ...

    def fit(self, chosen: np.ndarray, settings: Settings) -> Classifier: ...


@dataclass(frozen=True)
class CurvePoint:
    frames: int
    training: float
    held_out: float


@dataclass(frozen=True)
class Assessment:
    held_out: HeldOut
    tested: list[Sample]
    answers: list[str]  # for each of those
    curve: list[CurvePoint]


def answers(classifier: Classifier, samples: Sequence[Sample]) -> list[str]:
    """What a user would be told, with `other` for any `unknown`."""
    hands = [sample.hand for sample in samples]
    return [accepted_label(own) or OTHER for own in classifier.probabilities(hands)]


def assess(
    learner: Learner, samples: Sequence[Sample], held_out: HeldOut, on_step: Callable[[int, int], None]
) -> Assessment:
    """For each fold: all of training without it, the choice of settings too, and then a test on it."""
    splits = held_out.splits
    shares = (*CURVE_SHARES, 1.0) if learner.is_quick else (1.0,)
    labels = np.array([sample.label for sample in samples])
    tested: list[Sample] = []
    held_out_answers: list[str] = []
    totals = np.zeros((len(shares), 3))  # frames trained on, right among those, right among the held-out
    for number, split in enumerate(splits):
        settings = learner.choose(split.training)
        for place, share in enumerate(shares):
            on_step(number * len(shares) + place, len(splits) * len(shares))
            chosen = first_share(samples, split.training, share)
            classifier = learner.fit(chosen, settings)
            seen, unseen = (
                answers(classifier, [samples[i] for i in part]) for part in (chosen, split.validation)
            )
            totals[place] += (
                len(chosen),
                (labels[chosen] == seen).sum(),
                (labels[split.validation] == unseen).sum(),
            )
        tested += [samples[i] for i in split.validation]
        held_out_answers += unseen
    points = [
        CurvePoint(round(frames / len(splits)), seen_right / frames, unseen_right / len(tested))
        for frames, seen_right, unseen_right in totals.tolist()
        if frames
    ]
    return Assessment(
        held_out, tested, held_out_answers, list({point.frames: point for point in points}.values())
    )
