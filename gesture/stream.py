"""One camera or video over time: the hand is followed, and each held gesture is announced once."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from gesture.errors import GestureError
from gesture.frame import Frame
from gesture.hands import find_hand
from gesture.hands.hand import Hand
from gesture.prediction import Prediction
from gesture.stream_hold import HeldGesture as HeldGesture
from gesture.stream_hold import Hold

if TYPE_CHECKING:
    from gesture.hands.colour.search import Tracker
    from gesture.recognizer import Recognizer


@dataclass(frozen=True, eq=False)
class Step:
    """What one more frame brought."""

    prediction: Prediction  # of this frame alone
    hand: Hand | None  # found even if the model has no head for this kind of frame
    probabilities: dict[str, float]  # smoothed over time; they fade to 0 while there is no hand
    label: str | None  # the gesture that they favour: steadier than the prediction's
    event: HeldGesture | None


class Stream:
    """The state of one connection. `recognizer` may be replaced between frames."""

    def __init__(self, recognizer: "Recognizer") -> None:
        self.recognizer = recognizer
        self._hold = Hold()
        self._tracker: Tracker | None = None
        self._began: float | None = None

    def step(self, frame: Frame) -> Step:
        """A frame without a time is timed by the clock. A failure is a prediction with the status "error"."""
        now = self._time_of(frame)
        try:
            hand = self._find(frame, now)
            prediction = self.recognizer.name_hand(frame, hand)
        except GestureError as error:
            hand = None
            prediction = Prediction(path=frame.path, frame=frame.index, status="error", message=str(error))
        event = self._hold.step(now, prediction)
        return Step(prediction, hand, self._hold.probabilities, self._hold.leader, event)

    def _time_of(self, frame: Frame) -> float:
        if self._began is None:
            self._began = time.monotonic()
        return time.monotonic() - self._began if frame.time is None else frame.time

    def _find(self, frame: Frame, now: float) -> Hand | None:
        if frame.kind != "colour":
            return find_hand(frame)
        # A depth user never loads the networks' runtime.
        from gesture.hands.colour.search import Tracker
        from gesture.hands.colour.shape import to_hand

        self._tracker = self._tracker or Tracker()
        landmarks = self._tracker.follow(frame.pixels, now)
        return to_hand(frame.pixels, landmarks) if landmarks else None


def watch(recognizer: "Recognizer", frames: Iterable[Frame]) -> Iterator[HeldGesture]:
    """Each held gesture as it happens. Raises GestureError at a frame that can't be judged."""
    stream = Stream(recognizer)
    for frame in frames:
        recognizer.head_for(frame.kind)
        step = stream.step(frame)
        if step.prediction.status == "error":
            raise GestureError(step.prediction.message)
        if step.event:
            yield step.event
