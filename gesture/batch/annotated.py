"""Where annotated pictures go: in folders like those of the inputs, and never over another kind of file."""

import os
import re
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from gesture.errors import InputError, reason
from gesture.sources.datasets.entry import Entry
from gesture.sources.datasets.folders import ANNOTATED
from gesture.sources.frame import Frame
from gesture.writing.destination import FileKind

_ENDING = re.compile(rf"(\.\d{{6,}})?{re.escape(ANNOTATED)}\.(png|jpg)$")
_STARTS = re.compile(rb"\xff\xd8\xff|\x89PNG.{20}\x08\x02", re.DOTALL)  # a JPEG, or a PNG of 8-bit colour
_PICTURE = FileKind("an annotated picture", lambda file: bool(_STARTS.match(file.read(32))))


@dataclass(frozen=True)
class AnnotatedFolder:
    folder: Path
    inputs_folder: Path | None  # the folder that all inputs lie under; None if they are on several drives

    @classmethod
    def checked(cls, folder: Path, entries: Sequence[Entry]) -> Self:
        """Raises InputError if `folder` can't be written, or if a picture's name is taken by another file."""
        try:
            common = Path(os.path.commonpath({_absolute(entry.shown).parent for entry in entries}))
        except ValueError:
            common = None
        pictures = cls(folder, common)
        try:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
            pictures._check_taken_names(entries)
        except OSError as error:
            raise InputError(f"can't write pictures into {folder}: {reason(error)}") from error
        return pictures

    def path_for(self, shown: str, frame: Frame) -> Path:
        number = "" if frame.index is None else f".{frame.index:06d}"
        suffix = ".jpg" if frame.kind == "colour" else ".png"
        place = self._place(shown)
        return place.with_name(f"{place.name}{number}{ANNOTATED}{suffix}")

    def _place(self, shown: str) -> Path:
        source = _absolute(shown)
        return self.folder / source.relative_to(self.inputs_folder or source.anchor)

    def _check_taken_names(self, entries: Sequence[Entry]) -> None:
        names = defaultdict(set)
        for place in (self._place(entry.shown) for entry in entries):
            names[place.parent].add(place.name)
        inputs = {os.path.realpath(entry.path) for entry in entries if _ENDING.search(entry.path.name)}
        for folder, own in names.items():
            for file in folder.glob(f"*{ANNOTATED}.*"):
                if _ENDING.sub("", file.name) not in own:
                    continue
                real = os.path.realpath(file)
                if real in inputs or not _ENDING.search(real):
                    raise InputError(f"{file} is an input, or a link to another file: choose another folder")
                _PICTURE.check_replaceable(file)


def _absolute(path: str) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (resolve would follow links out of the folder)
