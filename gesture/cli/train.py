"""`gesture train`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from gesture.batch.records import printable
from gesture.cli.options import (
    SOME_FAILED,
    KindOption,
    LayoutOption,
    NearOption,
    SizeOption,
    read_options,
    say,
)
from gesture.cli.reports import TRAINING, FormatOption, check_report_name, print_figures, report_destination
from gesture.errors import InputError


def train(
    dirs: Annotated[
        list[Path],
        typer.Argument(
            metavar="DIR...|TABLE.csv",
            help="Folders of <label>/[<take>/]<file>, one for each person, or a table of labels.",
        ),
    ],
    output: Annotated[Path, typer.Option("--output", metavar="FILE.npz", help="Where to save the model.")],
    extend: Annotated[
        bool, typer.Option("--extend", help="Keep a model's gestures, and add to them.")
    ] = False,
    model: Annotated[
        Path | None,
        typer.Option(
            "--model", metavar="BASE", help="The model to extend: a file, or signs. Default: the digits."
        ),
    ] = None,
    kind: KindOption = None,
    near: NearOption = None,
    size: SizeOption = None,
    layout: LayoutOption = None,
    C: Annotated[
        float | None, typer.Option("--C", metavar="X", help="The cost of an error. Default: searched.")
    ] = None,
    gamma: Annotated[
        float | None, typer.Option(metavar="X", help="Of the RBF kernel. Default: searched.")
    ] = None,
    folds: Annotated[
        str | None,
        typer.Option(metavar="N|person", help="Folds for the accuracy, or one for each person. Default: 3."),
    ] = None,
    form: FormatOption = "table",
    report: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE.html", help="Write the matrix, the learning curve and the map to one file."
        ),
    ] = None,
) -> None:
    """Learn gestures from labelled frames, and say how well that went."""
    from tqdm import tqdm

    from gesture.batch.labelled import labelled_inputs
    from gesture.evaluation.omissions import Omissions
    from gesture.model.destination import model_destination
    from gesture.recognizer import Recognizer
    from gesture.training.options import TrainOptions
    from gesture.training.panels import html_report
    from gesture.training.report import Progress, Skipped, report_record, report_text
    from gesture.training.teach import teach

    if model is not None and not extend:
        raise InputError("--model names the model to extend, so it needs --extend")
    check_report_name(report)
    count: Any = int(folds) if folds and folds.isdecimal() else folds
    given = TrainOptions(C, gamma, count)
    options = read_options(kind, near, size)
    base = Recognizer.load(model) if extend else None
    inputs = labelled_inputs(dirs, layout, base, options)
    inputs.protect(output, "--output")
    for line in inputs.lines:
        say(printable(line))
    skipped: list[Skipped] = []
    with model_destination(output) as save, report_destination(report, TRAINING) as write_report:
        try:
            with tqdm(disable=None, leave=False, bar_format="{l_bar}{bar}| {elapsed}") as bar:

                def show(progress: Progress) -> None:
                    bar.desc, bar.total, bar.n = progress.stage, progress.total, progress.done
                    bar.refresh()

                taught = teach(inputs.entries, base, options, show, skipped.append, given)
        finally:
            for file in skipped:
                say(printable(f"skipped {file.path}: {file.reason}"))
        kept = save(taught.classifiers)
        record = {"kinds": report_record(taught.classifiers), "skipped": [*map(asdict, skipped)]}
        print_figures(json.dumps(record) if form == "json" else report_text(taught.classifiers))
        say(f"saved {output}" + (f"; the model that it replaces is kept as {kept}" if kept else ""))
        if write_report:
            notes = Omissions.of(inputs, dirs).shareable().notes
            write_report(html_report(taught.classifiers, output.name, notes, skipped))
            say(f"The report is in {report}")
    if any(file.failed for file in skipped):
        raise typer.Exit(SOME_FAILED)
