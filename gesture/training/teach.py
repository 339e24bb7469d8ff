"""From labelled folders to a recognizer."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from os import PathLike
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from gesture.errors import InputError
from gesture.model.classifier import Classifier
from gesture.recognizer import Recognizer
from gesture.sources.arrays import AS_FOUND
from gesture.sources.frame import Kind, Near, ReadOptions
from gesture.training.advice import write_report
from gesture.training.assess import assess
from gesture.training.extension import ExtendingLearner
from gesture.training.fresh import FreshLearner
from gesture.training.report import OnProgress, Progress, Skipped
from gesture.training.samples import Sample, collect

Location = str | PathLike[str]


def train(
    dirs: Location | Iterable[Location],
    *,
    extend: bool = False,
    model: Location | Recognizer | None = None,
    kind: Kind | None = None,
    near: Near | None = None,
    size: tuple[int, int] | None = None,
) -> Recognizer:
    """Learns the gestures in one or more folders laid out as `<label>/[<take>/]<file>`.

    With `extend`, the result also keeps the gestures of `model`, which is the shipped one by default.
    `kind`, `near` and `size` overrule how frames are read. Each file that can't be used gives a warning.
    """
    if model is not None and not extend:
        raise InputError("`model` is the model to extend, so it needs extend=True")
    base = None
    if extend:
        base = model if isinstance(model, Recognizer) else Recognizer.load(model)
    folders = [Path(dirs)] if isinstance(dirs, str | PathLike) else [Path(folder) for folder in dirs]
    skipped: list[Skipped] = []
    try:
        return teach(folders, base, ReadOptions(kind, near, size), on_skipped=skipped.append)
    finally:
        for file in skipped:
            warnings.warn(f"skipped {file.path}: {file.reason}", stacklevel=2)


def teach(
    dirs: Iterable[Path],
    base: Recognizer | None = None,
    options: ReadOptions = AS_FOUND,
    on_progress: OnProgress = lambda _: None,
    on_skipped: Callable[[Skipped], None] = lambda _: None,
) -> Recognizer:
    """`train` for the command line and the page, which show progress and skipped files their own way."""
    classifiers = dict(base.classifiers) if base else {}
    found = collect(dirs, options, on_progress, on_skipped)
    usable = [
        kind for kind, samples in found.items() if kind in classifiers or len({s.label for s in samples}) > 1
    ]
    for kind, samples in sorted(found.items()):
        if kind in usable:
            classifiers[kind] = teach_classifier(samples, kind, classifiers.get(kind), on_progress)
            continue
        reason = f'they show only "{samples[0].label}", and a new {kind} model needs two labels'
        if not usable:
            raise InputError(
                f"can't learn from the {kind} frames: {reason}; add a gesture or frames of `other`"
            )
        on_skipped(Skipped(f"the {kind} frames", reason))
    return Recognizer(classifiers)


def teach_classifier(
    samples: Sequence[Sample],
    kind: Kind,
    base: Classifier | None = None,
    on_progress: OnProgress = lambda _: None,
) -> Classifier:
    """A classifier that carries its report."""
    stage = f"Training on {kind} frames"
    on_progress(Progress(stage, 0, 1))
    # BLAS sums in an order that depends on its threads, and the same input must give the same model.
    with threadpool_limits(1):
        learner = ExtendingLearner(samples, kind, base) if base else FreshLearner(samples, kind)
        assessment = assess(
            learner, samples, lambda done, total: on_progress(Progress(stage, done, total + 2))
        )
        everything = np.arange(len(samples))
        settings = learner.choose(everything)
        classifier = learner.fit(everything, settings)
    notes = learner.notes() if isinstance(learner, ExtendingLearner) else []
    classifier.validation = write_report(samples, assessment, settings, notes).as_validation()
    on_progress(Progress(stage, 1, 1))
    return classifier
