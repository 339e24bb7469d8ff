"""The checks on a path that a user gave for an output, which are made before the work starts."""

import hashlib
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import BinaryIO

from gesture.errors import InputError, reason


@dataclass(frozen=True)
class FileKind:
    """What a command writes. It replaces no file of another kind."""

    name: str  # such as "a gesture model"
    recognises: Callable[[BinaryIO], bool]

    def check_replaceable(self, path: Path) -> None:
        """Raises InputError unless `path` is vacant, empty or a file of this kind."""
        with write_errors_named(path):
            if not path.exists():
                return
            if not path.is_file():
                raise InputError(f"can't write {path}: it is {'a folder' if path.is_dir() else 'no file'}")
            path.open("ab").close()  # fails while Excel has it open, or if its owner has protected it
            with path.open("rb") as file:
                if path.stat().st_size and not self.recognises(file):
                    raise InputError(f"{path} exists and is not {self.name}: choose another name")


@contextmanager
def claimed(path: Path, kind: FileKind) -> Iterator[None]:
    """Checks that a file of `kind` may be written at `path`, and refuses other runs until the block ends."""
    with ExitStack() as held:
        with write_errors_named(path):
            held.enter_context(_locked(path))
            kind.check_replaceable(path)
            folder = next(parent for parent in path.resolve().parents if parent.exists())
            tempfile.TemporaryFile(dir=folder).close()
        yield


def vacant_beside(path: Path, tag: str) -> Path:
    """The first free name among `out.tag.csv`, `out.tag1.csv` and so on."""
    real = path.resolve()
    names = (real.with_name(f"{real.stem}.{tag}{n or ''}{real.suffix}") for n in count())
    return next(name for name in names if not os.path.lexists(name))


@contextmanager
def write_errors_named(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise
    except OSError as error:
        locked = isinstance(error, PermissionError) and os.path.exists(path)  # noqa: PTH110 (never raises)
        hint = "; if it is open in Excel or another program, close it" if locked else ""
        raise InputError(f"can't write {path}: {reason(error)}{hint}") from error


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """The lock lies in the temporary folder, so that a killed run leaves none among the user's files."""
    from filelock import FileLock, Timeout

    # The home folder tells users apart, since one can't open a lock that another's killed run has left.
    identity = os.path.expanduser("~") + os.path.normcase(path.resolve())  # noqa: PTH111 (never raises)
    file = Path(tempfile.gettempdir(), f"gesture-{hashlib.sha256(os.fsencode(identity)).hexdigest()}.lock")
    lock = FileLock(file, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"another run is writing {path}: wait for it, or choose another name") from None
    try:
        yield
    finally:
        with suppress(OSError):  # on Windows, releasing does this
            file.unlink()
        lock.release()
