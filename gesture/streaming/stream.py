"""One camera or video over time: the hand is followed, and each held gesture is announced once."""

import math
import warnings
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from time import monotonic
from typing import Protocol

import numpy as np

from gesture.errors import GestureError, InputError, ModelError
from gesture.hands.hand import Hand, Hands
from gesture.model.classifier import hangs
from gesture.model.model import Model, failure
from gesture.model.prediction import Prediction, accepted_label
from gesture.sources.frame import Frame, Kind, ReadOptions
from gesture.sources.pixels.arrays import AS_FOUND, stream_frames
from gesture.sources.pixels.opening import Opening
from gesture.streaming.events import HeldGesture, Release, event_labels, joint_label
from gesture.streaming.evidence import Reading, Sighting
from gesture.streaming.hold import Hold
from gesture.streaming.options import DEFAULTS, WatchOptions, Zone

_USUAL_FPS = 30.0
_FASTEST_CAMERA = 100  # frames/s
_FRAMES_TO_JUDGE_PACE = 50
_RESTS_AFTER = 0.3  # seconds without a gesture

OUTSIDE_ZONE = "the hand is outside the zone"
NOT_RAISED = "the hand points down: raise it"


@dataclass(frozen=True, eq=False)
class Step:
    """What one more frame brought."""

    predictions: list[Prediction]  # of this frame alone: one a hand, or one that says why there is none
    hands: Hands  # those that count; found even if the model has no classifier for this kind of frame
    ignored: list[Hand]  # outside the zone, or not raised
    readings: list[Reading]  # smoothed over time, from left to right
    event: HeldGesture | None
    released: Release | None  # it comes before this step's event
    held: HeldGesture | None  # the last event, for as long as its gesture is still shown
    frame: Frame  # with its time

    @property
    def prediction(self) -> Prediction:
        """That of the likeliest hand."""
        return self.predictions[0]

    @property
    def label(self) -> str | None:
        """What the hands show together: steadier than the predictions' labels."""
        labels = [reading.label for reading in self.readings if reading.label]
        return joint_label(labels) if labels else None

    @property
    def confidence(self) -> float | None:
        """The smoothed probability of `label`, for the less certain hand."""
        return min((each.probabilities[each.label] for each in self.readings if each.label), default=None)


class Gate(Protocol):
    """Spares the networks a scene that hasn't changed."""

    def skips(self, frame: Frame, hands: Hands) -> bool:
        """Whether `hands`, found in the last frame that was not skipped, also stand for this timed frame."""


class Stream:
    """The state of one connection. `model` and `options` may be replaced between frames."""

    def __init__(self, model: Model, options: WatchOptions = DEFAULTS, gate: Gate | None = None) -> None:
        """Raises InputError if `options.only` names a gesture that the model can't give."""
        if options.only is not None:
            known = event_labels(model.labels, options.hands)
            if unknown := sorted(map(str, set(options.only) - set(known))):
                raise InputError(
                    f"only: the model has no gesture {unknown[0]!r}; it knows {', '.join(model.labels)}"
                )
        self.model, self.options, self._gate = model, options, gate
        self._hold = Hold()
        self._opening = Opening()
        self._time = 0.0
        self._gestures_at = 0.0  # when every hand in view last showed a gesture
        self._hands = Hands()
        self._found_by: tuple[Kind, int] | None = None
        self._named: tuple[Model, Hands, list[Prediction]] | None = None  # for hands that hold still
        self._began: float | None = None

    def step(self, frame: Frame) -> Step:
        """A frame without a time is timed by the clock. A failure is a prediction with the status "error"."""
        self._time = self._time_of(frame)
        frame = replace(frame, time=self._time)
        try:
            found = self._find(frame)
            hands, predictions, ignored = self._choose(frame, found, self._name(frame, found))
        except GestureError as error:
            hands, predictions, ignored = Hands(), [failure(frame, error)], []
        sightings = [
            Sighting(prediction.probabilities, hand.centre, hand.box)
            for hand, prediction in zip(hands, predictions, strict=False)
            if prediction.probabilities
        ]
        hold, before = self._hold, self._hold.held
        event = hold.step(self._time, sightings, self.options)
        released = self._release_of(before)
        return Step(predictions, hands, ignored, hold.readings, event, released, hold.held, frame)

    def steps(
        self, frames: Iterable[np.ndarray | Frame], reading: ReadOptions = AS_FOUND, fps: float | None = None
    ) -> Iterator[Step]:
        """A step for each frame. Raises GestureError at a frame that can't be judged.

        Arrays are `1 / fps` seconds apart. Without `fps`, those of a list or stack are 1/30 s apart,
        and those of a generator are timed by the clock, as a camera's should be.
        """
        if fps is None and isinstance(frames, Sequence | np.ndarray):
            fps = _USUAL_FPS
        if fps is not None and not 0 < fps < math.inf:
            raise InputError(f"fps must be a positive number, got {fps}")
        return map(self._judged, _timed(stream_frames(frames, reading), fps))

    def finish(self) -> tuple[Release | None, HeldGesture | None]:
        """As `Step.released` and `Step.event`, for the end of a recording: no second hand can come now."""
        before = self._hold.held
        event = self._hold.finish(self.options)
        return self._release_of(before), event

    def events(self, steps: Iterable[Step]) -> Iterator[HeldGesture]:
        """Those of this stream's `steps`, and of their end."""
        yield from (step.event for step in steps if step.event)
        if event := self.finish()[1]:
            yield event

    def interrupt(self) -> Release | None:
        """Ends what is held, when the frames end or break off. The stream may go on afterwards."""
        held, self._hold, self._found_by = self._hold.held, Hold(), None
        return Release(self._time, held) if held else None

    def _release_of(self, before: HeldGesture | None) -> Release | None:
        return Release(self._time, before) if before and self._hold.held is not before else None

    def _judged(self, frame: Frame) -> Step:
        step = self.step(frame)
        # A camera's first frames, which show nothing, are of no kind yet.
        if step.prediction.status == "error" and not (
            frame.kind == "colour" and self._opening.shows_nothing(frame.pixels)
        ):
            raise ModelError(step.prediction.message)
        return step

    def _find(self, frame: Frame) -> Hands:
        finder = (frame.kind, self.model.patch_version(frame.kind))
        if finder != self._found_by:  # a hint means nothing to another finder
            self._found_by, self._hands = finder, Hands()
        elif self._gate and self._gate.skips(frame, self._hands):
            return self._hands
        options = self.options
        # A hand that is ignored, or only rests, must not hide one that shows a gesture.
        spare = options.raised or options.zone is not None or self._time - self._gestures_at > _RESTS_AFTER
        self._hands = self.model.find_hands(frame, limit=options.hands + spare, previous=self._hands)
        return self._hands

    def _choose(
        self, frame: Frame, found: Hands, predictions: list[Prediction]
    ) -> tuple[Hands, list[Prediction], list[Hand]]:
        """The hands that count, their predictions, and the hands that are ignored."""
        if not any(prediction.status == "unknown" for prediction in predictions):
            self._gestures_at = self._time
        if not predictions[0].probabilities:
            return found, predictions, []
        named = dict(zip(found, predictions, strict=True))
        objections = {hand: why for hand in found if (why := self._objection(frame, hand, named[hand]))}
        allowed = [hand for hand in found if hand not in objections]
        # The likeliest hand goes first, unless it shows no gesture and a raised one does.
        allowed.sort(key=lambda hand: named[hand].label is None or (hangs(hand) and hand is not found[0]))
        hands = Hands(allowed[: self.options.hands])
        if hands == found:
            return found, predictions, []
        hands.message = None if hands else objections[found[0]]
        return hands, [named[hand] for hand in hands] or self.model.name_hands(frame, hands), list(objections)

    def _objection(self, frame: Frame, hand: Hand, prediction: Prediction) -> str | None:
        (height, width), (x, y), zone = frame.pixels.shape[:2], hand.centre, self.options.zone
        if isinstance(zone, Zone) and not zone.holds(x / width, y / height):
            return OUTSIDE_ZONE
        if self.options.raised and hangs(hand):
            label = accepted_label(prediction.probabilities, 0)
            return None if label in self.model.classifier_for(frame.kind).hanging else NOT_RAISED
        return None

    def _name(self, frame: Frame, hands: Hands) -> list[Prediction]:
        if hands and self._named and self._named[:2] == (self.model, hands):
            return [replace(prediction, path=frame.path, frame=frame.index) for prediction in self._named[2]]
        self._named = (self.model, hands, self.model.name_hands(frame, hands))
        return self._named[2]

    def _time_of(self, frame: Frame) -> float:
        if self._began is None:
            self._began = monotonic()
        return monotonic() - self._began if frame.time is None else frame.time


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
