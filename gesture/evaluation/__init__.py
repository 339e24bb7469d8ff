"""Measures a model on labelled frames. Private: the command and `gesture.evaluate` are the interface."""

from collections.abc import Callable, Sequence
from pathlib import Path

from gesture.bundled import bundled
from gesture.evaluation.entries import examine_entries
from gesture.evaluation.omissions import Omissions
from gesture.evaluation.result import Evaluation, summarise
from gesture.model.model import Model
from gesture.sources.datasets.entry import Layout
from gesture.sources.datasets.gather import Inputs, gather_labelled
from gesture.sources.frame import ReadOptions

SAMPLES_TITLE = "The bundled samples"


def inputs_of(model: Model, dirs: Sequence[Path], layout: Layout | None = None) -> Inputs:
    """With no `dirs`, the bundled samples."""
    return gather_labelled(dirs or [bundled("samples")], layout, model.labels)


def evaluate(
    model: Model,
    dirs: Sequence[Path] = (),
    options: ReadOptions | None = None,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
    inputs: Inputs | None = None,
) -> Evaluation:
    """`inputs` are those of `dirs`, where the caller has gathered them. Progress is counted in files."""
    options = options or ReadOptions()
    inputs = inputs or inputs_of(model, dirs)
    entries = inputs.entries
    answers, reached = [], set()
    for answer in examine_entries(model, entries, options):
        answers.append(answer)
        reached.add(answer.prediction.path)
        on_progress(len(reached), len(entries))
    rendered = all(folder.resolve() == bundled("samples") for folder in dirs)
    source = SAMPLES_TITLE if rendered else ", ".join(folder.resolve().name for folder in dirs)
    return summarise(model, answers, source, options, rendered, Omissions.of(inputs, dirs))
