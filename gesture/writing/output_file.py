"""A results file that is checked before the work starts, and replaced only once the work is done."""

import io
import shutil
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any, TextIO

from gesture.errors import InputError, reason


@contextmanager
def output_file(
    path: Path, encoding: str = "utf-8", on_unfinished: Callable[[Path], object] | None = None
) -> Iterator[TextIO]:
    """A text stream that ends up as `path`. An earlier file stays as it is until the block ends well.

    If it does not, what was written is deleted, or kept and named to `on_unfinished` if that is given.
    Each `write` reaches the file whole or not at all. A second run on the same path is refused.
    """
    with ExitStack() as held:
        try:
            if path.is_file() or not path.exists():
                held.enter_context(_locked(path))
            draft = _draft_for(path)
            file = _WholeWrites(draft, path)
        except OSError as error:
            raise InputError(_cannot_write(path, error)) from error
        try:
            with io.TextIOWrapper(file, encoding, "backslashreplace", "", write_through=True) as stream:
                yield stream
        except BaseException:
            if draft.is_file():
                _leave(draft, file.failed and draft == path, on_unfinished)
            raise
        if draft != path:
            try:
                shutil.copymode(path, draft)
                draft.replace(path.resolve())
            except OSError as error:
                raise InputError(f"{_cannot_write(path, error)}. The results are in {draft}") from error


class _WholeWrites(io.FileIO):
    """Takes back a write that a full disk cut short."""

    def __init__(self, draft: Path, destination: Path) -> None:
        super().__init__(draft, "w")
        self._destination, self._length, self.failed = destination, 0, False

    def write(self, content: Any, /) -> int:
        rest = memoryview(content)
        try:
            while rest:
                rest = rest[super().write(rest) :]
        except BrokenPipeError:
            raise
        except OSError as error:
            self.failed = True
            with suppress(OSError):
                self.truncate(self._length)
            raise InputError(_cannot_write(self._destination, error)) from error
        self._length += len(content)
        return len(content)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """The system frees the lock of a killed run."""
    from filelock import FileLock, Timeout

    real = path.resolve()
    real.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(real.with_name(f".{real.name[-60:]}.lock"), blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"another run is writing {path}: wait for it, or choose another name") from None
    try:
        yield
    finally:
        with suppress(OSError):  # on Windows, releasing does this
            Path(lock.lock_file).unlink()
        lock.release()


def _draft_for(path: Path) -> Path:
    """`path` itself where there is nothing to lose: a new file, a pipe or a device."""
    if not path.is_file():
        return path
    path.open("ab").close()  # fails while Excel has it open
    return _partial(path)


def _partial(path: Path) -> Path:
    real = path.resolve()
    drafts = (real.with_name(f"{real.stem}.partial{n or ''}{real.suffix}") for n in count())
    return next(draft for draft in drafts if not draft.exists())


def _leave(draft: Path, looks_whole: bool, on_unfinished: Callable[[Path], object] | None) -> None:
    if on_unfinished is None or draft.stat().st_size == 0:
        draft.unlink()
        return
    if looks_whole:
        with suppress(OSError):
            draft = draft.rename(_partial(draft))
    on_unfinished(draft)


def _cannot_write(path: Path, error: OSError) -> str:
    locked = isinstance(error, PermissionError) and path.exists()
    hint = "; if it is open in Excel or another program, close it" if locked else ""
    return f"can't write {path}: {reason(error)}{hint}"
