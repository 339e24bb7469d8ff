"""One camera or video over time: the hand is followed, and each held gesture is announced once."""

import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from time import monotonic
from typing import TYPE_CHECKING

import numpy as np

from gesture.errors import GestureError, InputError, ModelError
from gesture.hands import find_hand
from gesture.hands.hand import Hand
from gesture.model.prediction import Prediction
from gesture.sources.arrays import AS_FOUND, stream_frames
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.kinds import is_blank
from gesture.streaming.hold import HeldGesture as HeldGesture
from gesture.streaming.hold import Hold

if TYPE_CHECKING:
    from gesture.hands.colour.tracker import Tracker
    from gesture.recognizer import Recognizer

_USUAL_FPS = 30.0
_FASTEST_CAMERA = 100  # frames/s
_FRAMES_TO_JUDGE_PACE = 50


@dataclass(frozen=True, eq=False)
class Step:
    """What one more frame brought."""

    prediction: Prediction  # of this frame alone
    hand: Hand | None  # found even if the model has no classifier for this kind of frame
    probabilities: dict[str, float]  # smoothed over time; they fade to 0 while there is no hand
    label: str | None  # the gesture that they favour: steadier than the prediction's
    event: HeldGesture | None


class Stream:
    """The state of one connection. `recognizer` may be replaced between frames."""

    def __init__(self, recognizer: "Recognizer") -> None:
        self.recognizer = recognizer
        self._hold = Hold()
        self._tracker: Tracker | None = None
        self._named: tuple[Recognizer, Hand | None, Prediction] | None = None  # for a hand that holds still
        self._began: float | None = None

    def step(self, frame: Frame) -> Step:
        """A frame without a time is timed by the clock. A failure is a prediction with the status "error"."""
        now = self._time_of(frame)
        try:
            hand = self._find(frame, now)
            prediction = self._name(frame, hand)
        except GestureError as error:
            hand = None
            prediction = Prediction(path=frame.path, frame=frame.index, status="error", message=str(error))
        event = self._hold.step(now, prediction)
        return Step(prediction, hand, self._hold.probabilities, self._hold.leader, event)

    def _name(self, frame: Frame, hand: Hand | None) -> Prediction:
        if hand and self._named and self._named[:2] == (self.recognizer, hand):
            return replace(self._named[2], path=frame.path, frame=frame.index)
        self._named = (self.recognizer, hand, self.recognizer.name_hand(frame, hand))
        return self._named[2]

    def _time_of(self, frame: Frame) -> float:
        if self._began is None:
            self._began = monotonic()
        return monotonic() - self._began if frame.time is None else frame.time

    def _find(self, frame: Frame, now: float) -> Hand | None:
        if frame.kind != "colour":
            return find_hand(frame)
        # A depth user never loads the networks' runtime.
        from gesture.hands.colour.tracker import Tracker

        self._tracker = self._tracker or Tracker()
        return self._tracker.follow(frame.pixels, now)


def watch(
    recognizer: "Recognizer",
    frames: Iterable[np.ndarray | Frame],
    options: ReadOptions = AS_FOUND,
    fps: float | None = None,
) -> Iterator[HeldGesture]:
    """Each held gesture as it happens. Raises GestureError at a frame that can't be judged.

    Arrays are `1 / fps` seconds apart. Without `fps`, those of a list or stack are 1/30 s apart,
    and those of a generator are timed by the clock, as a camera's should be.
    """
    if fps is None and isinstance(frames, Sequence | np.ndarray):
        fps = _USUAL_FPS
    if fps is not None and not 0 < fps < math.inf:
        raise InputError(f"fps must be a positive number, got {fps}")
    return _held_gestures(recognizer, _timed(stream_frames(frames, options), fps))


def _held_gestures(recognizer: "Recognizer", frames: Iterable[Frame]) -> Iterator[HeldGesture]:
    stream = Stream(recognizer)
    for frame in frames:
        step = stream.step(frame)
        # A camera's first, black frames are of no kind yet.
        if step.prediction.status == "error" and not (frame.kind == "colour" and is_blank(frame.pixels)):
            raise ModelError(step.prediction.message)
        if step.event:
            yield step.event


def _timed(frames: Iterable[Frame], fps: float | None) -> Iterator[Frame]:
    began = 0.0
    for count, frame in enumerate(frames):
        began = began if count else monotonic()
        if frame.time is None:
            seconds = count / fps if fps else monotonic() - began
            if not fps and count == _FRAMES_TO_JUDGE_PACE and count > seconds * _FASTEST_CAMERA:
                warnings.warn(
                    "frames arrive faster than from a usual camera, and are timed by the clock; "
                    "if they come from a recording, pass its rate as fps=",
                    stacklevel=3,
                )
            frame = replace(frame, time=seconds)
        yield frame
