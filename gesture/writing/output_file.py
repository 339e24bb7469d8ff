"""A results file that grows under a name that says so, and gets its own name once the work is done."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TextIO

from gesture.errors import InputError
from gesture.writing.atomic import put_in_place
from gesture.writing.destination import FileKind, claimed, vacant_beside, write_errors_named


@contextmanager
def output_file(
    path: Path, kind: FileKind, encoding: str, on_unfinished: Callable[[Path], object]
) -> Iterator[TextIO]:
    """A text stream that ends up as `path`. An earlier file stays as it is until the block ends well.

    If it does not, what was written is kept as `<name>.partial.<suffix>`, and named to `on_unfinished`.
    Each `write` reaches the file whole or not at all.
    """
    with write_errors_named(path):
        is_pipe_or_device = path.exists() and not (path.is_file() or path.is_dir())
    if is_pipe_or_device:
        with _text_stream(path, path, encoding) as stream:
            yield stream
        return
    with claimed(path, kind):
        with write_errors_named(path):
            draft = vacant_beside(path, "partial")
            draft.parent.mkdir(parents=True, exist_ok=True)
            draft.touch(exist_ok=False)
        try:
            with _text_stream(draft, path, encoding) as stream:
                yield stream
            kind.check_replaceable(path)  # the user may have saved something there meanwhile
            with write_errors_named(path):
                put_in_place(draft, path)
        except BaseException:
            with suppress(FileNotFoundError):
                if draft.stat().st_size:
                    on_unfinished(draft)
                else:
                    draft.unlink()
            raise


def _text_stream(file: Path, destination: Path, encoding: str) -> TextIO:
    with write_errors_named(destination):
        raw = _WholeWrites(file, destination)
    return io.TextIOWrapper(raw, encoding, "backslashreplace", "", write_through=True)


class _WholeWrites(io.FileIO):
    """Takes back a write that a full disk cut short."""

    def __init__(self, draft: Path, destination: Path) -> None:
        super().__init__(draft, "w")
        self._destination, self._length = destination, 0

    def write(self, content: Any, /) -> int:
        rest = memoryview(content)
        try:
            with write_errors_named(self._destination):
                while rest:
                    rest = rest[super().write(rest) :]
        except InputError:
            with suppress(OSError):
                self.truncate(self._length)
            raise
        self._length += len(content)
        return len(content)
