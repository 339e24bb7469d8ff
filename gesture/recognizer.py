"""The public face of a model: it reads what the caller gives, and passes it on."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from gesture.errors import InputError
from gesture.model.model import Model
from gesture.model.prediction import (
    DEFAULT_MIN_CONFIDENCE,
    HandPrediction,
    Prediction,
    check_hands,
    check_min_confidence,
    numbered,
)
from gesture.sources import read_frame, to_frame
from gesture.sources.frame import Frame, Kind, Near, ReadOptions
from gesture.streaming.events import HeldGesture
from gesture.streaming.options import DEFAULT_HOLD, WatchOptions
from gesture.streaming.stream import Stream
from gesture.training.report import report_text
from gesture.urls import refuse_url

_USUAL_FPS = 30.0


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
        return self._predictions(x, 1, min_confidence, ReadOptions(kind, near, size))[0]

    def predict_hands(
        self,
        x: str | PathLike[str] | np.ndarray | Frame,
        hands: int = 2,
        *,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
        kind: Kind | None = None,
        near: Near | None = None,
        size: tuple[int, int] | None = None,
    ) -> list[HandPrediction]:
        """Like `predict`, for each of at most `hands` hands, from left to right in the frame.

        Without a hand, the list holds one prediction that says "no_hand" or "error".
        """
        check_hands(hands)
        return numbered(self._predictions(x, hands, min_confidence, ReadOptions(kind, near, size)))

    def stream(
        self, fps: float | None = None, *, kind: Kind | None = None, near: Near | None = None, **options: Any
    ) -> Stream:
        """`watch` for your own loop, with its `options`: pass each frame to the stream's `step`.

        Without `fps`, frames are timed by the clock, as a camera's should be.
        """
        return Stream(self, WatchOptions(**options), fps, ReadOptions(kind, near))

    def watch(
        self,
        frames: Iterable[np.ndarray | Frame],
        *,
        fps: float | None = None,
        kind: Kind | None = None,
        near: Near | None = None,
        hands: int = 1,
        hold: float = DEFAULT_HOLD,
        min_confidence: float = DEFAULT_MIN_CONFIDENCE,
        only: Collection[str | int] | str | None = None,
        zone: Sequence[float] | None = None,
        raised: bool = True,
        rotate: int = 0,
        mirrored: bool = False,
        moves: bool = False,
    ) -> Iterator[HeldGesture]:
        """Each gesture that is held in a stream of frames, once.

        Without `fps`, the frames of a list are 1/30 s apart, and those of a generator are timed by the clock.
        `hold` is in seconds. `only` lists the labels that count. `zone` is (x, y, width, height) in fractions
        of the frame, and must hold the palm's centre. `raised` enters only what is shown to the camera.
        `rotate` turns the frames clockwise, in degrees. `mirrored` says that they are a mirror image.
        `moves` adds swipes, and the steps of slides and dials.
        """
        if fps is None and isinstance(frames, Sequence | np.ndarray):
            fps = _USUAL_FPS
        options = WatchOptions(
            hands=hands,
            hold=hold,
            min_confidence=min_confidence,
            only=only,
            zone=zone,
            raised=raised,
            rotate=rotate,
            mirrored=mirrored,
            moves=moves,
        )
        stream = Stream(self, options, fps, ReadOptions(kind, near))
        return (event for step in stream.steps(frames) for event in step.events)

    def _predictions(
        self,
        x: str | PathLike[str] | np.ndarray | Frame,
        limit: int,
        min_confidence: float,
        options: ReadOptions,
    ) -> list[Prediction]:
        check_min_confidence(min_confidence)
        path = None
        try:
            if isinstance(x, str | PathLike):
                refuse_url(x)
                path = str(Path(x))
                x = read_frame(path, options)
            elif not isinstance(x, Frame):
                x = to_frame(x, options)
        except InputError as error:
            return [Prediction(path=path, status="error", message=str(error))]
        return self.examine(x, min_confidence, limit=limit)[0]
