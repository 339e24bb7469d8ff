"""The public functions. Like `Recognizer`, they take what the caller gives, and pass it on."""

import warnings
from collections.abc import Iterable
from os import PathLike
from pathlib import Path

from gesture import evaluation
from gesture.batch.labelled import labelled_inputs
from gesture.errors import InputError
from gesture.evaluation.figures import Figures
from gesture.recognizer import Recognizer
from gesture.sources.datasets.entry import Layout
from gesture.sources.frame import Kind, Near, ReadOptions
from gesture.training.folds import FoldCount
from gesture.training.options import TrainOptions
from gesture.training.report import Skipped
from gesture.training.teach import teach

Location = str | PathLike[str]


def train(
    dirs: Location | Iterable[Location],
    *,
    extend: bool = False,
    model: Location | Recognizer | None = None,
    kind: Kind | None = None,
    near: Near | None = None,
    size: tuple[int, int] | None = None,
    layout: Layout | None = None,
    C: float | None = None,
    gamma: float | None = None,
    folds: FoldCount | None = None,
) -> Recognizer:
    """Learns the gestures in one or more labelled folders, zips of them, or tables of labels.

    What the folders stand for is worked out, unless a `layout` such as "person/label" says it.
    With `extend`, the result also keeps the gestures of `model`, which is the shipped one by default.
    `kind`, `near` and `size` overrule how frames are read. Each file that can't be used gives a warning.
    `C` and `gamma` are searched unless given. `folds` is a number, or "person" to leave one out at a time.
    A test split is never learnt from, and the result's `report` has the figure on it.
    """
    given = TrainOptions(C, gamma, folds)
    if model is not None and not extend:
        raise InputError("`model` is the model to extend, so it needs extend=True")
    base = _loaded(model) if extend else None
    inputs = labelled_inputs(_paths(dirs), layout, base, ReadOptions(kind, near, size))
    _warn(inputs.notes)
    skipped: list[Skipped] = []
    try:
        options = ReadOptions(kind, near, size)
        taught = teach(inputs.entries, base, options, on_skipped=skipped.append, given=given)
        return Recognizer(taught.classifiers)
    finally:
        _warn(f"skipped {file.path}: {file.reason}" for file in skipped)


def evaluate(
    dirs: Location | Iterable[Location] | None = None,
    *,
    model: Location | Recognizer | None = None,
    layout: Layout | None = None,
    kind: Kind | None = None,
    near: Near | None = None,
    size: tuple[int, int] | None = None,
) -> Figures:
    """What `gesture evaluate` prints, for the shipped model and the bundled samples by default.

    `dirs`, `layout` and the reading options are those of `train`. What the command says on stderr comes as
    warnings.
    """
    paths = [] if dirs is None else _paths(dirs)
    if dirs is not None and not paths:
        raise InputError("no folder was given")
    recognizer = _loaded(model)
    inputs = evaluation.inputs_of(recognizer, paths, layout, ReadOptions(kind, near, size))
    _warn(inputs.notes)
    result = evaluation.evaluate(recognizer, paths, ReadOptions(kind, near, size), inputs=inputs)
    _warn(result.failure_lines)
    return Figures.of(result)


def _paths(dirs: Location | Iterable[Location]) -> list[Path]:
    return [Path(dirs)] if isinstance(dirs, str | PathLike) else list(map(Path, dirs))


def _loaded(model: Location | Recognizer | None) -> Recognizer:
    return model if isinstance(model, Recognizer) else Recognizer.load(model)


def _warn(lines: Iterable[str]) -> None:
    for line in lines:
        warnings.warn(line, stacklevel=3)
