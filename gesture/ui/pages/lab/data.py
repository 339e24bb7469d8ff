"""What the Lab experiments on. Each set knows the lines of Python that make it."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from skimage.feature import hog

from gesture.dataset import Dataset
from gesture.errors import InputError
from gesture.model.hog import BLOCK
from svm.model_selection import Split, stratified_folds

FOLDS = 5
MOST_HANDS = 600  # the map takes hundreds of fits


@dataclass(frozen=True, eq=False)
class Data:
    X: np.ndarray
    y: np.ndarray
    imports: list[str]
    lines: list[str]  # they make X and y, and `groups` if there are any
    groups: np.ndarray | None = None
    patches: np.ndarray | None = None
    names: list[str] | None = None
    notes: tuple[str, ...] = ()

    @property
    def labels(self) -> list[str]:
        return np.unique(self.y).tolist()

    @cached_property
    def folds(self) -> list[Split]:
        """No more than there are groups of the scarcest label, so that each fold tests every label."""
        groups = np.arange(len(self.y)) if self.groups is None else self.groups
        return stratified_folds(self.y, min(FOLDS, _fewest_groups(self.y, groups)), groups=self.groups)


def xor() -> Data:
    """Four clouds. Those in opposite corners are one class, so no line parts the two."""
    corners = np.tile([[1, 1], [-1, -1], [1, -1], [-1, 1]], (20, 1))
    X = corners + np.random.default_rng(0).normal(0, 0.35, (80, 2))
    y = np.where(corners[:, 0] == corners[:, 1], "same", "different")
    lines = [
        "corners = np.tile([[1, 1], [-1, -1], [1, -1], [-1, 1]], (20, 1))",
        "X = corners + np.random.default_rng(0).normal(0, 0.35, (80, 2))",
        'y = np.where(corners[:, 0] == corners[:, 1], "same", "different")',
    ]
    return Data(X, y, [], lines)


def hands(dataset: Dataset, folder: Path | None, orientations: int, cell: int) -> Data:
    """The HOG of what `load_dataset` gave for `folder`."""
    counts = Counter(dataset.labels.tolist())
    usable = sorted(label for label, count in counts.items() if count > 1)
    if len(usable) < 2:
        raise InputError(
            "the Lab needs two gestures with at least two hands each; add them on the Teach page"
        )
    share = math.inf if counts.total() <= MOST_HANDS else max(FOLDS, MOST_HANDS // len(usable))
    steps = {label: max(1, math.ceil(counts[label] / share)) for label in usable}
    kept = np.concatenate([np.flatnonzero(dataset.labels == k)[::n] for k, n in steps.items()])
    if len(kept) == counts.total():
        kept.sort()

    given = "" if folder is None else f"{str(folder)!r}, kind={dataset.kind!r}"
    lines, notes, rows = [f"data = gesture.load_dataset({given})"], [], ""
    if len(kept) < counts.total():
        rows = "[kept]"
        lines += [
            f"steps = {steps!r}",
            "kept = np.concatenate([np.flatnonzero(data.labels == k)[::n] for k, n in steps.items()])",
        ]
        notes.append(f"The Lab uses {len(kept):,} of the {counts.total():,} hands, evenly spaced.")
    if single := sorted(counts.keys() - usable):
        notes.append(f"One hand can't be both learnt and tested, so this leaves out {', '.join(single)}.")

    patches, y, groups = dataset.patches[kept], dataset.labels[kept], dataset.groups[kept]
    arguments = (orientations, (cell, cell), (BLOCK, BLOCK))
    X = np.array([hog(patch, *arguments) for patch in patches])
    lines += [
        f"X = np.array([hog(patch, {', '.join(map(str, arguments))}) for patch in data.patches{rows}])",
        f"y = data.labels{rows}",
    ]
    has_takes = len(np.unique(groups)) < len(groups)
    if can_hold_out := has_takes and _fewest_groups(y, groups) > 1:
        lines.append(f"groups = data.groups{rows}")
    elif has_takes:
        notes.append(
            "A gesture comes from only one take or person, so frames are held out one by one. Their "
            "near-copies are trained on, which flatters the accuracy."
        )
    imports = ["import gesture", "from skimage.feature import hog"]
    names = [Path(dataset.paths[row]).name for row in kept]
    return Data(X, y, imports, lines, groups if can_hold_out else None, patches, names, tuple(notes))


def _fewest_groups(y: np.ndarray, groups: np.ndarray) -> int:
    return min(len(np.unique(groups[y == label])) for label in np.unique(y))
