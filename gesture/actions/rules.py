"""Rules, and which of them a stream sets off. All of it goes by the stream's own time."""

import math
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from gesture.actions.action import Action, Event
from gesture.actions.broker import Broker
from gesture.streaming.events import HeldGesture, Release

ARMED_FOR = 5.0  # seconds
WITHIN = 5.0  # seconds
_ROUNDING = 1e-6


@dataclass(frozen=True, eq=False)
class Rule:
    name: str  # "rule 2": its place in the file
    sequence: tuple[str, ...]  # most have one gesture
    action: Action
    cooldown: float = 0.0  # seconds after it has acted, in which a new gesture doesn't set it off
    repeat: float | None = None  # seconds between actions, while the last gesture is held
    within: float = WITHIN  # seconds from the end of one gesture of the sequence to the entry of the next
    on_release: bool = False  # It acts when its last gesture ends.
    move: str | None = None  # It acts at each such step of its gesture, and not at the entry.


@dataclass(frozen=True)
class Rules:
    rules: tuple[Rule, ...]
    arm: str | None = None
    armed_for: float = ARMED_FOR  # seconds from the end of the `arm` gesture
    broker: Broker | None = None
    need_moves: bool = False

    @property
    def gestures(self) -> set[str]:
        return {label for rule in self.rules for label in rule.sequence} | ({self.arm} if self.arm else set())


class Firing(NamedTuple):
    rule: Rule
    event: Event
    repeated: bool = False


class Triggers:
    """One stream's memory of what its rules have seen and done.

    For each frame, call `release` if a gesture has ended, `enter` for each event, and then `hold`. Each gives
    what is due, in the file's order.
    """

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._seen = {rule: deque[str](maxlen=len(rule.sequence)) for rule in rules.rules}
        self._acted = dict.fromkeys(rules.rules, -math.inf)
        self._repeats_at: dict[Rule, float] = {}
        self._awaiting_release: list[Rule] = []
        self._armed_until = self._last_held = -math.inf

    @property
    def is_repeating(self) -> bool:
        return bool(self._repeats_at)

    def is_armed(self, time: float) -> bool:
        return self._rules.arm is None or time <= self._armed_until + _ROUNDING

    def disarm(self) -> None:
        self._armed_until = -math.inf

    def enter(self, event: HeldGesture) -> list[Firing]:
        if event.move:
            return self._step(event)
        matched = [rule for rule in self._rules.rules if not rule.move and self._matches(rule, event)]
        self._awaiting_release += [rule for rule in matched if rule.on_release]
        firings = self._fire([rule for rule in matched if not rule.on_release], event)
        self._repeats_at |= {rule: event.time + rule.repeat for rule, _, _ in firings if rule.repeat}
        self._note_shown(event.time, event.label)
        return firings

    def release(self, release: Release) -> list[Firing]:
        """It goes by whether the entry was armed, so that what a gesture has started is also stopped."""
        awaiting, self._awaiting_release, self._repeats_at = self._awaiting_release, [], {}
        return self._fire(awaiting, release)

    def hold(self, time: float, held: HeldGesture | None) -> list[Firing]:
        """The repeats. They pause while `held` is None."""
        if not self.is_armed(time):
            self._repeats_at.clear()
        if not held:
            return []
        self._note_shown(time, held.label)
        firings = []
        for rule, due in self._repeats_at.items():
            if rule.repeat and time >= due - _ROUNDING:
                # By the schedule, so that the rate doesn't depend on the frames'; never in a rush.
                self._repeats_at[rule] = (due if due + rule.repeat > time else time) + rule.repeat
                self._acted[rule] = time
                firings.append(Firing(rule, held, repeated=True))
        return firings

    def _step(self, step: HeldGesture) -> list[Firing]:
        """A step is no part of a sequence. One that has a rule renews the arming, so a dial goes on."""
        wanted = ((step.label,), step.move)
        rules = [rule for rule in self._rules.rules if (rule.sequence, rule.move) == wanted]
        if not rules or not self.is_armed(step.time):
            return []
        self._armed_until = step.time + self._rules.armed_for
        return self._fire(rules, step)

    def _note_shown(self, time: float, label: str) -> None:
        self._last_held = time
        if label == self._rules.arm:
            self._armed_until = time + self._rules.armed_for

    def _fire(self, rules: list[Rule], event: Event) -> list[Firing]:
        rested = [rule for rule in rules if event.time - self._acted[rule] >= rule.cooldown - _ROUNDING]
        self._acted.update(dict.fromkeys(rested, event.time))
        return [Firing(rule, event) for rule in rested]

    def _matches(self, rule: Rule, event: HeldGesture) -> bool:
        """A gesture counts towards one match of a sequence at most."""
        seen, armed = self._seen[rule], self.is_armed(event.time)
        if not armed or event.time - self._last_held > rule.within + _ROUNDING:
            seen.clear()
        if armed:
            seen.append(event.label)
        if tuple(seen) != rule.sequence:
            return False
        seen.clear()
        return True
