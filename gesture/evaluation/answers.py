"""What the model said of one frame, and how that compares with the truth."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import Literal

from gesture.model.prediction import Prediction, Status, accepted_label
from gesture.sources.datasets.entry import Entry, Split
from gesture.sources.frame import Kind

Tone = Literal["right", "wrong", "declined"]

STATUS_TITLES: dict[Status, str] = {"unknown": "unknown", "no_hand": "no hand", "error": "error"}


def apart(title: str, labels: Collection[str]) -> str:
    """A status's title, in brackets if a gesture has that name too."""
    while title in labels:
        title = f"({title})"
    return title


@dataclass(frozen=True, eq=False)
class Answer:
    name: str  # the file, as the user knows it; the prediction's path is where it can be read
    kind: Kind | None  # None if the file could not be read
    prediction: Prediction
    truth: str = ""  # empty for a frame that has no label
    scored: bool = True  # False if the truth is `other`, `none` or a label that the model lacks
    entry: Entry | None = None  # it also keeps an unpacked or uploaded copy in being
    seen: bool = False  # the model has learnt from this frame, or from a copy of it

    @property
    def person(self) -> str | None:
        return self.entry.person if self.entry else None

    @property
    def split(self) -> Split | None:
        return self.entry.split if self.entry else None

    @property
    def shown(self) -> str | None:
        """The path as the user gave it."""
        return self.entry.shown if self.entry else self.prediction.path

    @property
    def title(self) -> str:
        frame = self.prediction.frame
        return self.name if frame is None else f"{self.name}, frame {frame}"

    @property
    def said(self) -> str:
        prediction = self.prediction
        gestures = {*prediction.probabilities, self.truth}
        return prediction.label or apart(STATUS_TITLES[prediction.status], gestures)

    @property
    def tone(self) -> Tone:
        status = self.prediction.status
        if status == "error":
            return "wrong"
        if not self.scored:
            return "wrong" if status == "ok" else "right"
        if status != "ok":
            return "declined"
        return "right" if self.truth in ("", self.prediction.label) else "wrong"

    @property
    def guess(self) -> str | None:
        """The gesture that the model would answer with no confidence threshold, if any."""
        return accepted_label(self.prediction.probabilities, min_confidence=0)

    @property
    def confidence(self) -> float:
        return self.prediction.confidence or 0.0
