"""The files of a run on their way through the model."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from gesture.batch import classify
from gesture.evaluation.answers import Answer
from gesture.hands.hand import Hand
from gesture.model.fingerprint import fingerprints
from gesture.model.model import Model
from gesture.model.prediction import Prediction
from gesture.model.seen import SeenFrames, digest
from gesture.sources.datasets.entry import Entry
from gesture.sources.frame import Frame, Kind, ReadOptions


def examine_entries(
    model: Model, entries: Sequence[Entry], options: ReadOptions, jobs: int | None = None
) -> Generator[Answer, None, None]:
    """An answer for each frame, in order."""
    with closing(classify.examine_entries(_Remembering(model), entries, options, jobs=jobs)) as examined:
        for entry, prediction, kind in examined:
            seen = isinstance(prediction, _OfSeenFrame)
            yield Answer(entry.name, kind, prediction, entry.label, entry=entry, seen=seen)


@dataclass(frozen=True, kw_only=True)
class _OfSeenFrame(Prediction):
    """Only predictions come back from a worker process, so their type carries the mark."""


class _Remembering(Model):
    """Marks its predictions for the frames that it has learnt from, and for their near-copies."""

    def __init__(self, model: Model) -> None:
        super().__init__(model.classifiers)
        self._seen: dict[Kind, SeenFrames] = {}

    def examine(self, frame: Frame, *args: Any, **options: Any) -> tuple[list[Prediction], list[Hand]]:
        predictions, hands = super().examine(frame, *args, **options)
        if frame.kind not in self._seen:
            self._seen[frame.kind] = SeenFrames.of(self.classifiers.get(frame.kind))
        seen = self._seen[frame.kind]
        if (seen.digests and digest(frame) in seen.digests) or (
            seen.fingerprints and hands and seen.has_near_copies([fingerprints(frame, hands[0])])[0]
        ):
            predictions = [_OfSeenFrame(**vars(prediction)) for prediction in predictions]
        return predictions, hands
