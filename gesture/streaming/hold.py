"""From the hands of every frame to one event for every held gesture, of one hand or of two together."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gesture.hands.hand import Box
from gesture.streaming.events import HeldGesture, joint_label
from gesture.streaming.evidence import Evidence, Reading, Sighting
from gesture.streaming.options import WatchOptions

# Seconds.
PARTNER_WAIT = 0.8  # where two hands count, that a change in one waits for the other
_LONGEST_WAIT = 1.6  # if the other is in view and on its way
_LONGEST_FRAME = 0.25  # a longer gap may be a stall, and says nothing of what was shown meanwhile
_FORGOTTEN = 1.0  # that one of two hands is unseen, or a gesture that was up when the frames broke off

_Shown = dict[Evidence, str]  # the label of each hand that shows a gesture, from left to right


@dataclass
class _Candidate:
    """A gesture that has been held for long enough, but may still be joined by the other hand."""

    event: HeldGesture
    shown: _Shown
    new: list[Evidence]  # the hands whose part in it has not been entered yet
    waited: float = 0.0


class Hold:
    """One stream's memory of what its hands have been showing."""

    def __init__(self, carried: str | None = None) -> None:
        """`carried` was entered before the frames broke off. While it stays up, it is not entered again."""
        self.held: HeldGesture | None = None  # the last event, until its gesture ends
        self._carried, self._carried_unseen = carried, 0.0
        self._hands: list[Evidence] = []
        self._entered: _Shown = {}  # what the last event was of
        self._candidate: _Candidate | None = None
        self._time: float | None = None

    @property
    def still_up(self) -> str | None:
        """The label of the last entry while its gesture is up, even if that was before a break."""
        return self.held.label if self.held else self._carried

    @property
    def entered(self) -> dict[int, str]:
        """The label that each track has entered and not yet released."""
        return {hand.last.track: hand.entered for hand in self._hands if hand.entered}

    @property
    def readings(self) -> list[Reading]:
        """Of the hands in view, from left to right, or else of the one that was seen last."""
        shown = [hand for hand in self._hands if not hand.unseen_for or hand.reading.label]
        return [hand.reading for hand in shown or sorted(self._hands, key=lambda hand: hand.unseen_for)[:1]]

    def step(self, time: float, sightings: Sequence[Sighting], options: WatchOptions) -> HeldGesture | None:
        elapsed = 0.0 if self._time is None else min(max(time - self._time, 0.0), _LONGEST_FRAME)
        self._time = time
        matched = self._seat(sightings, options.hands)
        for hand, sighting in matched.items():
            hand.add(sighting, elapsed, options.min_confidence, options.hold)
        self._hands = sorted(matched, key=lambda hand: hand.last.box[0] + hand.last.box[2] / 2)
        if not all(hand.entered and hand in matched for hand in self._entered):
            self.held = self._carried = None
        elif self._carried and not self._entered:
            labels = [reading.label for reading in self.readings if reading.label]
            is_up = labels and joint_label(labels) == self._carried
            self._carried_unseen = 0.0 if is_up else self._carried_unseen + elapsed
            self._carried = self._carried if self._carried_unseen < _FORGOTTEN else None
        due = self._due(time, elapsed, options)
        return self._enter(due, time, options) if due else None

    def finish(self, options: WatchOptions) -> HeldGesture | None:
        """The gesture that was waiting for the other hand, which can't come once the frames have ended."""
        due = self._candidate
        return self._enter(due, self._time or 0.0, options) if due and due.new else None

    def _enter(self, due: _Candidate, time: float, options: WatchOptions) -> HeldGesture | None:
        for hand, label in due.shown.items():
            hand.entered = label
        if self._entered or due.event.label != self._carried:
            self._carried = None
        self._entered, self._candidate = due.shown, None
        wanted = options.only is None or due.event.label in options.only
        self.held = replace(due.event, time=time) if wanted and not self._carried else None
        return self.held

    def _seat(self, sightings: Sequence[Sighting], most: int) -> dict[Evidence, Sighting | None]:
        """Each track keeps its evidence. A new one takes a free place, or else that of a lost hand."""
        known = [hand for hand in self._hands if most == 1 or hand.unseen_for < _FORGOTTEN][:most]
        by_track = {seen.track: seen for seen in sightings}
        seated = {hand: by_track.pop(hand.last.track, None) for hand in known}
        for seen in by_track.values():
            gone = [hand for hand in seated if seated[hand] is None]
            seated[Evidence(seen) if len(seated) < most else max(gone, key=lambda hand: hand.unseen_for)] = (
                seen
            )
        return seated

    def _due(self, time: float, elapsed: float, options: WatchOptions) -> _Candidate | None:
        shown = {hand: label for hand in self._hands if (label := self._label(hand, options.hold))}
        new = [hand for hand, label in shown.items() if label != hand.entered]
        waiting = self._candidate
        if waiting and waiting.shown != shown:
            self._candidate = None
            # Its own hand has gone on to something else, and no partner came: it was meant alone.
            if all(hand in waiting.new for hand, _ in waiting.shown.items() ^ shown.items()):
                return waiting
        if not shown or (not new and shown == self._entered):
            return None
        if not self._candidate:
            if not all(hand.holds(options.hold) for hand in new):
                return None
            self._candidate = _Candidate(_event(time, shown, options.hands), shown, new, -elapsed)
        self._candidate.waited += elapsed
        if len(new) == options.hands:
            return self._candidate
        coming = any(hand.unsettled for hand in self._hands if hand not in new)
        waited = self._candidate.waited >= (_LONGEST_WAIT if coming else PARTNER_WAIT)
        # What is left when one of two hands is lowered counts only if it outlasts the wait.
        return self._candidate if waited and (new or all(hand.holds(0) for hand in shown)) else None

    def _label(self, hand: Evidence, hold: float) -> str | None:
        """A hand that wavers, or is lost for a moment, stands for what it held last."""
        waiting = self._candidate.shown.get(hand) if self._candidate else None
        if waiting and hand.still_shows(waiting) and not hand.holds(hold):
            return waiting
        return hand.reading.label if hand.holds(hold) else hand.entered or hand.reading.label


def _event(time: float, shown: _Shown, most_hands: int) -> HeldGesture:
    labels = tuple(shown.values())
    return HeldGesture(
        time,
        joint_label(labels),
        min(hand.reading.probabilities.get(label, 0.0) for hand, label in shown.items()),
        box=_around([hand.last.box for hand in shown]),
        hands=labels if most_hands > 1 else None,
    )


def _around(boxes: Sequence[Box]) -> Box:
    left, top = (min(box[axis] for box in boxes) for axis in (0, 1))
    right, bottom = (max(box[axis] + box[axis + 2] for box in boxes) for axis in (0, 1))
    return left, top, right - left, bottom - top
