"""From labelled files to a model."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from threadpoolctl import threadpool_limits

from gesture.errors import InputError
from gesture.hands import NEWEST_VERSIONS
from gesture.model.classifier import Classifier
from gesture.model.model import Model
from gesture.model.seen import REPORT_KEY, SeenFrames
from gesture.sources.datasets.entry import Entry
from gesture.sources.frame import Kind, ReadOptions
from gesture.sources.pixels.arrays import AS_FOUND
from gesture.training.advice import write_report
from gesture.training.assess import assess
from gesture.training.copies import record_of, take_key, with_copies_together
from gesture.training.extension import ExtendingLearner
from gesture.training.fresh import FreshLearner
from gesture.training.held_out import hold_out
from gesture.training.options import SEARCHED, TrainOptions
from gesture.training.report import OnProgress, Progress, Skipped
from gesture.training.samples import Sample, collect
from gesture.training.search import FOLDS
from gesture.training.testing import scores_on, set_aside


def teach(
    entries: Sequence[Entry],
    base: Model | None = None,
    options: ReadOptions = AS_FOUND,
    on_progress: OnProgress = lambda _: None,
    on_skipped: Callable[[Skipped], None] = lambda _: None,
    given: TrainOptions = SEARCHED,
) -> Model:
    """Each classifier of `base` that gets new samples is extended, on the patch version that it has.

    A test split is never learnt from. Each new report has the figure on it.
    """
    entries, tests = set_aside(entries)
    _check(entries, base, given)
    classifiers = dict(base.classifiers) if base else {}
    versions = {kind: classifier.patch_version for kind, classifier in classifiers.items()}
    found = collect(entries, NEWEST_VERSIONS | versions, options, on_progress, on_skipped)
    usable = [
        kind for kind, samples in found.items() if kind in classifiers or len({s.label for s in samples}) > 1
    ]
    for kind, samples in sorted(found.items()):
        if kind in usable:
            classifiers[kind] = teach_classifier(samples, kind, classifiers.get(kind), on_progress, given)
            continue
        reason = f'they show only "{samples[0].label}", and a new {kind} model needs two labels'
        if not usable:
            raise InputError(
                f"can't learn from the {kind} frames: {reason}; add a gesture or frames of `other`"
            )
        on_skipped(Skipped(f"the {kind} frames", reason, frames=len(samples)))
    model = Model(classifiers)
    if tests:
        for kind, score in scores_on(tests, model, usable, options, on_progress, on_skipped).items():
            classifiers[kind].validation[REPORT_KEY]["test"] = score
    return model


def _check(entries: Sequence[Entry], base: Model | None, given: TrainOptions) -> None:
    if not entries:
        raise InputError("all frames are in a test split, which is never learnt from; add the training split")
    if base and (given.C or given.gamma):
        raise InputError("a model that extends another keeps its C and gamma; train afresh to choose them")
    if given.folds == "person" and len({entry.person for entry in entries} - {None}) < 2:
        raise InputError(
            "leaving one person out takes two people or more: give a folder for each, or name them in a table"
        )


def teach_classifier(
    samples: Sequence[Sample],
    kind: Kind,
    base: Classifier | None = None,
    on_progress: OnProgress = lambda _: None,
    given: TrainOptions = SEARCHED,
) -> Classifier:
    """A classifier that carries its report, and a record of the frames that it has seen."""
    seen = SeenFrames.of(base)
    takes = len(set(map(take_key, samples)))
    samples = with_copies_together(samples)
    held_out = hold_out(samples, seen, given.folds or FOLDS)
    held_out = replace(held_out, copied_takes=takes - len(set(map(take_key, samples))), asked=given.folds)
    stage = f"Training on {kind} frames"
    on_progress(Progress(stage, 0, 1))
    # BLAS sums in an order that depends on its threads, and the same input must give the same model.
    with threadpool_limits(1):
        learner = ExtendingLearner(samples, kind, base) if base else FreshLearner(samples, kind, given)
        assessment = assess(
            learner, samples, held_out, lambda done, total: on_progress(Progress(stage, done, total + 2))
        )
        everything = np.arange(len(samples))
        settings = learner.choose(everything)
        classifier = learner.fit(everything, settings)
    notes = learner.notes() if isinstance(learner, ExtendingLearner) else []
    classifier.validation = {
        **write_report(samples, assessment, settings, notes).as_validation(),
        **record_of(samples, seen).as_validation(),
    }
    classifier.hanging = base.hanging if base else frozenset()
    classifier.takes_doubtful = any(sample.hand.doubtful for sample in samples) or bool(
        base and base.takes_doubtful
    )
    on_progress(Progress(stage, 1, 1))
    return classifier
