"""Classifies many files: a row for each hand or empty frame, in order, with memory that stays flat."""

import os
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import groupby, islice
from pathlib import Path

import cv2

from gesture.batch.records import NOT_WRITTEN
from gesture.errors import GestureError
from gesture.hands.hand import Hands
from gesture.model.model import Model
from gesture.model.prediction import DEFAULT_MIN_CONFIDENCE, Prediction
from gesture.sources import read_frame, read_frames
from gesture.sources.arrays import AS_FOUND
from gesture.sources.entry import Entry
from gesture.sources.files import is_recording
from gesture.sources.folders import ANNOTATED
from gesture.sources.frame import Frame, Kind, ReadOptions

_STILLS_PER_TASK = 8
_FRAMES_PER_JOB = 200  # fewer don't repay starting a process
_MOST_JOBS = 8  # unless asked for: each holds its own copy of the model

Row = tuple[Prediction, Kind | None]  # no kind: the file could not be read
_Item = Path | Frame | Prediction  # a still, a recording's frame, or the error that ended a recording


def classify_files(
    model: Model,
    files: Iterable[Path],
    options: ReadOptions = AS_FOUND,
    min_confidence: float = DEFAULT_MIN_CONFIDENCE,
    jobs: int | None = None,
    annotate: Path | None = None,
) -> Generator[Prediction, None, None]:
    """At least one prediction for each file. What fails becomes an `error` row, and the run goes on."""
    with closing(examine_files(model, files, options, min_confidence, jobs, annotate)) as rows:
        yield from (prediction for prediction, _ in rows)


def examine_files(
    model: Model,
    files: Iterable[Path],
    options: ReadOptions = AS_FOUND,
    min_confidence: float = DEFAULT_MIN_CONFIDENCE,
    jobs: int | None = None,
    annotate: Path | None = None,
) -> Generator[Row, None, None]:
    """`classify_files`, with each frame's kind. With `jobs` None, the amount of work decides."""
    files = list(files)
    examiner = _Examiner(model, options, min_confidence, annotate, _common_folder(files if annotate else []))
    jobs = jobs or _default_jobs(files)
    with closing(_tasks(files, options)) as tasks:
        if jobs == 1:
            yield from (row for task in tasks for item in task for row in examiner.rows([item]))
            return
        from gesture.batch.workers import ordered_map

        with closing(ordered_map(examiner.rows, tasks, jobs)) as results:
            yield from (row for rows in results for row in rows)


def examine_entries(
    model: Model, entries: Sequence[Entry], options: ReadOptions = AS_FOUND
) -> Generator[tuple[Entry, Prediction, Kind | None], None, None]:
    """At least one row for each entry, in order. A prediction's path is where the file can be read."""
    readable = {str(entry.path): entry for entry in entries if not entry.problem}
    for entry in entries:
        if entry.problem:
            yield entry, Prediction(path=str(entry.path), status="error", message=entry.problem), None
    with closing(examine_files(model, [entry.path for entry in readable.values()], options)) as rows:
        yield from ((readable[str(prediction.path)], prediction, kind) for prediction, kind in rows)


def _default_jobs(files: list[Path]) -> int:
    worth = sum(_FRAMES_PER_JOB if is_recording(file) else 1 for file in files) // _FRAMES_PER_JOB
    if worth < 2:
        return 1
    from joblib import cpu_count  # knows a container's share, unlike os.cpu_count

    return min(worth, cpu_count(), _MOST_JOBS)


def _tasks(files: list[Path], options: ReadOptions) -> Generator[list[_Item], None, None]:
    """Stills go out by name, a few at once. Recordings are decoded here, so all jobs share a long one."""
    for are_recordings, run in groupby(files, is_recording):
        if are_recordings:
            yield from ([item] for path in run for item in _recorded(path, options))
        else:
            while stills := list[_Item](islice(run, _STILLS_PER_TASK)):
                yield stills


def _recorded(path: Path, options: ReadOptions) -> Iterator[_Item]:
    try:
        yield from read_frames(path, options)
    except Exception as error:
        yield _error_row(str(path), None, error)


def _error_row(path: str | None, index: int | None, error: Exception) -> Prediction:
    cause = str(error) if isinstance(error, GestureError) else f"{type(error).__name__}: {error}"
    return Prediction(path=path, frame=index, status="error", message=" ".join(cause.split()))


def _common_folder(files: list[Path]) -> Path | None:
    try:
        return Path(os.path.commonpath({_absolute(file).parent for file in files}))
    except ValueError:  # no files, or several drives
        return None


def _absolute(path: str | Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (resolve would follow links out of the folder)


@dataclass(frozen=True)
class _Examiner:
    """All that a job needs. It is sent to each worker once."""

    model: Model
    options: ReadOptions
    min_confidence: float
    annotate: Path | None
    inputs_folder: Path | None

    def rows(self, items: list[_Item]) -> list[Row]:
        return [row for item in items for row in self._rows_of(item)]

    def _rows_of(self, item: _Item) -> list[Row]:
        if isinstance(item, Prediction):
            return [(item, None)]
        frame = None
        try:
            frame = item if isinstance(item, Frame) else read_frame(item, self.options)
            predictions, hands = self.model.examine(frame, self.min_confidence)
            if self.annotate is not None and predictions[0].status != "error":
                predictions = self._with_picture(self.annotate, frame, hands, predictions)
        except Exception as error:  # one odd frame must not end a run of thousands
            if frame is None:
                return [(_error_row(str(item), None, error), None)]
            predictions = [_error_row(frame.path, frame.index, error)]
        return [(prediction, frame.kind) for prediction in predictions]

    def _with_picture(
        self, folder: Path, frame: Frame, hands: Hands, predictions: list[Prediction]
    ) -> list[Prediction]:
        """Write the annotated frame, in folders like those of the inputs. A failure goes into the message."""
        from gesture.drawing.pictures import annotate

        source = _absolute(frame.path or "frame")
        place = source.relative_to(self.inputs_folder or source.anchor)
        number = "" if frame.index is None else f".{frame.index:06d}"
        suffix = ".jpg" if frame.kind == "colour" else ".png"
        target = folder / place.with_name(f"{place.name}{number}{ANNOTATED}{suffix}")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(cv2.imencode(suffix, annotate(frame, hands, predictions))[1].tobytes())
        except OSError as error:
            message = f"{NOT_WRITTEN} {target}: {error.strerror}"
            return [replace(prediction, message=message) for prediction in predictions]
        return predictions
