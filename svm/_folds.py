"""Dealing samples into folds."""

import numpy as np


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
