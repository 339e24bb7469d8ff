"""From the paths of a stream's hands to swipes, and to the steps of slides and dials."""

import math
from collections import Counter, deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from gesture.hands.finder import Certainty, Pose
from gesture.hands.hand import Hand
from gesture.streaming.dial import Dial
from gesture.streaming.events import HeldGesture
from gesture.streaming.slide import Slide
from gesture.streaming.swipe import Glimpse, Swipes
from gesture.tracking.path import Path

OPEN_HANDS = frozenset({"4", "5", "stop"})  # what a swiping hand is read as

# In a picture that is no mirror image, the person's left is on the right.
_SLIDES = {(0, -1): "up", (0, 1): "down", (1, 0): "left", (-1, 0): "right"}
_TURNS = {1: "anticlockwise", -1: "clockwise"}
_SWIPES = {1: "swipe_left", -1: "swipe_right"}

_SHOWN_SHARE = 1 / 3  # of a circle; a circling hand leans far on its way round
# Seconds.
_KEPT = 2.0
_LOWERED = 0.5


@dataclass(frozen=True)
class Mover:
    """One hand in one frame."""

    track: int
    path: Path
    hand: Hand
    pose: Pose
    label: str | None  # what this frame shows
    confidence: float
    shown: bool
    entered: str | None  # the gesture that it still holds


class Moves:
    """One stream's memory of how its hands have moved."""

    def __init__(self) -> None:
        self._hands: dict[int, _Moving] = {}

    def step(self, time: float, movers: Sequence[Mover], mirrored: bool) -> list[HeldGesture]:
        """A swipe may end while its hand is lost, so every frame needs a step."""
        self._hands = {track: hand for track, hand in self._hands.items() if time - hand.seen_at <= _KEPT}
        seen = {mover.track: mover for mover in movers}
        for track in seen:
            self._hands.setdefault(track, _Moving())
        side = -1 if mirrored else 1
        return [
            event for track, hand in self._hands.items() for event in hand.step(time, seen.get(track), side)
        ]

    def finish(self, time: float, mirrored: bool) -> list[HeldGesture]:
        """A swipe that was under way when the frames ended."""
        return [replace(swipe, time=time) for swipe in self.step(time + _LOWERED, [], mirrored)]

    def has_used(self, track: int, label: str | None) -> bool:
        """Whether the hand only still has the shape in which it swiped or circled."""
        return track in self._hands and label in self._hands[track].used


class _Moving:
    def __init__(self) -> None:
        self.used: frozenset[str | None] = frozenset()
        self._used_at = -math.inf
        self._history: deque[tuple[float, Mover]] = deque()
        self._swipes, self._slide, self._dial = Swipes(), Slide(), Dial()

    @property
    def seen_at(self) -> float:
        return self._history[-1][0]

    def step(self, time: float, mover: Mover | None, side: int) -> list[HeldGesture]:
        if mover:
            self._history.append((time, mover))
            while time - self._history[0][0] > _KEPT:
                self._history.popleft()
        if mover and mover.shown and mover.label in self.used:
            self._used_at = time
        elif time - self._used_at > _LOWERED:
            self.used = frozenset()
        events = (mover and self._turns(time, mover, side)) or self._swipe(time, side)
        if events:
            self.used, self._used_at = OPEN_HANDS | {events[0].label, self._history[-1][1].label}, time
        return events or (self._slides(time, mover, side) if mover else [])

    def _swipe(self, time: float, side: int) -> list[HeldGesture]:
        last = self._history[-1][1]
        # A blurred hand is misread, so only sure readings say how it is held.
        glimpses = [
            Glimpse(at, mover.hand, mover.pose)
            for at, mover in self._history
            if mover.pose.certainty is Certainty.SURE
        ]
        direction = self._swipes.step(time, list(last.path.points), glimpses)
        if not direction or self._dial.is_turning:
            return []
        return [HeldGesture(time, _SWIPES[direction * side], 1.0, box=last.hand.box)]

    def _turns(self, time: float, mover: Mover, side: int) -> list[HeldGesture]:
        steps = self._dial.step(mover.path.points[-1])
        if not steps:
            return []
        circle = [each for at, each in self._history if at >= self._dial.points[0].time]
        named = Counter(each.label for each in circle if each.label)
        label = max(named, key=named.__getitem__, default="")
        showing = [each.confidence for each in circle if each.shown and each.label == label]
        if 2 * named[label] <= named.total() or len(showing) < _SHOWN_SHARE * len(circle):
            return []
        move = _TURNS[side if steps > 0 else -side]
        return [HeldGesture(time, label, fmean(showing), box=mover.hand.box, move=move)] * abs(steps)

    def _slides(self, time: float, mover: Mover, side: int) -> list[HeldGesture]:
        if mover.entered is None or self.used or self._dial.is_turning:
            self._slide = Slide()
        elif mover.label == mover.entered and mover.shown:
            return [
                HeldGesture(
                    time, mover.entered, mover.confidence, box=mover.hand.box, move=_SLIDES[x * side, y]
                )
                for x, y in self._slide.step(mover.path.points[-1], mover.path.speed)
            ]
        return []
