"""The figures for one set of answers.

They cover the frames of the model's gestures, where any status but `ok` is wrong. Frames of `other`, `none`
and labels that the model lacks stand beside them, and can only raise false alarms.
"""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from statistics import fmean
from typing import Any, get_args

import numpy as np

from gesture.evaluation.answers import STATUS_TITLES, Answer, apart
from gesture.evaluation.curves import (
    Curves,
    ReliabilityBin,
    ThresholdStep,
    curves_of,
    reliability_of,
    threshold_steps,
)
from gesture.evaluation.matrix import Matrix, column_of, matrix_of_answers
from gesture.sources.datasets.entry import Split
from svm import metrics

_MEASURES = ("precision", "recall", "f1", "auc", "eer", "average_precision")


@dataclass(frozen=True)
class ClassFigures:
    """The last three are None where only one gesture has frames."""

    label: str
    frames: int
    precision: float | None
    recall: float | None
    f1: float | None
    auc: float | None = None
    eer: float | None = None
    average_precision: float | None = None


@dataclass(frozen=True)
class PersonFigures:
    person: str | None  # None for the frames that name nobody
    total: int
    correct: int
    accuracy: float | None
    false_alarms: int


class Scores:
    def __init__(self, gestures: list[str], answers: list[Answer]) -> None:
        self.gestures = gestures
        self.answers = answers
        self.scored = [answer for answer in answers if answer.scored]
        self.beside = [answer for answer in answers if not answer.scored]
        self.total = len(self.scored)
        self.correct = sum(answer.tone == "right" for answer in self.scored)
        self.misnamed = sum(answer.prediction.status == "ok" for answer in self.scored) - self.correct
        self.false_alarms = sum(answer.prediction.status == "ok" for answer in self.beside)
        self.accuracy = self.correct / self.total if self.total else None
        self.interval = metrics.wilson_interval(self.correct, self.total) if self.total else None

    @cached_property
    def matrix(self) -> Matrix:
        return matrix_of_answers(self.gestures, self.answers)

    @cached_property
    def mistakes(self) -> list[Answer]:
        """Wrong gestures first, the most confident at the front, since those mislead the most."""
        mistakes = [answer for answer in self.answers if answer.tone != "right"]
        return sorted(mistakes, key=lambda answer: (answer.prediction.status != "ok", -answer.confidence))

    @cached_property
    def curves(self) -> list[Curves]:
        return [curves for label in self.gestures if (curves := curves_of(label, self.scored))]

    @cached_property
    def classes(self) -> list[ClassFigures]:
        """One for each gesture that has frames."""
        frames = Counter(answer.truth for answer in self.scored)
        truth = np.array([self.gestures.index(answer.truth) for answer in self.scored])
        said = np.array([column_of(answer, self.gestures) for answer in self.scored])
        ranking = {each.label: (each.auc, each.eer, each.average_precision) for each in self.curves}
        return [
            ClassFigures(
                label,
                frames[label],
                metrics.precision(truth, said, place),
                metrics.recall(truth, said, place),
                metrics.f1(truth, said, place),
                *ranking.get(label, ()),
            )
            for place, label in enumerate(self.gestures)
            if frames[label]
        ]

    @cached_property
    def mean(self) -> ClassFigures:
        """Each gesture weighs the same."""
        columns = ([getattr(figures, name) for figures in self.classes] for name in _MEASURES)
        means = (fmean(column) if column and None not in column else None for column in columns)
        return ClassFigures("mean", self.total, *means)

    @cached_property
    def people(self) -> list[PersonFigures]:
        """Worst first. Empty if no frame names a person."""
        answers: dict[str | None, list[Answer]] = {}
        for answer in self.answers:
            if answer.truth:  # a damaged zip is nobody's
                answers.setdefault(answer.person, []).append(answer)
        if not any(answers):
            return []
        scores = {person: Scores(self.gestures, own) for person, own in answers.items()}
        people = [
            PersonFigures(person, own.total, own.correct, own.accuracy, own.false_alarms)
            for person, own in scores.items()
        ]
        return sorted(people, key=lambda one: (not one.total, one.accuracy or 0, one.person or ""))

    @cached_property
    def splits(self) -> dict[Split, "Scores"]:
        """Empty if the data set has none."""
        answers = {split: [each for each in self.answers if each.split == split] for split in get_args(Split)}
        return {split: Scores(self.gestures, own) for split, own in answers.items() if own}

    @cached_property
    def seen(self) -> int:
        """How many of the frames the model has learnt from."""
        return sum(answer.seen for answer in self.answers)

    @cached_property
    def unseen(self) -> "Scores":
        return Scores(self.gestures, [answer for answer in self.answers if not answer.seen])

    @cached_property
    def reliability(self) -> list[ReliabilityBin]:
        return reliability_of(self.scored)

    @cached_property
    def thresholds(self) -> list[ThresholdStep]:
        return threshold_steps(self.scored, self.beside)

    def record(self, seen_is_known: bool = True) -> dict[str, Any]:
        columns = [*self.gestures, *(apart(status, self.gestures) for status in STATUS_TITLES)]
        counts = {
            (row.scored, row.label): [cell.count for cell in row.cells]
            + [0] * (len(columns) - len(row.cells))
            for row in self.matrix.rows
        }
        headline = self._headline(seen_is_known)
        # A release's keys keep their order.
        return {
            **{name: headline[name] for name in ("total", "correct", "accuracy", "interval")},
            "labels": self.gestures,
            "columns": columns,
            "confusion": [counts.get((True, label), [0] * len(columns)) for label in self.gestures],
            "beside": {label: row for (scored, label), row in counts.items() if not scored},
            "false_alarms": self.false_alarms,
            "classes": [asdict(figures) for figures in self.classes],
            "thresholds": [asdict(step) for step in self.thresholds],
            "people": [asdict(figures) for figures in self.people],
            **{name: headline[name] for name in ("seen", "unseen")},
            "splits": {split: own._headline(seen_is_known) for split, own in self.splits.items()},
            "curves": [
                {"label": each.label}
                | {name: getattr(each, name).tolist() for name in ("roc", "precision_recall")}
                for each in self.curves
            ],
            "reliability": [asdict(each) for each in self.reliability],
        }

    def _headline(self, seen_is_known: bool) -> dict[str, Any]:
        unseen = {name: getattr(self.unseen, name) for name in ("total", "correct", "accuracy")}
        return {
            "total": self.total,
            "correct": self.correct,
            "accuracy": self.accuracy,
            "interval": self.interval,
            "false_alarms": self.false_alarms,
            "seen": self.seen if seen_is_known else None,
            "unseen": unseen if seen_is_known else None,
        }
