"""Classifies many files: a row for each hand or empty frame, in order, with memory that stays flat."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

import cv2

from gesture.batch.annotated import AnnotatedFolder
from gesture.batch.records import NOT_WRITTEN
from gesture.errors import GestureError, reason
from gesture.model.model import Model
from gesture.model.prediction import DEFAULT_MIN_CONFIDENCE, Prediction, numbered
from gesture.sources import read_frame, read_frames
from gesture.sources.datasets.entry import Entry
from gesture.sources.frame import Frame, Kind, ReadOptions
from gesture.sources.pixels.arrays import AS_FOUND
from gesture.sources.readers.files import is_recording
from gesture.sources.readers.formats import Recording, format_of
from gesture.writing.atomic import write_whole

_STILLS_PER_TASK = 8
_FRAMES_PER_JOB = 200  # fewer don't repay starting a process
_MOST_JOBS = 8  # unless asked for: each holds its own copy of the model

_Row = tuple[int, Prediction, Kind | None]


class _Item(NamedTuple):
    place: int  # of its entry, which stays in this process
    shown: str
    content: Path | Frame | Prediction  # a still, a recording's frame, or an error that is already known


def examine_entries(
    model: Model,
    entries: Sequence[Entry],
    options: ReadOptions = AS_FOUND,
    min_confidence: float = DEFAULT_MIN_CONFIDENCE,
    jobs: int | None = None,
    annotate: AnnotatedFolder | None = None,
    hands: int = 1,
) -> Generator[tuple[Entry, Prediction, Kind | None], None, None]:
    """At least one row for each entry, in order. What fails becomes an `error` row, and the run goes on.

    A prediction's path is where the file can be read, and a file that can't be read has no kind.
    With `jobs` None, the amount of work decides.
    """
    examiner = _Examiner(model, options, min_confidence, hands, annotate)
    jobs = jobs or _default_jobs(entries)
    with closing(_tasks(entries, options)) as tasks:
        if jobs == 1:
            results = (examiner.rows([item]) for task in tasks for item in task)
        else:
            from gesture.batch.workers import ordered_map

            results = ordered_map(examiner.rows, tasks, jobs)
        with closing(results):
            for rows in results:
                yield from ((entries[place], prediction, kind) for place, prediction, kind in rows)


def _default_jobs(entries: Sequence[Entry]) -> int:
    recordings = sum(isinstance(format_of(entry.path), Recording) for entry in entries)
    worth = recordings + (len(entries) - recordings) // _FRAMES_PER_JOB
    if worth < 2:
        return 1
    from joblib import cpu_count  # knows a container's share, unlike os.cpu_count

    return min(worth, cpu_count(), _MOST_JOBS)


def _tasks(entries: Sequence[Entry], options: ReadOptions) -> Generator[list[_Item], None, None]:
    """Stills go out by name, a few at once. Recordings are decoded here, so all jobs share a long one."""
    items = (
        _Item(place, entry.shown, _error_row(entry.path, entry.problem) if entry.problem else entry.path)
        for place, entry in enumerate(entries)
    )
    for are_recordings, run in groupby(
        items, lambda item: isinstance(item.content, Path) and is_recording(item.content)
    ):
        if are_recordings:
            for item in run:
                frames = _recorded(entries[item.place].path, options)
                yield from ([item._replace(content=frame)] for frame in frames)
        else:
            while stills := list(islice(run, _STILLS_PER_TASK)):
                yield stills


def _recorded(path: Path, options: ReadOptions) -> Iterator[Frame | Prediction]:
    try:
        yield from read_frames(path, options)
    except Exception as error:
        yield _error_row(path, error)


def _error_row(source: Path | Frame, error: Exception | str) -> Prediction:
    path, index = (source.path, source.index) if isinstance(source, Frame) else (str(source), None)
    cause = str(error) if isinstance(error, GestureError | str) else f"{type(error).__name__}: {error}"
    return Prediction(path=path, frame=index, status="error", message=" ".join(cause.split()))


@dataclass(frozen=True)
class _Examiner:
    """All that a job needs. It is sent to each worker once."""

    model: Model
    options: ReadOptions
    min_confidence: float
    hands: int
    annotate: AnnotatedFolder | None

    def rows(self, items: list[_Item]) -> list[_Row]:
        rows: list[_Row] = []
        for item in items:
            predictions, kind = self._examine(item)
            rows += [
                (item.place, prediction, kind)
                for prediction in (numbered(predictions) if self.hands > 1 else predictions)
            ]
        return rows

    def _examine(self, item: _Item) -> tuple[list[Prediction], Kind | None]:
        source = item.content
        if isinstance(source, Prediction):
            return [source], None
        try:
            source = source if isinstance(source, Frame) else read_frame(source, self.options)
            predictions, _ = self.model.examine(source, self.min_confidence, limit=self.hands)
            if self.annotate is not None and predictions[0].status != "error":
                predictions = self._with_picture(
                    self.annotate.path_for(item.shown, source), source, predictions
                )
        except Exception as error:  # one odd frame must not end a run of thousands
            predictions = [_error_row(source, error)]
        return predictions, source.kind if isinstance(source, Frame) else None

    def _with_picture(self, target: Path, frame: Frame, predictions: list[Prediction]) -> list[Prediction]:
        """Writes the annotated frame. A failure goes into the message."""
        from gesture.drawing import draw

        try:
            write_whole(target, cv2.imencode(target.suffix, draw(frame, predictions))[1].tobytes())
        except OSError as error:
            message = f"{NOT_WRITTEN} {target}: {reason(error)}"
            return [replace(prediction, message=message) for prediction in predictions]
        return predictions
