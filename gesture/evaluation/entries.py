"""The files of a run, and their way through the model."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from gesture.batch.classify import examine_files
from gesture.evaluation.answers import Answer
from gesture.model.model import Model
from gesture.sources import labelled_files
from gesture.sources.frame import ReadOptions


@dataclass(frozen=True)
class Entry:
    path: Path
    name: str  # the file, as the user knows it
    truth: str = ""


def labelled_entries(dirs: Sequence[Path]) -> list[Entry]:
    """Names start where the folders' paths part: at the label, if there is one folder."""
    files = labelled_files(dirs)
    parts = {folder: folder.resolve().parts for folder in dirs}
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*parts.values(), strict=False))))
    return [
        Entry(
            file.path,
            Path(*parts[file.root][shared:], file.path.relative_to(file.root)).as_posix(),
            file.label,
        )
        for file in files
    ]


def examine_entries(
    model: Model, entries: Iterable[Entry], options: ReadOptions
) -> Generator[Answer, None, None]:
    """An answer for each frame, in order."""
    by_path = {str(entry.path): entry for entry in entries}
    with closing(examine_files(model, [entry.path for entry in by_path.values()], options)) as examined:
        for prediction, kind in examined:
            entry = by_path[str(prediction.path)]
            yield Answer(entry.name, kind, prediction, entry.truth)
