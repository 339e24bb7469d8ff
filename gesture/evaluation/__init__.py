"""Measures a model on labelled frames. Private: the command and `gesture.evaluate` are the interface."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from gesture.batch.labelled import labelled_inputs
from gesture.bundled import bundled
from gesture.evaluation.entries import examine_entries
from gesture.evaluation.omissions import Omissions
from gesture.evaluation.result import Evaluation, summarise
from gesture.model.model import Model
from gesture.sources.datasets.entry import Layout
from gesture.sources.datasets.gather import Inputs
from gesture.sources.frame import ReadOptions
from gesture.sources.pixels.arrays import AS_FOUND

SAMPLES_TITLE = "The bundled samples"


def inputs_of(
    model: Model, dirs: Sequence[Path], layout: Layout | None = None, options: ReadOptions = AS_FOUND
) -> Inputs:
    """With no `dirs`, the bundled samples."""
    inputs = labelled_inputs(dirs or [bundled("samples")], layout, model, options)
    return inputs if dirs else replace(inputs, summary="")


def evaluate(
    model: Model,
    dirs: Sequence[Path] = (),
    options: ReadOptions | None = None,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
    inputs: Inputs | None = None,
) -> Evaluation:
    """`inputs` are those of `dirs`, where the caller has gathered them. Progress is counted in files."""
    options = options or ReadOptions()
    inputs = inputs or inputs_of(model, dirs, options=options)
    entries = inputs.entries
    answers, reached = [], set()
    for answer in examine_entries(model, entries, options):
        answers.append(answer)
        reached.add(answer.prediction.path)
        on_progress(len(reached), len(entries))
    rendered = all(folder.resolve() == bundled("samples") for folder in dirs)
    source = SAMPLES_TITLE if rendered else ", ".join(folder.resolve().name for folder in dirs)
    return summarise(model, answers, source, options, rendered, Omissions.of(inputs, dirs))
