"""One hand over time: which gesture it favours, and for how long it has as good as held it.

Each frame adds its duration to the evidence for the gesture that it shows, and takes as much from every
other. A frame that the classifier doubts adds less. A hand in motion can gather only a part of what an entry
needs, so a digit that is formed on the way up counts soon after it arrives, and one that sweeps by never
does. A hand that rests in a shape close to a gesture runs up a debt, which a few misread frames can't pay.
All of it goes by time, so the frame rate doesn't matter.
"""

import math
from dataclasses import dataclass

from gesture.hands.hand import Box
from gesture.model.prediction import accepted_label

# Seconds.
SMOOTHING = 0.12  # in which an old frame's weight falls to 1/e
RELEASE = 0.25  # that a gesture has to be gone before it can count again
_IN_MOTION = 0.25  # the most evidence that a moving hand keeps
_IN_BLUR = 0.15  # the evidence that a hand brings from a way up on which it was a blur
_MOST_DEBT = 1.0
_ROUNDING = 1e-6

SETTLED = 1.1  # hand lengths a second
_DRAIN = 3.0  # how much faster than it came that evidence goes, once the hand moves on

# Probabilities.
_CERTAIN = 0.95  # no resting hand is misread as surely, so this cancels a debt
_SURE = 0.85  # from here on, a frame counts in full
_EVEN = 0.5
_CLOSE = 0.05  # a shape that gets less is plainly another
_GONE_BELOW = 0.2  # well below what it takes to lead, so that wavering is no release

_LEAST_WEIGHT = 0.3  # of a frame at even odds


@dataclass(frozen=True)
class Sighting:
    """One hand in one frame."""

    track: int
    probabilities: dict[str, float]
    box: Box
    speed: float  # in hand lengths a second
    may_swipe: bool = False  # Then it keeps no evidence from its way up, since a swipe begins with a pause.
    came_up_blurred: bool = False  # A gesture that is there when the blur ends was formed on the way.


@dataclass(frozen=True)
class Reading:
    """What one hand has been showing of late."""

    probabilities: dict[str, float]  # smoothed; they fade to 0 while the hand is not seen
    label: str | None  # the gesture that they favour


class Evidence:
    def __init__(self, first: Sighting) -> None:
        self.last = first
        self.reading = Reading({}, None)
        self.entered: str | None = None  # until it is released
        self.unseen_for = 0.0
        self._moving = False
        self._seconds: dict[str, float] = {}
        self._shown: str | None = None  # by the last frame
        self._gone_for: float | None = None

    def add(self, sighting: Sighting | None, elapsed: float, min_confidence: float, hold: float) -> None:
        if sighting:
            self.last, self._moving = sighting, sighting.speed > SETTLED
        self.unseen_for = 0.0 if sighting else self.unseen_for + elapsed
        newest = sighting.probabilities if sighting else {}
        self._smooth(newest, elapsed, min_confidence)
        self._weigh(newest, elapsed, min_confidence, hold)
        self._release(elapsed)

    def holds(self, hold: float) -> bool:
        """Whether it shows its reading's label now, at rest, with `hold` seconds of evidence."""
        label = self.reading.label
        steady = label == self._shown and not self._moving
        return label is not None and steady and self._seconds[label] >= hold - _ROUNDING

    @property
    def unsettled(self) -> bool:
        """Whether it is on its way to another place or gesture."""
        return not self.unseen_for and (self._moving or self._shown not in (None, self.entered))

    def still_shows(self, label: str) -> bool:
        return self.reading.probabilities.get(label, 0.0) >= _GONE_BELOW

    def _smooth(self, newest: dict[str, float], elapsed: float, min_confidence: float) -> None:
        kept, before = math.exp(-elapsed / SMOOTHING), self.reading.probabilities
        probabilities = {
            label: kept * before.get(label, 0.0) + (1 - kept) * newest.get(label, 0.0)
            for label in newest or before
        }
        least = min_confidence if newest else max(min_confidence, _GONE_BELOW)
        self.reading = Reading(probabilities, accepted_label(probabilities, least - _ROUNDING))

    def _weigh(self, newest: dict[str, float], elapsed: float, min_confidence: float, hold: float) -> None:
        shown = accepted_label(newest, min_confidence)
        # A gesture began, on average, halfway between its first frame and the one before.
        duration = elapsed if shown == self._shown else elapsed / 2
        duration += _IN_BLUR * self.last.came_up_blurred
        before, self._seconds, self._shown = self._seconds, {}, shown
        for label in newest or before:
            seconds, probability = min(before.get(label, 0.0), hold), newest.get(label, 0.0)
            if self._moving or probability >= _CERTAIN:
                seconds = max(seconds, 0.0)
            if label == shown and self._moving:
                most = 0.0 if self.last.may_swipe else _IN_MOTION
                seconds = max(
                    min(seconds + duration * _weight(probability), most), seconds - _DRAIN * elapsed
                )
            elif label == shown:
                seconds += duration * _weight(probability)
            elif probability >= _CLOSE:
                seconds = max(seconds - elapsed * (1 - probability / max(newest.values())), -_MOST_DEBT)
            else:
                seconds = math.copysign(max(abs(seconds) - elapsed, 0.0), seconds)
            self._seconds[label] = seconds

    def _release(self, elapsed: float) -> None:
        if self.entered is None or self.still_shows(self.entered):
            self._gone_for = None
            return
        self._gone_for = 0.0 if self._gone_for is None else self._gone_for + elapsed
        if self._gone_for >= RELEASE - _ROUNDING:
            self.entered = self._gone_for = None


def _weight(probability: float) -> float:
    sureness = min(max((probability - _EVEN) / (_SURE - _EVEN), 0.0), 1.0)
    return _LEAST_WEIGHT + (1 - _LEAST_WEIGHT) * sureness
