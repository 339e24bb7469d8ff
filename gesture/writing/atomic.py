"""Writing a file so that a kill or a full disk leaves the old one whole."""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


@contextmanager
def replacing(path: Path, durable: bool = True) -> Iterator[BinaryIO]:
    """A file to write to, which becomes `path` when the block ends without an error.

    `durable` waits for the disk, so that a power cut leaves it whole too.
    """
    path = Path(path).resolve()  # through a link, not over it
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("xb") as file:
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        put_in_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def put_in_place(draft: Path, path: Path) -> None:
    """Renames `draft` to `path`. A file that its owner has made private stays so."""
    with suppress(OSError):  # there is no earlier file, or the disk keeps no permissions
        shutil.copymode(path, draft)
    draft.replace(path.resolve())


def write_whole(path: Path, content: bytes) -> None:
    """For one of many small files, where waiting for the disk would take longer than making them."""
    with replacing(path, durable=False) as file:
        file.write(content)
