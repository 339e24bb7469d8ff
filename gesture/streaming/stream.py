"""One camera or video over time: its hands are tracked and named, and each held gesture is announced once."""

import math
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from time import monotonic

import numpy as np

from gesture.errors import GestureError, InputError, ModelError
from gesture.hands.hand import Hand
from gesture.model.model import Model, failure
from gesture.model.prediction import Prediction
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.pixels.arrays import AS_FOUND, StreamReader
from gesture.sources.pixels.opening import Opening
from gesture.streaming.attention import OUTSIDE_ZONE, Attention, Seen
from gesture.streaming.events import HeldGesture, Release, event_labels, joint_label
from gesture.streaming.evidence import SETTLED, Reading, Sighting
from gesture.streaming.hold import Hold
from gesture.streaming.intent import RISE
from gesture.streaming.moves import OPEN_HANDS, Mover, Moves
from gesture.streaming.options import DEFAULTS, WatchOptions
from gesture.streaming.swipe import FAST
from gesture.tracking.search import Detections

_FASTEST_CAMERA = 100  # frames/s
_FRAMES_TO_JUDGE_PACE = 50
_HINT_SECONDS = 0.3  # A gesture gets a hint once it has been ignored for this long, and keeps it as long.


def turned(frame: Frame, degrees: int) -> Frame:
    """The frame after a turn clockwise by a multiple of 90°."""
    if not degrees:
        return frame
    return replace(frame, pixels=np.ascontiguousarray(np.rot90(frame.pixels, -degrees // 90)))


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
    ignored: list[Hand] = field(default_factory=list)  # outside the zone, or not shown
    hint: str | None = None  # what to change, while the only steady gesture is ignored
    ignored_for: float = 0.0  # seconds
    trails: list[list[tuple[float, float]]] = field(default_factory=list)  # each of `hands`' recent centres
    rotate: int = 0  # All places are in the frame as `turned` by this.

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
            known = event_labels(model.labels, options.hands, options.moves)
            options = options.naming(known)
            if unknown := sorted(map(str, set(options.only or ()) - set(known))):
                raise InputError(
                    f"only: the model has no gesture {unknown[0]!r}; it knows {', '.join(model.labels)}"
                )
        self.model, self.options, self._fps = model, options, fps
        self._reader, self._attention = StreamReader(reading), Attention()
        self._hold, self._moves = Hold(), Moves()
        self._time = self._began = 0.0
        self._frames = 0
        self._hint: str | None = None
        self._ignored_since = self._ignored_at = -math.inf

    def step(self, frame: np.ndarray | Frame) -> Step:
        """Takes the next 2-D depth array or BGR image, and raises InputError if it is neither.

        A frame that the model can't judge gives a prediction with the status "error".
        """
        options = self.options
        frame = turned(self._timed(self._reader.read(frame)), options.rotate)
        try:
            hands = self._attention.look(frame, self.model, options, self._hold.entered)
            chosen = [seen for seen in hands if seen.objection != OUTSIDE_ZONE][: options.hands]
            chosen.sort(key=lambda seen: seen.track.hand.centre[0])
            advice = Detections([], hands[0].objection if hands else self._attention.tracker.advice)
            predictions = [seen.prediction for seen in chosen] or self.model.name_hands(frame, advice)
        except GestureError as error:
            self._attention = Attention()  # The next frame has to meet the failure too, and not idle past it.
            hands, chosen, predictions = [], [], [failure(frame, error)]
        counted = [seen for seen in chosen if not seen.objection]
        moves, before = self._move(hands) if options.moves else [], self._hold.held
        event = self._hold.step(self._time, self._sightings(counted), options)
        self._note_ignored(hands)
        return replace(
            self._step_after(before, event, predictions, moves),
            hands=[seen.track.hand for seen in counted],
            ignored=[seen.track.hand for seen in hands if seen.objection],
            hint=self._hint if self._ignored_at - self._ignored_since >= _HINT_SECONDS else None,
            ignored_for=self._ignored_at - self._ignored_since if self._hint else 0.0,
            trails=[[point.centre for point in seen.track.path.points] for seen in counted],
            rotate=options.rotate,
        )

    def finish(self) -> Step:
        """The step after a recording's last frame.

        It enters a gesture that was waiting for a second hand, and a swipe that had not come to rest.
        """
        before, swipes = self._hold.held, self._moves.finish(self._time, self.options.mirrored)
        return self._step_after(
            before, self._hold.finish(self.options), [Prediction(status="no_hand")], swipes
        )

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
        self._moves = Moves()
        return Release(self._time, held) if held else None

    def _step_after(
        self,
        before: HeldGesture | None,
        event: HeldGesture | None,
        predictions: list[Prediction],
        moves: list[HeldGesture],
    ) -> Step:
        held, only = self._hold.held, self.options.only
        released = Release(self._time, before) if before and held is not before else None
        events = [move for move in moves if only is None or move.label in only] + ([event] if event else [])
        return Step(self._time, predictions, events, released, held, self._hold.readings)

    def _sightings(self, counted: list[Seen]) -> list[Sighting]:
        sightings = []
        for seen in counted:
            track, label = seen.track, seen.prediction.label
            is_used = self._moves.has_used(track.id, label) and label != self._hold.entered.get(track.id)
            if seen.prediction.probabilities and not is_used:
                is_open = self.options.moves and label in OPEN_HANDS
                may_swipe = is_open and track.path.speed > FAST and not track.path.speed_spans_gap
                blurred = track.path.rose_unseen >= RISE and not is_open
                sighting = Sighting(track.id, seen.prediction.probabilities, track.hand.box, track.path.speed)
                sightings.append(replace(sighting, may_swipe=may_swipe, came_up_blurred=blurred))
        return sightings

    def _move(self, hands: list[Seen]) -> list[HeldGesture]:
        # Two hands that enter one gesture together make no slide.
        entered = self._hold.entered if len(self._hold.entered) == 1 else {}
        movers = [
            Mover(
                seen.track.id,
                seen.track.path,
                seen.track.hand,
                seen.track.pose,
                seen.prediction.label,
                seen.prediction.confidence or 0.0,
                shown=not seen.objection,
                entered=entered.get(seen.track.id),
            )
            for seen in hands
            if seen.objection != OUTSIDE_ZONE
        ]
        return self._moves.step(self._time, movers, self.options.mirrored)

    def _note_ignored(self, hands: list[Seen]) -> None:
        steady = [seen for seen in hands if seen.prediction.label and seen.track.path.speed <= SETTLED]
        if steady and steady[0].objection:
            self._ignored_since = self._ignored_since if self._hint else self._time
            self._hint, self._ignored_at = steady[0].objection, self._time
        elif steady or self._time - self._ignored_at > _HINT_SECONDS:
            self._hint = None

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
