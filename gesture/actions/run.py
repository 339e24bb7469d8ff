"""`run`: a command, never through a shell. The label reaches it only in its environment."""

import os
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass

from gesture.actions.action import ActionFailed, TimedOut, cause_of
from gesture.streaming.events import HeldGesture
from gesture.urls import masked

TIME_LIMIT = 10.0  # seconds; a program has to start first
_STDERR = 2


@dataclass(frozen=True)
class Run:
    arguments: tuple[str, ...]
    timeout: float = TIME_LIMIT

    def __str__(self) -> str:
        """The program alone: any of its arguments may be a password."""
        return f"run {masked(self.arguments[0])}{' ...' if self.arguments[1:] else ''}"

    @property
    def target(self) -> tuple[str, ...]:
        return self.arguments

    def do(self, event: HeldGesture) -> None:
        environment = {
            name: value
            for name, value in os.environ.items()
            if not (name.startswith("GESTURE_") and name.endswith("_PASSWORD"))
        } | {"GESTURE_LABEL": event.label, "GESTURE_CONFIDENCE": str(event.record()["confidence"])}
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
        _running.add(process)
        try:
            code = process.wait(self.timeout)
        except subprocess.TimeoutExpired:
            _kill(process)
            raise TimedOut(self.timeout) from None
        finally:
            _running.discard(process)
        if code:
            raise ActionFailed(f"it exits with {code}")


_running: set[subprocess.Popen[bytes]] = set()


def kill_running() -> None:
    """Once we have gone, nothing would hold a command to its time limit."""
    for process in _running.copy():
        _kill(process)


def _kill(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.pid, signal.SIGKILL)  # with whatever it has started
        process.wait()
