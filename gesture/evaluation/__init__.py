"""Measures a model on labelled folders. Private to the package: `gesture evaluate` is the interface."""

from collections.abc import Callable, Sequence
from pathlib import Path

from gesture.bundled import bundled
from gesture.evaluation.entries import examine_entries, labelled_entries
from gesture.evaluation.result import Evaluation, summarise
from gesture.model.model import Model
from gesture.sources.frame import ReadOptions

SAMPLES_TITLE = "The bundled samples"


def evaluate(
    model: Model,
    dirs: Sequence[Path] = (),
    options: ReadOptions | None = None,
    on_progress: Callable[[int, int], object] = lambda done, total: None,
) -> Evaluation:
    """With no `dirs`, evaluates the bundled samples. Progress is counted in files."""
    options = options or ReadOptions()
    samples = bundled("samples")
    entries = labelled_entries(dirs or [samples])
    places = {str(entry.path): place for place, entry in enumerate(entries, 1)}
    answers = []
    for answer in examine_entries(model, entries, options):
        answers.append(answer)
        on_progress(places[str(answer.prediction.path)], len(entries))
    rendered = all(folder.resolve() == samples for folder in dirs)
    source = SAMPLES_TITLE if rendered else ", ".join(folder.resolve().name for folder in dirs)
    return summarise(model, answers, source, options, rendered)
