"""From a frame to a prediction: the one path that every command and page takes."""

from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np

from gesture.errors import GestureError, InputError, ModelError
from gesture.hands import find_hand
from gesture.hands.hand import Hand
from gesture.model.classifier import Classifier
from gesture.model.file import KINDS, check_destination, load_model, save_model, shipped_path
from gesture.model.prediction import DEFAULT_MIN_CONFIDENCE, OTHER, Prediction, Status
from gesture.sources import read_frame, to_frame
from gesture.sources.frame import Frame, Kind, Near, ReadOptions

if TYPE_CHECKING:
    from gesture.streaming.stream import HeldGesture


class Recognizer:
    """A model, ready to name hands. It holds no state between frames, so threads can share it."""

    def __init__(self, classifiers: Mapping[Kind, Classifier]) -> None:
        self.classifiers = classifiers

    @classmethod
    def load(cls, path: str | PathLike[str] | None = None) -> Self:
        """The model in `path`, or the shipped one. Raises ModelError if it can't be used."""
        return cls(_ShippedClassifiers() if path is None else load_model(Path(path)))

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the model as one file, whole or not at all, and never over a shipped model."""
        check_destination(Path(path))
        save_model(Path(path), self.classifiers)

    @property
    def labels(self) -> list[str]:
        """The gestures that the model knows, sorted. `other` is not a gesture."""
        return sorted({label for classifier in self.classifiers.values() for label in classifier.gestures})

    @property
    def report(self) -> str:
        """What `gesture train` printed about this model. It is for people, and its wording may change."""
        from gesture.training.report import report_text  # classifying needs no training code

        return report_text(self.classifiers)

    def predict(
        self,
        x: str | PathLike[str] | np.ndarray | Frame,
        *,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
        kind: Kind | None = None,
        near: Near | None = None,
        size: tuple[int, int] | None = None,
    ) -> Prediction:
        """What a still file, a 2-D depth array or a BGR image shows.

        `kind`, `near` and `size` (width, height) overrule how it is read. Input that can't be used
        gives the status "error" and a message, as it does in `gesture classify`.
        """
        if not 0 <= min_confidence <= 1:
            raise InputError(f"min_confidence must be between 0 and 1, got {min_confidence}")
        options = ReadOptions(kind, near, size)
        path = None
        try:
            if isinstance(x, str | PathLike):
                path = str(Path(x))
                x = read_frame(path, options)
            elif not isinstance(x, Frame):
                x = to_frame(x, options)
        except InputError as error:
            return Prediction(path=path, status="error", message=str(error))
        return self.examine(x, min_confidence)[0]

    def watch(
        self,
        frames: Iterable[np.ndarray | Frame],
        *,
        fps: float | None = None,
        kind: Kind | None = None,
        near: Near | None = None,
    ) -> Iterator["HeldGesture"]:
        """Each gesture that is held in a stream of frames, once.

        Without `fps`, the frames of a list are 1/30 s apart, and those of a generator are timed by the clock.
        """
        from gesture.streaming.stream import watch  # which imports this module

        return watch(self, frames, ReadOptions(kind, near), fps)

    def classifier_for(self, kind: Kind) -> Classifier:
        """Raises ModelError if the model has no such classifier."""
        if kind not in self.classifiers:
            raise ModelError(
                f"this is a {kind} frame, but the model was trained on {' and '.join(self.classifiers)} frames "
                f"only; train it with {kind} frames too, or use another model"
            )
        return self.classifiers[kind]

    def examine(
        self, frame: Frame, min_confidence: float = DEFAULT_MIN_CONFIDENCE
    ) -> tuple[Prediction, Hand | None]:
        """Private to the package: the prediction, and the hand that it is about."""
        try:
            self.classifier_for(frame.kind)
            hand = find_hand(frame)
        except GestureError as error:
            return Prediction(path=frame.path, frame=frame.index, status="error", message=str(error)), None
        return self.name_hand(frame, hand, min_confidence), hand

    def name_hand(
        self, frame: Frame, hand: Hand | None, min_confidence: float = DEFAULT_MIN_CONFIDENCE
    ) -> Prediction:
        """Private to the package: the prediction for a hand that was already looked for."""
        try:
            classifier = self.classifier_for(frame.kind)
        except ModelError as error:
            return Prediction(path=frame.path, frame=frame.index, status="error", message=str(error))
        if hand is None:
            return Prediction(path=frame.path, frame=frame.index, status="no_hand")
        probabilities = classifier.probabilities(hand)
        best = max(probabilities, key=probabilities.__getitem__)
        status: Status = "ok" if best != OTHER and probabilities[best] >= min_confidence else "unknown"
        return Prediction(
            path=frame.path,
            frame=frame.index,
            status=status,
            label=best if status == "ok" else None,
            confidence=probabilities[best],
            probabilities=probabilities,
            box=hand.box,
        )


class _ShippedClassifiers(Mapping[Kind, Classifier]):
    """Reads each shipped classifier on first use, since most runs need only one."""

    def __init__(self) -> None:
        self._kinds = [kind for kind in KINDS if shipped_path(kind).is_file()]
        self._read: dict[Kind, Classifier] = {}
        if not self._kinds:
            raise ModelError(f"the shipped models are missing from {shipped_path('depth').parent}; reinstall")

    def __getitem__(self, kind: Kind) -> Classifier:
        if kind not in self._read:
            if kind not in self._kinds:
                raise KeyError(kind)
            self._read[kind] = load_model(shipped_path(kind))[kind]
        return self._read[kind]

    def __iter__(self) -> Iterator[Kind]:
        return iter(self._kinds)

    def __len__(self) -> int:
        return len(self._kinds)
