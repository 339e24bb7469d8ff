"""`gesture evaluate`: how well a model names labelled frames."""

import json
from pathlib import Path
from typing import Annotated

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
from gesture.cli.reports import EVALUATION, FormatOption, check_report_name, print_figures, report_destination


def evaluate(
    dirs: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[DIR...|TABLE.csv]",
            help="Folders of <label>/<file>, or a table of labels. Default: the bundled samples.",
        ),
    ] = None,
    model: ModelOption = None,
    form: FormatOption = "table",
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

    check_report_name(report)
    options = read_options(kind, near, size)
    recognizer = Recognizer.load(model)
    inputs = inputs_of(recognizer, dirs or [], layout, options)
    if report is not None:
        inputs.protect(report, "--report", model)
    for line in inputs.lines:
        say(printable(line))
    with report_destination(report, EVALUATION) as write_report:
        with tqdm(unit="file", leave=False, dynamic_ncols=True, disable=None) as bar:

            def show_progress(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            evaluation = measure(recognizer, dirs or [], options, show_progress, inputs)
        if write_report:
            from gesture.evaluation.report import html_report

            write_report(html_report(evaluation, model.name if model else None))

    for failure in evaluation.failure_lines:
        say(printable(failure))
    print_figures(json.dumps(Figures.of(evaluation).to_dict()) if form == "json" else text_report(evaluation))
    if report is not None:
        say(f"The report is in {report}")
    if evaluation.failures:
        raise typer.Exit(SOME_FAILED)
