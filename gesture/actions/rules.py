"""Rules, and which of them a stream sets off. All of it goes by the stream's own time."""

import math
from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

from gesture.actions.action import Action
from gesture.actions.mqtt import Broker
from gesture.streaming.events import HeldGesture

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


@dataclass(frozen=True)
class Rules:
    rules: tuple[Rule, ...]
    arm: str | None = None
    armed_for: float = ARMED_FOR  # seconds from the end of the `arm` gesture
    broker: Broker | None = None

    @property
    def gestures(self) -> set[str]:
        return {label for rule in self.rules for label in rule.sequence} | ({self.arm} if self.arm else set())


class Firing(NamedTuple):
    rule: Rule
    event: HeldGesture
    repeated: bool


class Triggers:
    """One stream's memory of what its rules have seen and done."""

    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._seen = {rule: deque[str](maxlen=len(rule.sequence)) for rule in rules.rules}
        self._acted = dict.fromkeys(rules.rules, -math.inf)
        self._repeats_at: dict[Rule, float] = {}
        self._armed_until = math.inf if rules.arm is None else -math.inf
        self._last_held = -math.inf

    def is_armed(self, time: float) -> bool:
        return time <= self._armed_until + _ROUNDING

    def step(self, time: float, event: HeldGesture | None, held: HeldGesture | None) -> list[Firing]:
        """What is due at a frame that brought `event`, and in which `held` is shown. In the file's order."""
        if event or not held or not self.is_armed(time):
            self._repeats_at.clear()
        if event:
            firings = [Firing(rule, event, False) for rule in self._rules.rules if self._enter(rule, event)]
        else:
            firings = [Firing(rule, held, True) for rule in self._due(time) if held]
        for rule, _, _ in firings:
            self._acted[rule] = time
            if (
                rule.repeat
            ):  # by the schedule, so that the rate doesn't depend on the frames'; never in a rush
                due = self._repeats_at.get(rule, time) + rule.repeat
                self._repeats_at[rule] = due if due > time else time + rule.repeat
        if held:
            self._last_held = time
            if held.label == self._rules.arm:
                self._armed_until = time + self._rules.armed_for
        return firings

    def _due(self, time: float) -> list[Rule]:
        return [rule for rule, due in self._repeats_at.items() if time >= due - _ROUNDING]

    def _enter(self, rule: Rule, event: HeldGesture) -> bool:
        """Whether the event sets the rule off. A gesture counts towards one match of a sequence at most."""
        seen, armed = self._seen[rule], self.is_armed(event.time)
        if not armed or event.time - self._last_held > rule.within + _ROUNDING:
            seen.clear()
        if armed:
            seen.append(event.label)
        if tuple(seen) != rule.sequence:
            return False
        seen.clear()
        return event.time - self._acted[rule] >= rule.cooldown - _ROUNDING
