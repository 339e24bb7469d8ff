"""Training in a process of its own, so that the page stays responsive.

The process is this module. It prints one JSON line for each change to its status.
"""

import json
import os
import subprocess
import sys
import threading
from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Literal

from gesture.errors import GestureError
from gesture.training.report import Progress, Skipped

# Ctrl-C in the terminal is meant for the app. The process ends when it finds that nobody listens.
_LAUNCH = (
    "import signal, sys; signal.signal(signal.SIGINT, signal.SIG_IGN); sys.path.insert(0, sys.argv[1]); "
    f"from {__name__} import _work; _work(*sys.argv[2:])"
)


@dataclass(frozen=True)
class JobStatus:
    state: Literal["running", "done", "failed", "cancelled", "cut off"] = "running"
    progress: Progress = Progress("Starting", 0, 1)  # noqa: RUF009
    skipped: tuple[Skipped, ...] = ()
    message: str | None = None  # why it failed


class TrainingJob:
    """Starts at once. `status` can be read at any time, and `output` is the model when it says "done"."""

    def __init__(
        self,
        samples: Path,
        output: Path,
        *,
        extend: bool = False,
        base: Path | None = None,
        only: Collection[str] | None = None,  # the labels to learn; by default, all
    ) -> None:
        self.output = output
        self.status = JobStatus()
        self._cancelled = False
        # The child runs this very copy of the package, wherever the page was started from.
        home = Path(__file__).resolve().parents[2]
        arguments = [
            home,
            samples,
            output,
            "extend" if extend else "",
            base or "",
            json.dumps(only and [*only]),
        ]
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _LAUNCH, *map(str, arguments)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
        )
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def cancel(self) -> None:
        self._cancelled = True
        self._process.kill()
        self.wait()

    def wait(self) -> JobStatus:
        self._listener.join()
        return self.status

    def _listen(self) -> None:
        with self._process as process:
            for line in process.stdout or ():
                with suppress(ValueError):  # a kill can cut the last line short
                    self._hear(**json.loads(line))
        if process.returncode == 0 and self.status.message is None:
            self._end(replace(self.status, state="done"))
        elif self._cancelled:
            self._end(replace(self.status, state="cancelled"))
        else:  # without a message, a signal or a crash has ended it
            self._end(replace(self.status, state="failed" if self.status.message else "cut off"))

    def _end(self, status: JobStatus) -> None:
        self.status = status

    def _hear(
        self, progress: dict | None = None, skipped: dict | None = None, message: str | None = None
    ) -> None:
        if progress:
            self.status = replace(self.status, progress=Progress(**progress))
        if skipped:
            self.status = replace(self.status, skipped=(*self.status.skipped, Skipped(**skipped)))
        if message:
            self.status = replace(self.status, message=message)


def _work(samples: str, output: str, extend: str, base: str, only: str) -> None:
    from gesture.model.model import Model
    from gesture.sources.datasets.gather import gather_labelled
    from gesture.sources.datasets.labels import spellings
    from gesture.storage.workspace import Take
    from gesture.training.teach import teach

    def say(**news: object) -> None:
        try:
            print(json.dumps(news), flush=True)
        except OSError:
            os._exit(1)  # an ordinary exit would flush again, and complain

    try:
        model = Model.load(base or None) if extend else None
        entries = gather_labelled([samples], "label", model.labels if model else ()).entries
        if labels := json.loads(only):
            usual = spellings({entry.label for entry in entries}, labels)
            entries = [replace(e, label=usual[e.label]) for e in entries if usual[e.label] in labels]
        teach(
            [replace(entry, person=Take(entry.label, entry.path.parent).person) for entry in entries],
            base=model,
            on_progress=lambda progress: say(progress=asdict(progress)),
            on_skipped=lambda skipped: say(skipped=asdict(skipped)),
        ).save(output)
    except GestureError as error:
        say(message=str(error))
