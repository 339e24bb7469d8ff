"""Which frames can test a model: those that neither it nor its base has learnt from, in any copy."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gesture.model.seen import SeenFrames
from gesture.training.copies import COPIED_SHARE, copies_among, record_of, take_key
from gesture.training.folds import FoldCount, Folds, make_folds
from gesture.training.samples import Sample
from gesture.training.search import FOLDS
from svm.model_selection import Split


@dataclass(frozen=True)
class HeldOut:
    folds: Folds  # by person, take or stretch, before any frame was struck from them
    splits: list[Split]  # the same, with only fair tests left in `validation`
    base: SeenFrames
    seen_by_base: int = 0  # frames that were struck
    copies: int = 0  # likewise: they were in training too, or a near-copy was
    neighbours: int = 0  # likewise: they share a take with one of those
    part_seen: list[str] = field(default_factory=list)  # labels that only such neighbours could test
    new_people: frozenset[str] = frozenset()
    copied_takes: int = 0  # those that were joined to the take which they copy
    asked: FoldCount | None = None  # by the user


def hold_out(samples: Sequence[Sample], base: SeenFrames, count: FoldCount = FOLDS) -> HeldOut:
    """The frames of a take are much alike, so one that was learnt rules it out, as do many near-copies.

    Where that would leave a label untested, the rest of the take serves, and the figure is optimistic.
    """
    folds = make_folds(samples, np.arange(len(samples)), count)
    if not base.complete:
        return HeldOut(folds, [], base)
    tested = {index for split in folds.splits for index in split.validation.tolist()}
    exact, seen = copies_among(samples, tested, base)
    copies = set()
    for split in folds.splits:
        trained = record_of((samples[index] for index in split.training), SeenFrames())
        same, alike = copies_among(samples, split.validation.tolist(), trained)
        exact |= same
        copies |= alike - seen
    learnt = seen | copies
    sizes, struck = (Counter(take_key(samples[index]) for index in part) for part in (tested, learnt))
    spoilt = {take_key(samples[index]) for index in exact}
    spoilt |= {take for take, number in struck.items() if number >= COPIED_SHARE * sizes[take]}
    clean = {index for index in tested - learnt if take_key(samples[index]) not in spoilt}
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
        frozenset({sample.person for sample in samples} - {person for _, person, _ in spoilt}),
    )
