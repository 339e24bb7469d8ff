"""One camera or video over time: its hands are tracked and named, and each held gesture is announced once."""

import math
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from time import monotonic

import numpy as np

from gesture.errors import GestureError, InputError, ModelError
from gesture.hands.hand import Hand
from gesture.model.classifier import hangs
from gesture.model.model import Model, failure
from gesture.model.prediction import Prediction, accepted_label
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.pixels.arrays import AS_FOUND, StreamReader
from gesture.sources.pixels.opening import Opening
from gesture.streaming.events import HeldGesture, Release, event_labels, joint_label
from gesture.streaming.evidence import Reading, Sighting
from gesture.streaming.hold import Hold
from gesture.streaming.options import DEFAULTS, WatchOptions, Zone
from gesture.tracking.search import Detections
from gesture.tracking.tracker import Track, Tracker

_FASTEST_CAMERA = 100  # frames/s
_FRAMES_TO_JUDGE_PACE = 50
_RESTING_SECONDS = 0.3  # A hand that has shown no gesture for this long may be hiding one that does.

OUTSIDE_ZONE = "the hand is outside the zone"
NOT_RAISED = "the hand points down: raise it"


@dataclass(frozen=True, eq=False)
class Step:
    """What one more frame brought. The first three fields are public."""

    time: float  # seconds since the stream began
    predictions: list[Prediction]  # one for each hand from left to right, or one that says why there is none
    events: list[HeldGesture]
    released: Release | None = None  # It comes before this step's events.
    held: HeldGesture | None = None  # the last event, for as long as its gesture is still shown
    readings: list[Reading] = field(default_factory=list)  # smoothed over time, from left to right
    hands: list[Hand] = field(default_factory=list)  # They are found even if the model can't name them.
    ignored: list[Hand] = field(default_factory=list)  # outside the zone, or not raised

    @property
    def label(self) -> str | None:
        """What the hands show together. It is steadier than the predictions' labels."""
        labels = [reading.label for reading in self.readings if reading.label]
        return joint_label(labels) if labels else None

    @property
    def confidence(self) -> float | None:
        """The smoothed probability of `label`, for the less certain hand."""
        return min((each.probabilities[each.label] for each in self.readings if each.label), default=None)


class Stream:
    """The state of one camera or video. `model` and `options` may be replaced between frames."""

    def __init__(
        self,
        model: Model,
        options: WatchOptions = DEFAULTS,
        fps: float | None = None,
        reading: ReadOptions = AS_FOUND,
    ) -> None:
        """Frames without a time of their own are `1 / fps` seconds apart, or else timed by the clock."""
        if fps is not None and not 0 < fps < math.inf:
            raise InputError(f"fps must be a positive number, got {fps}")
        if options.only is not None:
            known = event_labels(model.labels, options.hands)
            options = options.naming(known)
            if unknown := sorted(map(str, set(options.only or ()) - set(known))):
                raise InputError(
                    f"only: the model has no gesture {unknown[0]!r}; it knows {', '.join(model.labels)}"
                )
        self.model, self.options, self._fps = model, options, fps
        self._reader, self._tracker, self._hold = StreamReader(reading), Tracker(), Hold()
        self._time = self._began = 0.0
        self._frames = 0
        self._gestures_at = 0.0  # when every hand in view last showed a gesture
        self._named: dict[Hand, Prediction] = {}  # It spares the SVM a hand that holds still.
        self._named_with = (model, options)

    def step(self, frame: np.ndarray | Frame) -> Step:
        """Takes the next 2-D depth array or BGR image, and raises InputError if it is neither.

        A frame that the model can't judge gives a prediction with the status "error".
        """
        frame = self._timed(self._reader.read(frame))
        try:
            tracks, predictions, ignored = self._examine(frame)
        except GestureError as error:
            self._tracker.reset()  # The next frame has to meet the failure too, and not idle past it.
            tracks, predictions, ignored = [], [failure(frame, error)], []
        sightings = [
            Sighting(track.id, prediction.probabilities, track.hand.box, track.path.speed)
            for track, prediction in zip(tracks, predictions, strict=False)
            if prediction.probabilities
        ]
        before = self._hold.held
        step = self._step_after(before, self._hold.step(self._time, sightings, self.options), predictions)
        return replace(step, hands=[track.hand for track in tracks], ignored=ignored)

    def finish(self) -> Step:
        """The step after a recording's last frame. It enters a gesture that was waiting for a second hand."""
        before = self._hold.held
        return self._step_after(before, self._hold.finish(self.options), [Prediction(status="no_hand")])

    def steps(self, frames: Iterable[np.ndarray | Frame]) -> Iterator[Step]:
        """A step for each frame, and `finish` after the last. Raises ModelError where one can't be judged."""
        opening = Opening()
        for frame in map(self._reader.read, frames):
            step = self.step(frame)
            # A camera's first frames, which show nothing, are of no kind yet.
            if step.predictions[0].status == "error" and not (
                frame.kind == "colour" and opening.shows_nothing(frame.pixels)
            ):
                raise ModelError(step.predictions[0].message)
            yield step
        yield self.finish()

    @property
    def still_up(self) -> str | None:
        """The label of the last entry while its gesture is up, for a stream that takes over from this one."""
        return self._hold.still_up

    def interrupt(self, still_up: str | None = None) -> Release | None:
        """Ends what is held, when the frames end or break off. The stream may go on afterwards.

        A gesture that is then still up is not entered again. `still_up` names one from an earlier stream.
        """
        held, self._hold = self._hold.held, Hold(still_up or self.still_up)
        return Release(self._time, held) if held else None

    def _step_after(
        self, before: HeldGesture | None, event: HeldGesture | None, predictions: list[Prediction]
    ) -> Step:
        held = self._hold.held
        released = Release(self._time, before) if before and held is not before else None
        return Step(self._time, predictions, [event] if event else [], released, held, self._hold.readings)

    def _examine(self, frame: Frame) -> tuple[list[Track], list[Prediction], list[Hand]]:
        """The tracks that count, from left to right, their predictions, and the hands that are ignored."""
        model, options = self.model, self.options
        # A hand that is ignored, or only rests, must not hide one that shows a gesture.
        spare = (
            options.raised or options.zone is not None or self._time - self._gestures_at > _RESTING_SECONDS
        )
        version, doubtful = model.patch_version(frame.kind), model.takes_doubtful(frame.kind)
        zone = options.zone if isinstance(options.zone, Zone) else None
        tracks = self._tracker.update(frame, version, options.hands + spare, doubtful, zone)
        known = self._named if self._named_with == (model, options) else {}
        named = {track: self._name(frame, track, known.get(track.hand)) for track in tracks}
        self._named, self._named_with = {track.hand: named[track] for track in tracks}, (model, options)
        if all(prediction.status != "unknown" for prediction in named.values()):
            self._gestures_at = self._time
        objections = {
            track: why for track in tracks if (why := self._objection(frame, track.hand, named[track]))
        }
        for track in tracks:
            track.is_resting = track in objections or named[track].label is None
        allowed = [track for track in tracks if track not in objections]
        # The most prominent hand goes first, unless it shows no gesture and a raised one does.
        allowed.sort(
            key=lambda track: named[track].label is None or (hangs(track.hand) and track is not tracks[0])
        )
        chosen = sorted(allowed[: options.hands], key=lambda track: track.hand.centre[0])
        advice = next(iter(objections.values()), self._tracker.advice)
        predictions = [named[track] for track in chosen] or model.name_hands(frame, Detections([], advice))
        return chosen, predictions, [track.hand for track in objections]

    def _name(self, frame: Frame, track: Track, prediction: Prediction | None) -> Prediction:
        if prediction is None:
            prediction = self.model.name_hands(frame, Detections([track.hand]), self.options.min_confidence)[
                0
            ]
        return replace(prediction, path=frame.path, frame=frame.index, track=track.id)

    def _objection(self, frame: Frame, hand: Hand, prediction: Prediction) -> str | None:
        (height, width), (x, y), zone = frame.pixels.shape[:2], hand.centre, self.options.zone
        if isinstance(zone, Zone) and not zone.holds(x / width, y / height):
            return OUTSIDE_ZONE
        if self.options.raised and hangs(hand) and prediction.probabilities:
            label = accepted_label(prediction.probabilities, 0)
            taught = label and self.model.classifier_for(frame.kind).taught_pose(label, hand)
            return None if taught else NOT_RAISED
        return None

    def _timed(self, frame: Frame) -> Frame:
        count, self._frames = self._frames, self._frames + 1
        if frame.time is not None:
            self._time = frame.time
            return frame
        self._began = self._began if count else monotonic()
        self._time = count / self._fps if self._fps else monotonic() - self._began
        if not self._fps and count == _FRAMES_TO_JUDGE_PACE and count > self._time * _FASTEST_CAMERA:
            warnings.warn(
                "frames arrive faster than from a usual camera, and are timed by the clock; "
                "if they come from a recording, pass its rate as fps=",
                stacklevel=3,
            )
        return replace(frame, time=self._time)
