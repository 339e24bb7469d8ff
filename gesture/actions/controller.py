"""Puts rules to work on a stream, or in a dry run says what they would do."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from time import monotonic

from gesture.actions.action import Action, Event, Reporter
from gesture.actions.broker import Broker
from gesture.actions.dispatch import Dispatcher
from gesture.actions.home_assistant import ARMED, DISARMED, event_types
from gesture.actions.mqtt import Announce
from gesture.actions.names import own_name
from gesture.actions.rules import Firing, Rules, Triggers
from gesture.streaming.events import HeldGesture, Release
from gesture.streaming.options import WatchOptions

_GRACE = 2.0  # seconds for pending actions, when we are told to stop


class Controller:
    """No method but `finish` and `close` waits for a target."""

    def __init__(
        self,
        rules: Rules,
        gestures: Sequence[str],
        options: WatchOptions,
        say: Callable[[str], None],
        *,
        camera: str | None,
        releases: bool = False,
        dry_run: bool = False,
    ) -> None:
        """Raises InputError if a rule can't work on this machine.

        `camera` tells the source from other cameras, and is None for a recording. With `releases`, or a rule
        on one, the broker is told of releases too.
        """
        self.rules, self._say, self._dry_run = rules, say, dry_run
        self._triggers = Triggers(rules)
        self._reporter = Reporter(say)
        self._dispatcher = Dispatcher(self._reporter)
        self._live, self._began = camera is not None, monotonic()
        self._releases = releases or any(rule.on_release for rule in rules.rules)
        self._entered_armed = False  # of the held gesture
        self._armed = rules.arm is None
        self._opened = ExitStack()
        for rule in rules.rules:
            rule.action.check(rule.name, self._reporter, dry_run)
        self._broker = None if dry_run else rules.broker
        if self._broker:
            types = event_types(gestures, options.hands, options.moves, self._releases)
            self._open(self._broker, types, camera)

    def step(
        self, time: float, events: Sequence[HeldGesture], held: HeldGesture | None, frozen: bool = False
    ) -> None:
        """For every frame, after any `release`. A gesture in a `frozen` picture neither repeats nor arms."""
        if time == 0:  # loading the finder has taken a while
            self._began = monotonic()
        self._tell_of_arming(time)
        for event in events:
            if event == held:
                self._entered_armed = self._armed
            if self._armed:
                self._announce(event)
            elif self._dry_run and event.label != self.rules.arm and not event.move:
                self._say(f"not armed: show {self.rules.arm} first")
            self._fire(self._triggers.enter(event), time)
        if frozen and self._triggers.is_repeating:
            self._reporter.failed("frozen", "the picture has frozen, so nothing repeats until it moves")
        elif not held:
            self._reporter.worked("frozen")
        self._fire(self._triggers.hold(time, None if frozen else held), time)
        self._tell_of_arming(time)

    def release(self, release: Release) -> None:
        if self._releases and self._entered_armed:
            self._announce(release)
        self._fire(self._triggers.release(release), release.time)

    def set_available(self, available: bool) -> None:
        """Whether the camera gives frames. Without them nothing would end the arming, so it ends now."""
        if not available:
            self._triggers.disarm()
            self._tell_of_arming(0.0)
        if self._broker:
            self._broker.set_available(available)

    def finish(self) -> None:
        self._dispatcher.finish()

    def close(self) -> None:
        self._dispatcher.close(_GRACE)
        for rule in self.rules.rules:
            rule.action.close()
        if self._broker and self.rules.arm and self._armed:
            self._broker.set_state(self._broker.device.armed_topic, DISARMED)
        self._opened.close()

    def _open(self, broker: Broker, types: Sequence[str], camera: str | None) -> None:
        device = broker.device
        name = self._opened.enter_context(own_name(device.name, broker.address, camera))
        if name != device.name:
            self._say(f"the MQTT name {device.name} is another watcher's, so this one is {name}")
        broker.open(replace(device, name=name, event_types=types, arms=bool(self.rules.arm)), self._reporter)
        self._opened.callback(broker.close)

    def _tell_of_arming(self, time: float) -> None:
        if (armed := self._triggers.is_armed(time)) != self._armed:
            self._armed = armed
            self._say(f"armed for {self.rules.armed_for:g} s" if armed else "no longer armed")
            if self._broker:
                self._broker.set_state(self._broker.device.armed_topic, ARMED if armed else DISARMED)

    def _announce(self, event: Event) -> None:
        if self.rules.broker:
            self._act("[mqtt]", Announce(self.rules.broker), event, False, event.time)

    def _fire(self, firings: Iterable[Firing], time: float) -> None:
        for rule, event, repeated in firings:
            self._act(rule.name, rule.action, event, repeated, time)

    def _act(self, name: str, action: Action, event: Event, repeated: bool, time: float) -> None:
        if self._dry_run:
            self._say(f"{name} would {action.in_full}")
        else:
            lead = 0.0 if self._live else max(self._began + time - monotonic(), 0.0)
            self._dispatcher.submit(name, action, event, repeated=repeated, lead=lead)
