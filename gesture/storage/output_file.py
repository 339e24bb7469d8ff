"""A results file that is checked before the work starts, and replaced only once the work is done."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TextIO

from gesture.errors import InputError


@contextmanager
def output_file(
    path: Path, encoding: str = "utf-8", on_unfinished: Callable[[Path], object] | None = None
) -> Iterator[TextIO]:
    """A text stream that ends up as `path`. An earlier file stays as it is until the block ends well.

    If it does not, what was written is deleted, or kept and named to `on_unfinished` if that is given.
    """
    try:
        draft = _draft_for(path)
        stream = draft.open("w", encoding=encoding, errors="backslashreplace", newline="")
    except OSError as error:
        raise InputError(_cannot_write(path, error)) from error
    try:
        with stream:
            yield stream
    except BaseException:
        if draft.is_file() and on_unfinished is not None:
            on_unfinished(draft)
        elif draft.is_file():
            draft.unlink()
        raise
    if draft != path:
        try:
            shutil.copymode(path, draft)
            draft.replace(path.resolve())
        except OSError as error:
            raise InputError(f"{_cannot_write(path, error)}. The results are in {draft}") from error


def _draft_for(path: Path) -> Path:
    """`path` itself where there is nothing to lose: a new file, a pipe or a device."""
    if not path.is_file():
        path.parent.mkdir(parents=True, exist_ok=True)
        return path
    path.open("ab").close()  # fails while Excel has it open
    real = path.resolve()
    drafts = (real.with_name(f"{real.stem}.partial{n or ''}{real.suffix}") for n in count())
    return next(draft for draft in drafts if not draft.exists())


def _cannot_write(path: Path, error: OSError) -> str:
    locked = isinstance(error, PermissionError) and path.exists()
    hint = "; if it is open in Excel or another program, close it" if locked else ""
    return f"can't write {path}: {(error.strerror or str(error)).lower()}{hint}"
