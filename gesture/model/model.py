"""From a frame to its predictions: the one path that every command, page and stream takes."""

from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import Self

from gesture.errors import GestureError, ModelError
from gesture.hands import NEWEST_VERSIONS
from gesture.hands.hand import Hand
from gesture.model.classifier import Classifier
from gesture.model.destination import save_user_model
from gesture.model.file import KINDS, load_model, model_file, shipped_path
from gesture.model.prediction import DEFAULT_MIN_CONFIDENCE, Prediction, accepted_label
from gesture.sources.frame import Frame, Kind
from gesture.tracking.search import Detections, find_hands


class Model:
    """A classifier for each kind of frame, each served by the finder that it learnt from."""

    def __init__(self, classifiers: Mapping[Kind, Classifier]) -> None:
        self.classifiers = classifiers

    @classmethod
    def load(cls, path: str | PathLike[str] | None = None) -> Self:
        """The model in `path`, or a shipped one: the digits by default, or "signs".

        Raises ModelError if it can't be used.
        """
        return cls(_ShippedClassifiers() if path is None else load_model(model_file(path)))

    def save(self, path: str | PathLike[str]) -> Path | None:
        """Writes the model as one `.npz` file, whole or not at all. Raises ModelError.

        It replaces only a user's model, keeps that beside it, and returns where.
        """
        return save_user_model(Path(path), self.classifiers)

    @property
    def labels(self) -> list[str]:
        """The gestures that the model knows, sorted. `other` is not a gesture."""
        return sorted({label for classifier in self.classifiers.values() for label in classifier.gestures})

    def classifier_for(self, kind: Kind) -> Classifier:
        """Raises ModelError if there is none."""
        if kind not in self.classifiers:
            known = " and ".join(self.classifiers)
            raise ModelError(
                f"this is a {kind} frame, but the model was trained on {known} frames "
                f"only; train it with {kind} frames too, or use another model"
            )
        return self.classifiers[kind]

    def patch_version(self, kind: Kind) -> int:
        """That of the classifier for `kind`, or the newest if there is none."""
        return self.classifiers[kind].patch_version if kind in self.classifiers else NEWEST_VERSIONS[kind]

    def takes_doubtful(self, kind: Kind) -> bool:
        """Whether it was taught a gesture that the finder hardly takes for a hand."""
        return kind in self.classifiers and self.classifiers[kind].takes_doubtful

    def find_hands(self, frame: Frame, *, limit: int = 1) -> Detections:
        """It works without a classifier for the frame's kind, as when one is about to be taught."""
        version, doubtful = self.patch_version(frame.kind), self.takes_doubtful(frame.kind)
        return find_hands(frame, version, limit=limit, doubtful=doubtful)

    def examine(
        self, frame: Frame, min_confidence: float = DEFAULT_MIN_CONFIDENCE, *, limit: int = 1
    ) -> tuple[list[Prediction], list[Hand]]:
        """The predictions of `name_hands`, and the hands that they are about."""
        try:
            self.classifier_for(frame.kind)
            found = self.find_hands(frame, limit=limit)
        except GestureError as error:
            return [failure(frame, error)], []
        return self.name_hands(frame, found, min_confidence), found.hands

    def name_hands(
        self, frame: Frame, found: Detections, min_confidence: float = DEFAULT_MIN_CONFIDENCE
    ) -> list[Prediction]:
        """A prediction for each hand, in their order, or else one that says "no_hand" or "error"."""
        try:
            classifier = self.classifier_for(frame.kind)
        except ModelError as error:
            return [failure(frame, error)]
        if not found.hands:
            return [Prediction(path=frame.path, frame=frame.index, status="no_hand", message=found.advice)]
        predictions = []
        for hand, probabilities in zip(found.hands, classifier.probabilities(found.hands), strict=True):
            label = accepted_label(probabilities, min_confidence)
            predictions.append(
                Prediction(
                    path=frame.path,
                    frame=frame.index,
                    status="unknown" if label is None else "ok",
                    label=label,
                    confidence=max(probabilities.values()),
                    probabilities=probabilities,
                    box=hand.box,
                    centre=hand.centre,
                    angle=hand.angle,
                    outline=hand.outline,
                    joints=hand.joints,
                    side=hand.side,
                )
            )
        return predictions


def failure(frame: Frame, error: GestureError) -> Prediction:
    return Prediction(path=frame.path, frame=frame.index, status="error", message=str(error))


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
