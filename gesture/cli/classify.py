"""`gesture classify`: a row for every frame."""

import io
import os
import sys
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Annotated, TextIO

import typer

from gesture.batch.records import RESULTS, Format, hand_of, has_failed, lines, printable, summary
from gesture.cli.options import (
    SOME_FAILED,
    KindOption,
    ModelOption,
    NearOption,
    SizeOption,
    read_options,
    say,
)
from gesture.errors import InputError
from gesture.model.prediction import DEFAULT_MIN_CONFIDENCE, MOST_HANDS, Prediction
from gesture.writing.output_file import output_file

_FORMAT_BY_SUFFIX: dict[str, Format] = {".csv": "csv", ".json": "jsonl", ".jsonl": "jsonl"}


def classify(
    paths: Annotated[
        list[Path],
        typer.Argument(metavar="PATH...", readable=False, help="Frames, recordings, folders or zips."),
    ],
    model: ModelOption = None,
    form: Annotated[
        Format | None, typer.Option("--format", help="Default: by the output's suffix, else table.")
    ] = None,
    output: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the rows to this file.")] = None,
    annotate: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Save each frame with its hand outlined and labelled.")
    ] = None,
    jobs: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Processes. Default: by the work and the cores.")
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(metavar="P", help="Below this, a hand is unknown.")
    ] = DEFAULT_MIN_CONFIDENCE,
    kind: KindOption = None,
    near: NearOption = None,
    size: SizeOption = None,
    hands: Annotated[
        int,
        typer.Option(
            metavar="1|2", min=1, max=MOST_HANDS, help="With 2, a row for each hand, from the left."
        ),
    ] = 1,
) -> None:
    """Name the gesture in each frame of files, folders, videos and recordings."""
    from gesture.batch.annotated import AnnotatedFolder
    from gesture.batch.classify import examine_entries
    from gesture.recognizer import Recognizer
    from gesture.sources.datasets.gather import gather

    if not 0 <= min_confidence <= 1:
        raise InputError(f"--min-confidence takes a number from 0 to 1, not {min_confidence:g}")
    options = read_options(kind, near, size)
    form = form or _FORMAT_BY_SUFFIX.get(output.suffix.lower() if output else "", "table")
    recognizer = Recognizer.load(model)
    if not any(map(os.path.exists, paths)):
        raise InputError(printable(f"{', '.join(map(str, paths))}: no such file or folder"))
    inputs = gather(paths)
    if output is not None:
        inputs.protect(output, "--output", model)
    pictures = AnnotatedFolder.checked(annotate, inputs.entries) if annotate else None
    # Only the CSV's columns are worth reading both shipped classifiers for.
    classifiers = recognizer.classifiers.values() if form == "csv" or model else ()
    labels = sorted({label for classifier in classifiers for label in classifier.labels})

    rows = examine_entries(recognizer, inputs.entries, options, min_confidence, jobs, pictures, hands)
    records = (replace(prediction, path=entry.shown) for entry, prediction, _ in rows)
    with (
        _destination(output, form) as stream,
        closing(rows),
        closing(_Progress(len(inputs.entries))) as progress,
    ):
        shows_messages = form == "table" and stream.isatty()
        for line in lines(progress.following(records, tell_failures=not shows_messages), form, labels, hands):
            progress.write(line, stream)
    say(summary(progress.frames, progress.statuses, time.monotonic() - progress.began))
    for note in inputs.notes:
        say(printable(note))
    if progress.last_failure:
        raise typer.Exit(SOME_FAILED)


def _destination(output: Path | None, form: Format) -> AbstractContextManager[TextIO]:
    if output is not None:
        encoding = "utf-8-sig" if form == "csv" else "utf-8"  # without the mark, Excel garbles names
        return output_file(
            output, RESULTS, encoding, lambda rows: say(f"Stopped. The rows so far are in {rows}")
        )
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="")
    return nullcontext(sys.stdout)


class _Progress:
    """Counts the rows as they pass, and keeps a bar below them while stderr is a terminal."""

    def __init__(self, files: int) -> None:
        self.statuses: Counter[str] = Counter()
        self.frames = 0
        self.last_failure = ""
        self.began = time.monotonic()
        self._bar = None
        if sys.stderr.isatty():
            from tqdm import tqdm

            self._bar = tqdm(total=files, unit="file", leave=False, miniters=0, dynamic_ncols=True)

    def following(self, rows: Iterable[Prediction], tell_failures: bool) -> Iterator[Prediction]:
        for row in rows:
            self.statuses[row.status] += 1
            is_new_frame = hand_of(row) in (None, 1)
            self.frames += is_new_frame
            failure = printable(f"{row.path}: {row.message}") if has_failed(row) else ""
            if failure and failure != self.last_failure:  # once for all frames of a recording
                self.last_failure = failure
                if tell_failures:
                    self.write(f"{failure}\n", sys.stderr)
            if self._bar is not None and is_new_frame:
                self._bar.set_postfix_str(f"frame {row.frame}" if row.frame else "", refresh=False)
                self._bar.update(not row.frame and self._bar.n < self._bar.total)
            yield row

    def write(self, line: str, stream: TextIO) -> None:
        if self._bar is not None and stream.isatty():
            self._bar.write(line, file=stream, end="")
        else:
            stream.write(line)
        stream.flush()

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
