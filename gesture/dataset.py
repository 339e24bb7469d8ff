"""Labelled frames as arrays, for experiments with a classifier of one's own."""

import warnings
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import get_args

import numpy as np

from gesture.batch.labelled import labelled_inputs
from gesture.bundled import bundled
from gesture.errors import InputError
from gesture.model.hog import hog_features
from gesture.model.prediction import NONE, OTHER
from gesture.sources import read_frames
from gesture.sources.datasets.entry import Entry, Layout
from gesture.sources.frame import Frame, Kind, Near, ReadOptions
from gesture.tracking.search import find_hands


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """A row for each frame in which a hand was found."""

    features: np.ndarray  # (n, 1764) float32, the HOG of each patch
    patches: np.ndarray  # (n, 64, 64) float32, fingers up; from 0, the background, to 1, the nearest
    labels: np.ndarray  # (n,) text
    groups: np.ndarray  # (n,) integers; rows that share one belong on the same side of a split
    paths: list[str]  # the file of each row
    frames: list[int | None]  # its index in a recording; None for a still
    skipped: list[str]  # files that gave no row; a frame of a recording is "<path>#<index>"
    kind: Kind
    splits: np.ndarray  # (n,) "train", "validation" or "test"; empty text where the set names none

    def __repr__(self) -> str:
        labels = ", ".join(np.unique(self.labels))
        return f"<Dataset of {len(self.labels)} {self.kind} hands ({labels}), {len(self.skipped)} skipped>"


def load_dataset(
    dirs: str | PathLike[str] | Iterable[str | PathLike[str]] | None = None,
    *,
    kind: Kind | None = None,
    layout: Layout | None = None,
    near: Near | None = None,
    size: tuple[int, int] | None = None,
) -> Dataset:
    """The hands in labelled folders, zips or tables, as `train` takes them; by default, the bundled samples.

    Depth and colour give patches that can't be compared, so where there are both, `kind` chooses one.
    The groups are the people if several are named, or else the takes; a loose file is a group of its own.
    A file that can't be read is skipped, with a warning that says why.
    """
    if kind not in (None, *get_args(Kind)):
        raise InputError(f'kind must be "depth" or "colour", got {kind!r}')
    options = ReadOptions(None, near, size)
    given = bundled("samples") if dirs is None else dirs
    inputs = labelled_inputs(
        [Path(given)] if isinstance(given, str | PathLike) else [*map(Path, given)], layout, options=options
    )
    for line in inputs.notes:
        warnings.warn(line, stacklevel=2)

    rows: list[tuple[Entry, int | None, np.ndarray]] = []
    skipped, found_kind = [], None
    for entry, frame in _frames(inputs.entries, options):
        if isinstance(frame, InputError):
            warnings.warn(f"skipped {entry.shown}: {frame}", stacklevel=2)
            skipped.append(entry.shown)
        elif kind in (None, frame.kind):
            if found_kind not in (None, frame.kind):
                raise InputError(
                    f"{entry.shown} is a {frame.kind} frame among {found_kind} ones, and their patches can't "
                    'be compared: choose kind="depth" or kind="colour"'
                )
            found_kind = frame.kind
            if hands := find_hands(frame).hands:
                rows.append((entry, frame.index, hands[0].patch))
            else:
                skipped.append(entry.shown if frame.index is None else f"{entry.shown}#{frame.index}")
    if found_kind is None:
        raise InputError(f"no {kind} frame could be read" if kind else "no frame could be read")
    if not rows:
        raise InputError(f"no hand was found in any {found_kind} frame")

    entries, indices, drawn = zip(*rows, strict=True)
    patches = np.array(drawn, np.float32)
    # As in training: what passes for a hand where there is none is no gesture.
    labels = np.array([OTHER if entry.label == NONE else entry.label for entry in entries])
    paths = [entry.shown for entry in entries]
    groups, splits = _groups(entries), np.array([entry.split or "" for entry in entries])
    return Dataset(
        hog_features(patches), patches, labels, groups, paths, list(indices), skipped, found_kind, splits
    )


def _frames(entries: Iterable[Entry], options: ReadOptions) -> Iterator[tuple[Entry, Frame | InputError]]:
    for entry in entries:
        try:
            if entry.problem:
                raise InputError(entry.problem)
            yield from ((entry, frame) for frame in read_frames(entry.path, options))
        except InputError as error:
            yield entry, error


def _groups(entries: Sequence[Entry]) -> np.ndarray:
    several_people = len({entry.person for entry in entries} - {None}) > 1

    def group_of(entry: Entry) -> Hashable:
        if several_people and entry.person:
            return entry.person
        return (entry.label, entry.take) if entry.take else entry.path

    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(group_of(entry), len(numbers)) for entry in entries])
