"""Training on a workspace's samples. Each job has a hidden folder there, which stays if it is cut off."""

import json
import shutil
import tempfile
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from filelock import FileLock

from gesture.errors import InputError
from gesture.storage.workspace import Workspace, checked_model_name
from gesture.training.job import JobStatus, TrainingJob
from gesture.writing.atomic import replacing

_PREFIX = ".training-"
_REQUEST, _BASE, _LOCK = "request.json", "base.npz", "lock"


@dataclass(frozen=True)
class Request:
    name: str  # of the new model
    extend: bool = False
    base: Path | None = None  # the model to extend, if not the shipped one
    only: list[str] | None = None  # the labels to learn; by default, all


class WorkspaceJob(TrainingJob):
    """The model gets its name only when it is whole, so it replaces none that came meanwhile."""

    def __init__(self, workspace: Workspace, request: Request) -> None:
        self.request = request = replace(request, name=checked_model_name(request.name))
        self._workspace = workspace
        if request.base and not request.base.is_file():
            raise InputError(f"the model {request.base.name} is gone; choose another to add to")
        with workspace.writing():
            self._folder = Path(tempfile.mkdtemp(prefix=_PREFIX, dir=workspace.root))
            self._lock = FileLock(self._folder / _LOCK, thread_local=False)
            self._lock.acquire()  # the system lets go of it if the app dies
            # A copy, since the user may rename or delete the base from now on.
            base = request.base and Path(shutil.copyfile(request.base, self._folder / _BASE))
            with replacing(self._folder / _REQUEST) as file:
                file.write(json.dumps(asdict(request) | {"base": base and _BASE}).encode())
        super().__init__(
            workspace.samples, self._folder / "model.npz", extend=request.extend, base=base, only=request.only
        )

    def _end(self, status: JobStatus) -> None:
        if status.state == "cut off":
            self._lock.release()
            super()._end(status)
            return
        if status.state == "done":
            try:
                self.output = self._workspace.keep_model(self.output, self.request.name)
                self._workspace.remember_model(self.output.name)
            except InputError as error:
                status = replace(status, state="failed", message=str(error))
        with suppress(OSError):
            (self._folder / _REQUEST).unlink()
        self._lock.release()
        shutil.rmtree(self._folder, ignore_errors=True)
        super()._end(status)


@dataclass(frozen=True)
class CutOff:
    """A training that was killed or crashed, alone or with its app."""

    request: Request
    folder: Path

    def forget(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def cut_off_trainings(workspace: Workspace) -> list[CutOff]:
    """Not those that this app, or another on the same workspace, is still running."""
    found = []
    for file in sorted(workspace.root.glob(f"{_PREFIX}*/{_REQUEST}")):
        folder = file.parent
        # A lock that is held raises Timeout, which is an OSError.
        with suppress(OSError, ValueError, TypeError), FileLock(folder / _LOCK, blocking=False):
            request = Request(**json.loads(file.read_bytes()))
            found.append(CutOff(replace(request, base=request.base and folder / _BASE), folder))
    return found
