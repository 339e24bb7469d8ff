"""The public face of a model: it reads what the caller gives, and passes it on."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

import numpy as np

from gesture.errors import InputError
from gesture.model.model import Model
from gesture.model.prediction import DEFAULT_MIN_CONFIDENCE, Prediction
from gesture.sources import read_frame, to_frame
from gesture.sources.frame import Frame, Kind, Near, ReadOptions
from gesture.streaming.hold import HeldGesture
from gesture.streaming.stream import watch
from gesture.training.report import report_text


class Recognizer(Model):
    """A model, ready to name hands. It holds no state between frames, so threads can share it."""

    @property
    def report(self) -> str:
        """What `gesture train` printed about this model. It is for people, and its wording may change."""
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
        predictions, _ = self.examine(x, min_confidence)
        return predictions[0]

    def watch(
        self,
        frames: Iterable[np.ndarray | Frame],
        *,
        fps: float | None = None,
        kind: Kind | None = None,
        near: Near | None = None,
    ) -> Iterator[HeldGesture]:
        """Each gesture that is held in a stream of frames, once.

        Without `fps`, the frames of a list are 1/30 s apart, and those of a generator are timed by the clock.
        """
        return watch(self, frames, ReadOptions(kind, near), fps)
