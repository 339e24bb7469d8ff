"""What training tells its user: progress while it runs, and figures when it ends."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Self

from gesture.model.classifier import Classifier
from gesture.sources.frame import Kind

REPORT_KEY = "training"  # in a classifier's validation figures


@dataclass(frozen=True)
class Progress:
    stage: str  # such as "Finding hands"
    done: int
    total: int


OnProgress = Callable[[Progress], None]


@dataclass(frozen=True)
class Skipped:
    """A frame that was left out."""

    path: str
    reason: str
    failed: bool = False  # it could not be read, as opposed to showing no hand


@dataclass(frozen=True, kw_only=True)
class ClassifierReport:
    """How well a taught classifier does. It is stored in the model, so it names no file."""

    counts: dict[str, int]  # frames by label
    accuracy: float | None  # on frames that neither trained the model nor chose its settings
    optimistic: bool  # whether frames of one take were on both sides of a split
    summary: str  # the accuracy and what it was measured on, in a sentence
    advice: list[str]  # sentences on fit, confusions and what to do
    labels: list[str]  # rows of `confusion`: the truth
    columns: list[str]  # its columns: the answers, where "other" is any `unknown`
    confusion: list[list[int]]
    C: float
    gamma: float
    uses_direction: bool
    mirrors: bool
    grid_C: list[float] = field(default_factory=list)
    grid_gamma: list[float] = field(default_factory=list)
    grid_accuracy: list[list[float]] = field(default_factory=list)  # a row for each C; empty if not searched
    curve_frames: list[int] = field(default_factory=list)  # the learning curve: frames trained on,
    curve_training: list[float] = field(default_factory=list)  # the accuracy on those
    curve_held_out: list[float] = field(default_factory=list)  # and on held-out frames

    def as_validation(self) -> dict[str, Any]:
        return {REPORT_KEY: asdict(self)}

    @classmethod
    def of(cls, classifier: Classifier) -> Self | None:
        """None if the classifier has no report, as the shipped ones."""
        try:
            return cls(**classifier.validation[REPORT_KEY])
        except (KeyError, TypeError):
            return None


def classifier_reports(classifiers: Mapping[Kind, Classifier]) -> dict[Kind, ClassifierReport]:
    return {
        kind: report
        for kind, classifier in classifiers.items()
        if (report := ClassifierReport.of(classifier))
    }


def report_text(classifiers: Mapping[Kind, Classifier]) -> str:
    """A paragraph for each classifier."""
    paragraphs = []
    for kind, classifier in sorted(classifiers.items()):
        lines = [f"{kind.capitalize()} gestures: {', '.join(classifier.gestures)}"]
        if report := ClassifierReport.of(classifier):
            frames = sum(report.counts.values())
            lines += [f"Taught from {frames:,} frames, with C = {report.C:g} and gamma = {report.gamma:.3g}."]
            lines += [report.summary, *report.advice]
        paragraphs.append("\n  ".join(lines))
    return "\n".join(paragraphs)
