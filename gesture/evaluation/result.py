"""A model's results on labelled frames, with each kind of frame apart."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from gesture.evaluation.answers import Answer
from gesture.evaluation.omissions import Omissions
from gesture.evaluation.phrases import count, listing, percent
from gesture.evaluation.scores import Scores
from gesture.model.model import Model
from gesture.model.prediction import NONE, OTHER
from gesture.model.seen import SeenFrames
from gesture.sources.frame import Kind, ReadOptions


@dataclass(frozen=True)
class Evaluation:
    source: str  # what was evaluated, in the user's words
    rendered: bool  # True for the bundled samples
    options: ReadOptions
    overall: Scores
    kinds: dict[Kind, Scores]  # a file that could not be read has no kind, and counts in `overall` only
    model: Model  # so that frames are pictured as the model saw them
    unrecorded: frozenset[Kind] = frozenset()  # the classifiers that can't say what they learnt from
    omissions: Omissions = field(default_factory=Omissions)

    @property
    def sections(self) -> dict[str, Scores]:
        """What to show, by title."""
        if len(self.kinds) < 2:
            return {"All frames": self.overall}
        return {f"{kind.capitalize()} frames": scores for kind, scores in self.kinds.items()}

    @property
    def failures(self) -> list[Answer]:
        return [answer for answer in self.overall.answers if answer.prediction.status == "error"]

    @property
    def failure_lines(self) -> list[str]:
        """One for all frames of a recording."""
        return list(dict.fromkeys(f"{each.shown}: {each.prediction.message}" for each in self.failures))

    @property
    def unread(self) -> list[Answer]:
        """The failures that are in none of the sections."""
        return [answer for answer in self.failures if answer.kind is None and len(self.kinds) > 1]

    @property
    def unknown_labels(self) -> dict[str, int]:
        """How many frames there are of each label that the model lacks."""
        labels = Counter(answer.truth for answer in self.overall.beside)
        return {label: labels[label] for label in sorted(labels) if label not in (OTHER, NONE)}

    @property
    def notes(self) -> list[str]:
        """What a reader must know before trusting the figures."""
        notes = []
        if self.rendered:
            notes.append(
                "These frames are rendered, by the renderer that made the shipped model's training frames. "
                "To learn how it does on your sensor, evaluate a folder of your own."
            )
        if self.overall.seen:
            notes.append(_seen_note(self.overall))
        if (test := self.overall.splits.get("test")) and test.seen:
            notes.append(f"It has learnt from {count(test.seen, 'frame')} of the test split too.")
        if self.unrecorded:
            notes.append(
                "This model goes back to an earlier release, which kept no record of the frames that it "
                "learnt from. If any of these are among them, the figures are too high."
            )
        if unknown := self.unknown_labels:
            notes.append(
                f"The model doesn't know {count(len(unknown), 'label')}, so the accuracy leaves out "
                f"{count(sum(unknown.values()), 'frame')}: {listing(list(unknown))}."
            )
        if not self.overall.total:
            notes.append(
                f"There is no accuracy, since no frame is of the model's gestures: "
                f"{listing(self.overall.gestures)}. A frame's label is the name of its folder, "
                "as in DIR/<label>/<file>."
            )
        if len(self.kinds) > 1 and self.overall.total:
            notes.append(
                f"Depth and colour frames are reported apart. Together, {self.overall.correct:,} of "
                f"{self.overall.total:,} are right."
            )
        if self.failures:
            notes.append(
                f"{count(len(self.failures), 'frame')} ended in an error. "
                "An error in a gesture's folder counts as wrong."
            )
        return notes

    def record(self) -> dict[str, Any]:
        """The values of `Figures`, which puts them in order."""
        return self.overall.record(not self.unrecorded) | {
            "rendered": self.rendered,
            "unknown_labels": self.unknown_labels,
            "kinds": {
                kind: scores.record(kind not in self.unrecorded) for kind, scores in self.kinds.items()
            },
            "left_out": self.omissions.record(),
            "mistakes": [
                {"path": answer.shown, "frame": answer.prediction.frame, "truth": answer.truth}
                | {
                    name: getattr(answer.prediction, name)
                    for name in ("status", "label", "confidence", "message")
                }
                for answer in self.overall.answers
                if answer.tone != "right"
            ],
        }


def _seen_note(scores: Scores) -> str:
    unseen, frames = scores.unseen, count(len(scores.answers), "frame")
    note = (
        f"The model has learnt from {scores.seen:,} of the {frames}, so these figures are too high. "
        "Near-copies count, such as a resized frame or the next one in a video."
    )
    if not unseen.total:
        return f"{note} Evaluate it on a new recording."
    return (
        f"{note} Of the others, {unseen.correct:,} of {unseen.total:,} are right "
        f"({percent(unseen.accuracy)}), which is still too high if they come from the same takes."
    )


def summarise(
    model: Model,
    answers: Iterable[Answer],
    source: str,
    options: ReadOptions,
    rendered: bool = False,
    omissions: Omissions | None = None,
) -> Evaluation:
    """A frame is scored if its label is a gesture of the classifier that names its kind."""
    answers = list(answers)
    kinds = sorted({answer.kind for answer in answers if answer.kind}, reverse=True)
    known = {
        kind: model.classifiers[kind].gestures if kind in model.classifiers else model.labels
        for kind in kinds
    }
    gestures = sorted({label for labels in known.values() for label in labels}) or model.labels
    answers = [
        replace(answer, scored=answer.truth in (known[answer.kind] if answer.kind else gestures))
        for answer in answers
    ]
    overall = Scores(gestures, answers)
    apart = {
        kind: Scores(known[kind], [answer for answer in answers if answer.kind == kind]) for kind in kinds
    }
    unrecorded = frozenset(kind for kind in kinds if not SeenFrames.of(model.classifiers.get(kind)).complete)
    return Evaluation(source, rendered, options, overall, apart, model, unrecorded, omissions or Omissions())
