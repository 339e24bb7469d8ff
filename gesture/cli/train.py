"""`gesture train`."""

from pathlib import Path
from typing import Annotated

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
        typer.Option("--model", metavar="BASE", help="The model to extend. Default: the shipped one."),
    ] = None,
    kind: KindOption = None,
    near: NearOption = None,
    size: SizeOption = None,
    layout: LayoutOption = None,
) -> None:
    """Learn gestures from labelled frames, and say how well that went."""
    from tqdm import tqdm

    from gesture.batch.labelled import labelled_inputs
    from gesture.model.destination import model_destination
    from gesture.recognizer import Recognizer
    from gesture.training.report import Progress, Skipped, report_text
    from gesture.training.teach import teach

    if model is not None and not extend:
        raise InputError("--model names the model to extend, so it needs --extend")
    options = read_options(kind, near, size)
    base = Recognizer.load(model) if extend else None
    inputs = labelled_inputs(dirs, layout, base, options)
    inputs.protect(output, "--output")
    for line in inputs.lines:
        say(printable(line))
    skipped: list[Skipped] = []
    with model_destination(output) as save:
        try:
            with tqdm(disable=None, leave=False, bar_format="{l_bar}{bar}| {elapsed}") as bar:

                def show(progress: Progress) -> None:
                    bar.desc, bar.total, bar.n = progress.stage, progress.total, progress.done
                    bar.refresh()

                taught = teach(inputs.entries, base, options, show, skipped.append)
        finally:
            for file in skipped:
                say(printable(f"skipped {file.path}: {file.reason}"))
        kept = save(taught.classifiers)
    print(report_text(taught.classifiers))
    say(f"saved {output}" + (f"; the model that it replaces is kept as {kept}" if kept else ""))
    if any(file.failed for file in skipped):
        raise typer.Exit(SOME_FAILED)
