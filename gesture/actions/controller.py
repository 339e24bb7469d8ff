"""Puts rules to work on a stream, or in a dry run says what they would do."""

from collections.abc import Callable, Sequence
from time import monotonic

from gesture.actions.action import Action, Reporter
from gesture.actions.dispatch import Dispatcher
from gesture.actions.mqtt import Announce
from gesture.actions.rules import Rules, Triggers
from gesture.streaming.events import HeldGesture

_GRACE = 2.0  # seconds for pending actions, when we are told to stop


class Controller:
    """No method but `finish` and `close` waits for a target."""

    def __init__(
        self,
        rules: Rules,
        labels: Sequence[str],
        say: Callable[[str], None],
        *,
        live: bool,
        dry_run: bool = False,
    ) -> None:
        """`labels` are all that an event can have. Raises InputError if a rule needs a missing package."""
        self.rules, self._say, self._dry_run = rules, say, dry_run
        self._triggers = Triggers(rules)
        self._reporter = Reporter(say)
        self._dispatcher = Dispatcher(self._reporter)
        self._live, self._began = live, monotonic()
        for rule in rules.rules:
            rule.action.check(rule.name, self._reporter, dry_run)
        self._broker = None if dry_run else rules.broker
        if self._broker:
            self._broker.open(labels, self._reporter)

    def step(self, time: float, event: HeldGesture | None, held: HeldGesture | None) -> None:
        """For every frame."""
        if time == 0:  # loading the finder has taken a while
            self._began = monotonic()
        lead = 0.0 if self._live else max(self._began + time - monotonic(), 0.0)
        if event and self.rules.broker:
            self._act("[mqtt]", Announce(self.rules.broker), event, False, lead)
        for rule, cause, repeated in self._triggers.step(time, event, held):
            self._act(rule.name, rule.action, cause, repeated, lead)
        if event and self._dry_run and self.rules.arm:
            if event.label == self.rules.arm:
                self._say(f"armed for {self.rules.armed_for:g} s")
            elif not self._triggers.is_armed(time):
                self._say(f"not armed: show {self.rules.arm} first")

    def set_available(self, available: bool) -> None:
        """Whether the camera gives frames."""
        if self._broker:
            self._broker.set_available(available)

    def finish(self) -> None:
        self._dispatcher.finish()

    def close(self) -> None:
        self._dispatcher.close(_GRACE)
        for rule in self.rules.rules:
            rule.action.close()
        if self._broker:
            self._broker.close()

    def _act(self, name: str, action: Action, event: HeldGesture, repeated: bool, lead: float) -> None:
        if self._dry_run:
            self._say(f"{name} would {action}")
        else:
            self._dispatcher.submit(name, action, event, repeated=repeated, lead=lead)
