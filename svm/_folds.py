"""Dealing samples into folds."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from svm import _checks as checks

Folds = int | Iterable[tuple[np.ndarray, np.ndarray]]


class Split(NamedTuple):
    """Sample numbers. A list of these also serves as scikit-learn's `cv`."""

    training: np.ndarray
    validation: np.ndarray


def assign_folds(codes: np.ndarray, groups: np.ndarray, n_folds: int, seed: int) -> np.ndarray:
    """Each sample's fold. Groups stay whole, and every class is spread as evenly as they allow.

    `codes` and `groups` number the classes and groups from 0. Each group in turn, the largest first,
    joins the fold that has the least of its classes so far or, among equals, the smallest fold.
    """
    contents = np.zeros((groups.max() + 1, codes.max() + 1))
    np.add.at(contents, (groups, codes), 1)
    sizes = contents.sum(axis=1)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    order = shuffled[np.lexsort((contents.argmax(axis=1)[shuffled], -sizes[shuffled]))]

    shares = contents / contents.sum(axis=0) ** 2
    filled, totals = np.zeros((n_folds, contents.shape[1])), np.zeros(n_folds)
    fold_of_group = np.empty(len(sizes), np.intp)
    for group in order:
        fold = np.lexsort((totals, filled @ shares[group]))[0]
        fold_of_group[group] = fold
        filled[fold] += contents[group]
        totals[fold] += sizes[group]
    return fold_of_group[groups]


def stratified_folds(
    y: ArrayLike, n_folds: int = 5, *, groups: ArrayLike | None = None, seed: int = 0
) -> list[Split]:
    """K-fold splits that keep each class's share, and keep samples with the same `groups` value together."""
    codes = checks.encode(y, None, "y")[1]
    group_codes = checks.encode_groups(groups, len(codes))
    if checks.whole(n_folds, "n_folds", 2) > (count := group_codes.max() + 1):
        unit = "samples" if groups is None else "groups"
        raise ValueError(f"{n_folds} folds need at least {n_folds} {unit}, but there are only {count}")
    return _splits(assign_folds(codes, group_codes, n_folds, seed))


def leave_one_out(y: ArrayLike, *, groups: ArrayLike | None = None) -> list[Split]:
    """One split for each sample or, with `groups`, for each group."""
    group_codes = checks.encode_groups(groups, len(checks.as_column(y, None, "y")))
    if group_codes.max() == 0:
        raise ValueError(f"leaving one out needs at least two {'samples' if groups is None else 'groups'}")
    return _splits(group_codes)


def as_splits(folds: Folds, y: ArrayLike, groups: ArrayLike | None) -> list[Split]:
    """The splits that a `folds` argument stands for."""
    if not isinstance(folds, Iterable):
        return stratified_folds(y, folds, groups=groups)
    everything = np.arange(len(np.asarray(y)))
    splits = [Split(everything[training], everything[validation]) for training, validation in folds]
    if not splits or not all(len(split.training) and len(split.validation) for split in splits):
        raise ValueError("folds must hold at least one split, each with training and validation samples")
    return splits


def _splits(fold_of: np.ndarray) -> list[Split]:
    return [Split(np.flatnonzero(fold_of != f), np.flatnonzero(fold_of == f)) for f in np.unique(fold_of)]
