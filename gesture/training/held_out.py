"""Which frames can test a model: those that neither it nor its base has learnt from, in any copy."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gesture.model.seen import SeenFrames
from gesture.training.folds import Folds, make_folds
from gesture.training.samples import Sample
from gesture.training.search import FOLDS
from svm.model_selection import Split


@dataclass(frozen=True)
class HeldOut:
    folds: Folds  # by person, take or stretch, before any frame was struck from them
    splits: list[Split]  # the same, with only fair tests left in `validation`
    base: SeenFrames
    seen_by_base: int = 0  # frames that were struck
    copies: int = 0  # likewise: they were in training too, under another name
    neighbours: int = 0  # likewise: they share a take with one of those
    part_seen: list[str] = field(default_factory=list)  # labels that only such neighbours could test
    new_people: frozenset[str] = frozenset()


def hold_out(samples: Sequence[Sample], base: SeenFrames) -> HeldOut:
    """The frames of a take are much alike, so one frame that was learnt rules out its take.

    Where that would leave a label untested, the rest of the take serves, and the figure is optimistic.
    """
    folds = make_folds(samples, np.arange(len(samples)), FOLDS)
    if not base.complete:
        return HeldOut(folds, [], base)
    tested = {index for split in folds.splits for index in split.validation.tolist()}
    seen = {index for index in tested if samples[index].digest in base.digests}
    copies = set()
    for split in folds.splits:
        trained = {samples[index].digest for index in split.training} - {b""}
        copies |= {index for index in split.validation.tolist() if samples[index].digest in trained} - seen
    learnt = seen | copies
    spoilt = {_take(samples[index]) for index in learnt}
    clean = {index for index in tested if _take(samples[index]) not in spoilt}
    clean_labels = {samples[index].label for index in clean}
    makeshift = {index for index in tested - learnt if samples[index].label not in clean_labels}
    fair = sorted(clean | makeshift)
    splits = [Split(split.training, np.intersect1d(split.validation, fair)) for split in folds.splits]
    return HeldOut(
        folds,
        [split for split in splits if len(split.validation)],
        base,
        len(seen),
        len(copies),
        len(tested) - len(learnt) - len(fair),
        sorted({samples[index].label for index in makeshift}),
        frozenset({sample.person for sample in samples} - {samples[index].person for index in learnt}),
    )


def _take(sample: Sample) -> tuple[str, str, str]:
    return sample.label, sample.person, sample.take
