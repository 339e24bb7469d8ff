"""`gesture evaluate`: how well a model names labelled frames."""

import io
import json
import re
import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Literal

import typer

from gesture.batch.records import printable
from gesture.cli.options import (
    SOME_FAILED,
    KindOption,
    LayoutOption,
    ModelOption,
    NearOption,
    SizeOption,
    read_options,
    say,
)
from gesture.errors import InputError
from gesture.writing.atomic import replacing
from gesture.writing.destination import FileKind, claimed, write_errors_named

# Every release's report has this policy and this title.
_REPORT_HEAD = re.compile(rb"default-src 'none'.*<title>.*: evaluation</title>", re.DOTALL)
_REPORT = FileKind("a report of `gesture evaluate`", lambda file: bool(_REPORT_HEAD.search(file.read(2**14))))


def evaluate(
    dirs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[DIR...|TABLE.csv]",
            help="Folders of <label>/<file>, or a table of labels. Default: the bundled samples.",
        ),
    ] = None,
    model: ModelOption = None,
    form: Annotated[
        Literal["table", "json"], typer.Option("--format", help="How to print the figures.")
    ] = "table",
    report: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", help="Write charts and the mistakes' stages to one file."),
    ] = None,
    kind: KindOption = None,
    near: NearOption = None,
    size: SizeOption = None,
    layout: LayoutOption = None,
) -> None:
    """Measure a model on labelled frames: accuracy, confusions and more."""
    from tqdm import tqdm

    from gesture.evaluation import evaluate as measure
    from gesture.evaluation import inputs_of
    from gesture.evaluation.figures import Figures
    from gesture.evaluation.text import text_report
    from gesture.recognizer import Recognizer

    if report is not None and report.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--report takes a file name that ends in .html, not {report}")
    options = read_options(kind, near, size)
    recognizer = Recognizer.load(model)
    inputs = inputs_of(recognizer, dirs or [], layout, options)
    if report is not None:
        inputs.protect(report, "--report", model)
    for line in inputs.lines:
        say(printable(line))
    with claimed(report, _REPORT) if report else nullcontext():
        with tqdm(unit="file", leave=False, dynamic_ncols=True, disable=None) as bar:

            def show_progress(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            evaluation = measure(recognizer, dirs or [], options, show_progress, inputs)
        if report is not None:
            from gesture.evaluation.report import html_report

            html = html_report(evaluation, model.name if model else None)
            _REPORT.check_replaceable(report)  # the user may have saved something there meanwhile
            with write_errors_named(report), replacing(report) as file:
                file.write(html.encode(errors="backslashreplace"))

    for failure in evaluation.failure_lines:
        say(printable(failure))
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    print(json.dumps(Figures.of(evaluation).to_dict()) if form == "json" else text_report(evaluation))
    if report is not None:
        say(f"The report is in {report}")
    if evaluation.failures:
        raise typer.Exit(SOME_FAILED)
