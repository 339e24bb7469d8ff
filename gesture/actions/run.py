"""`run`: a command, never through a shell. The label reaches it only in its environment."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field

from gesture.actions.action import Action, ActionFailed, Event, Reporter, TimedOut, cause_of
from gesture.actions.table import from_home, listed, word
from gesture.errors import InputError
from gesture.remedies import FRONT_VARIABLE
from gesture.streaming.events import Release
from gesture.urls import masked

TIME_LIMIT = 10.0  # seconds; a program has to start first
_STDERR = 2


def read(value: object, **_: object) -> "Run":
    program, *arguments = map(word, listed(value, '["playerctl", "next"], since no shell reads it'))
    if not program.strip():
        raise InputError("the program's name is empty")
    return Run((from_home(program), *arguments))


@dataclass(frozen=True)
class Run(Action):
    arguments: tuple[str, ...]
    timeout: float = TIME_LIMIT
    _running: set[subprocess.Popen[bytes]] = field(default_factory=set, compare=False)

    def __str__(self) -> str:
        """The program alone: any of its arguments may be a password."""
        return f"run {masked(self.arguments[0])}{' ...' if self.arguments[1:] else ''}"

    @property
    def in_full(self) -> str:
        return f"run {shlex.join(map(masked, self.arguments))}"

    @property
    def target(self) -> tuple[str, ...]:
        return self.arguments

    def do(self, event: Event) -> None:
        record = (event.gesture if isinstance(event, Release) else event).record()
        environment = {
            name: value
            for name, value in os.environ.items()
            if name != FRONT_VARIABLE and not (name.startswith("GESTURE_") and name.endswith("_PASSWORD"))
        } | {f"GESTURE_{key.upper()}": str(record.get(key, "")) for key in ("label", "confidence", "move")}
        try:
            process = subprocess.Popen(
                self.arguments,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=_STDERR,  # ours is for events
                start_new_session=True,
            )
        except OSError as error:
            raise ActionFailed(cause_of(error)) from None
        self._running.add(process)
        try:
            code = process.wait(self.timeout)
        except subprocess.TimeoutExpired:
            _kill(process)
            raise TimedOut(self.timeout) from None
        finally:
            self._running.discard(process)
        if code:
            raise ActionFailed(f"it exits with {code}")

    def check(self, name: str, reporter: Reporter, dry_run: bool) -> None:
        """A missing program is only a warning: it may be on a disk that is mounted later."""
        if shutil.which(self.arguments[0]) is None:
            reporter.failed(self.target, f"{name}: can't {self} (there is no such program)")

    def close(self) -> None:
        """Once we have gone, nothing would hold a command to its time limit."""
        for process in self._running.copy():
            _kill(process)


def _kill(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)  # with whatever it has started
        process.wait()
