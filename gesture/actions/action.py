"""What every kind of action offers, and how trouble with its target is told."""

import threading
from collections.abc import Callable, Hashable

from gesture.streaming.events import HeldGesture, Release

TIME_LIMIT = 5.0  # seconds, unless a rule sets its own

Event = HeldGesture | Release


class ActionFailed(Exception):
    """The message is the cause, in a few words that hold no password."""


class TimedOut(ActionFailed):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"not done within {seconds:g} s")


class Action:
    """`str` of it completes "would ..." and "can't ...". A new kind needs a row in `rules_file.ACTIONS`."""

    @property
    def target(self) -> Hashable:
        """Actions with equal targets are done one at a time, and their trouble is told once."""
        return self

    @property
    def in_full(self) -> str:
        """As `str`, for a dry run. It may quote the rules file, which a log should not."""
        return str(self)

    def do(self, event: Event) -> None:
        """One attempt, within the action's time limit. Raises ActionFailed."""
        raise NotImplementedError

    def check(self, name: str, reporter: "Reporter", dry_run: bool) -> None:
        """Before the camera opens, reports what this machine lacks. Raises InputError if that is final."""

    def close(self) -> None:
        """Ends whatever would outlive the program."""


class Reporter:
    """Says once that a target has failed, and once that it works again. Threads can share it."""

    def __init__(self, say: Callable[[str], None]) -> None:
        self._say = say
        self._failing: set[Hashable] = set()
        self._lock = threading.Lock()

    def is_failing(self, target: Hashable) -> bool:
        return target in self._failing

    def failed(self, target: Hashable, message: str) -> None:
        with self._lock:
            if target not in self._failing:
                self._failing.add(target)
                self._say(message)

    def worked(self, target: Hashable, message: str | None = None) -> None:
        with self._lock:
            if target in self._failing:
                self._failing.remove(target)
                if message:
                    self._say(message)


def cause_of(error: BaseException) -> str:
    """Without the error's number and file name."""
    return getattr(error, "strerror", None) or str(error) or type(error).__name__
