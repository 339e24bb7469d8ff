"""The files of a run, and their way through the recognizer."""

from collections.abc import Generator, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from gesture.batch import examine_files
from gesture.evaluation.answers import Answer
from gesture.frame import ReadOptions
from gesture.recognizer import Recognizer
from gesture.sources import labelled_files


@dataclass(frozen=True)
class Entry:
    path: Path
    name: str  # the file, as the user knows it
    truth: str = ""


def labelled_entries(dirs: Sequence[Path]) -> list[Entry]:
    """Names start at the label, or at the folder's own name if there are several folders."""
    return [
        Entry(
            file.path,
            file.path.relative_to(file.root.parent if len(dirs) > 1 else file.root).as_posix(),
            file.label,
        )
        for file in labelled_files(dirs)
    ]


def examine_entries(
    recognizer: Recognizer, entries: Iterable[Entry], options: ReadOptions
) -> Generator[Answer, None, None]:
    """An answer for each frame, in order."""
    by_path = {str(entry.path): entry for entry in entries}
    with closing(examine_files(recognizer, [entry.path for entry in by_path.values()], options)) as examined:
        for prediction, kind in examined:
            entry = by_path[str(prediction.path)]
            yield Answer(entry.name, kind, prediction, entry.truth)
