"""What training tells its user: progress while it runs, and figures when it ends."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NotRequired, Self, TypedDict

from gesture.batch.records import printable
from gesture.hands import NEWEST_VERSIONS
from gesture.model.classifier import Classifier
from gesture.model.seen import REPORT_KEY
from gesture.sources.frame import Kind

CAMERAS: dict[Kind, str] = {"depth": "a depth camera", "colour": "a webcam or photos"}
_DOUBTFUL = (
    "An earlier release worked out this figure, and took frames that the base model had learnt from as "
    "held out. Unless the base was the shipped model, it may be too high."
)


@dataclass(frozen=True)
class Progress:
    stage: str  # such as "Finding hands"
    done: int
    total: int


OnProgress = Callable[[Progress], None]


@dataclass(frozen=True)
class Skipped:
    """Frames that were left out."""

    path: str
    reason: str
    failed: bool = False  # it could not be read, as opposed to showing no hand
    frames: int = 1


class PersonScore(TypedDict):
    """On the frames of one person, by a classifier that was trained without them."""

    person: str  # in a model's file, only a number
    correct: int
    total: int
    takes: NotRequired[list[str]]  # the digest of the first frame of each, in hexadecimal


class TestScore(TypedDict):
    """On a data set's test split, as `evaluate` counts: a frame without a hand is wrong."""

    total: int  # without the copies
    correct: int
    accuracy: float | None
    interval: list[float] | None
    copies: int  # frames that were left out, since the classifier has learnt from them or their near-copies
    labels: list[str]
    columns: list[str]  # the gestures, and then
    statuses: int  # so many statuses
    confusion: list[list[int]]
    summary: str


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
    people: list[PersonScore] = field(default_factory=list)  # worst first
    folds: int | None = None  # that `accuracy` comes from
    test: TestScore | None = None

    def as_validation(self) -> dict[str, Any]:
        return {REPORT_KEY: asdict(self)}

    @classmethod
    def of(cls, classifier: Classifier) -> Self | None:
        """None if the classifier has no report, as the shipped ones."""
        try:
            stored = classifier.validation[REPORT_KEY]
            report = cls(**stored)
        except (KeyError, TypeError):
            return None
        # Only a classifier that adapted its base's labels has a figure, but no search and no curve.
        adapted = report.accuracy is not None and not report.grid_accuracy and not report.curve_frames
        if adapted and "people" not in stored:
            return replace(report, summary=f"{report.summary} {_DOUBTFUL}")
        return report


def classifier_reports(classifiers: Mapping[Kind, Classifier]) -> dict[Kind, ClassifierReport]:
    return {
        kind: report
        for kind, classifier in classifiers.items()
        if (report := ClassifierReport.of(classifier))
    }


def version_note(kind: Kind, classifier: Classifier) -> str | None:
    """None for a classifier on the newest patch version."""
    if classifier.patch_version >= NEWEST_VERSIONS[kind]:
        return None
    return (
        f"This model stays on {kind} patch version {classifier.patch_version}, as does any that extends it. "
        f"To use the newer hand finder, version {NEWEST_VERSIONS[kind]}, train from its frames again, "
        "afresh or on the shipped model."
    )


def report_text(classifiers: Mapping[Kind, Classifier]) -> str:
    """A paragraph for each classifier."""
    paragraphs = []
    for kind, classifier in sorted(classifiers.items()):
        lines = [f"{kind.capitalize()} gestures: {', '.join(classifier.gestures)}"]
        if report := ClassifierReport.of(classifier):
            frames = sum(report.counts.values())
            lines += [f"Taught from {frames:,} frames, with C = {report.C:g} and gamma = {report.gamma:.3g}."]
            lines += [report.summary, *([report.test["summary"]] if report.test else [])]
            lines += [*_people_lines(report.people), *report.advice]
        if note := version_note(kind, classifier):
            lines.append(note)
        paragraphs.append("\n  ".join(map(printable, lines)))
    for kind in sorted(NEWEST_VERSIONS.keys() - classifiers.keys()):
        paragraphs.append(f"It knows no gesture in {kind} frames, as from {CAMERAS[kind]}.")
    return "\n".join(paragraphs)


def report_record(classifiers: Mapping[Kind, Classifier]) -> dict[Kind, dict[str, Any]]:
    """For `gesture train --format json`. A classifier without a report has only its gestures."""
    record: dict[Kind, dict[str, Any]] = {}
    for kind, classifier in sorted(classifiers.items()):
        record[kind] = {"gestures": classifier.gestures}
        if report := ClassifierReport.of(classifier):
            people = [{key: value for key, value in one.items() if key != "takes"} for one in report.people]
            record[kind] |= asdict(report) | {"people": people}
    return record


def _people_lines(people: list[PersonScore]) -> list[str]:
    lines = [
        f"  {one['correct'] / one['total']:6.1%}  {one['person']} ({one['correct']} of {one['total']})"
        for one in people
    ]
    return ["Each person held out, worst first:", *lines] if lines else []
