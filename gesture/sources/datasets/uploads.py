"""Uploads as files on disk, so that from there on they are read like any others."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Protocol

from gesture.errors import InputError, reason
from gesture.writing.scratch import Scratch


class Upload(Protocol):
    @property
    def name(self) -> str: ...  # with its folders, if a folder was picked

    def getbuffer(self) -> memoryview: ...


@dataclass(frozen=True, eq=False)
class Uploads:
    scratch: Scratch
    paths: list[Path]  # the files and folders that the user picked, as a command line would name them
    arrival: list[str]  # their names, in the order in which they came


def store_uploads(uploads: Iterable[Upload]) -> Uploads:
    """Each keeps its own name, by which sidecar files are found. A second of one name gets a number."""
    scratch = Scratch()
    picked: dict[Path, None] = {}
    for upload in uploads:
        name = given_name(upload.name)
        try:
            path = _vacant((scratch.path / name).resolve())
            if scratch.path not in path.parents:
                raise InputError(f"{name}: the name leads out of the upload's folder")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(upload.getbuffer())
        except OSError as error:
            raise InputError(f"{name}: can't be stored: {reason(error)}") from error
        picked[scratch.path / path.relative_to(scratch.path).parts[0]] = None
    return Uploads(scratch, sorted(picked), [path.name for path in picked])


def given_name(name: str) -> str:
    """Browsers send a quote in a file's name as %22. Windows has none in names, so there it stays."""
    return name if os.name == "nt" else name.replace("%22", '"')


def _vacant(path: Path) -> Path:
    numbered = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
    return next(free for free in numbered if not free.exists()) if path.exists() else path
