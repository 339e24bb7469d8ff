"""The one way in: from the paths, folders, zips, tables and uploads that a user gave, to entries."""

import os
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from gesture.errors import InputError
from gesture.sources.datasets.entry import Entry, Layout
from gesture.sources.datasets.labelling import Labelling
from gesture.sources.datasets.labels import spellings
from gesture.sources.datasets.layouts import Clues, Place, check_layout, describe, some
from gesture.sources.datasets.trees import Given, trees_of
from gesture.sources.datasets.uploads import Uploads
from gesture.sources.readers.headerless import metadata_path
from gesture.sources.readers.label_table import SUFFIXES


@dataclass(frozen=True)
class Inputs:
    entries: list[Entry] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # files in folders that hold no frame
    unlabelled: list[str] = field(default_factory=list)  # frames that no folder or row gives a label
    remarks: list[str] = field(default_factory=list)  # on the tables and columns that were passed over
    files: list[Path] = field(default_factory=list)  # all frames and tables, so that none is written over
    summary: str = ""  # what was taken for labels, people, takes and splits

    @property
    def notes(self) -> list[str]:
        """What was left out, a line for each reason."""
        reasons = {"as no frames": self.passed_over, "for want of a label": self.unlabelled}
        return self.remarks + [f"Skipped {why}: {some(names)}" for why, names in reasons.items() if names]

    @property
    def lines(self) -> list[str]:
        """All that is to be said before the work starts."""
        return [self.summary] * bool(self.summary) + self.notes

    def protect(self, output: Path, option: str, *others: Path | None) -> None:
        """Refuse an `output` that, by whatever name, is an input, a sidecar of one, or one of `others`."""
        if not os.path.isfile(output):  # noqa: PTH113 (Path.is_file may raise)
            return
        status = output.stat()
        sidecars = map(metadata_path, self.files)
        for file in (*self.files, *sidecars, *filter(None, others)):
            with suppress(OSError):
                if os.path.samestat(status, file.stat()):
                    raise InputError(f"{option} {output} is one of the inputs: choose another name")


def gather(given: Given) -> Inputs:
    """An entry for each file that was named, and for each frame file in the folders and zips that were."""
    trees = trees_of(given)
    inputs = Inputs(
        [tree.entry(file) for tree in trees for file in tree.files],
        [tree.show(file) for tree in trees for file in tree.passed_over],
        files=[*(tree.given for tree in trees), *(file for tree in trees for file in tree.files)],
    )
    if not inputs.entries:
        skipped = inputs.passed_over
        others = f", only other files such as {PurePath(skipped[0]).name}" if skipped else ""
        raise InputError(f"no frames in {some([str(tree.shown) for tree in trees])}{others}")
    return inputs


def gather_labelled(
    given: Given,
    layout: Layout | None = None,
    known: Collection[str] = (),
    guess: Callable[[Path], str | None] | None = None,
    keep_unlabelled: bool = False,
) -> Inputs:
    """The entries of labelled folders, zips of them, and tables of labels. Each file comes once.

    Without a `layout` it is worked out, or AmbiguousLayout names the choices. `known` are the labels of the
    model at hand, and `guess` gives the gesture that it sees in a file: both help to tell labels from people.
    An entry with a `problem`, such as a damaged zip, has no label. With `keep_unlabelled`, nor have those
    of a file, folder or zip in which nothing is labelled.
    """
    if layout is not None:
        check_layout(layout)
    trees = trees_of(given, once=True)
    if (
        len(trees) == 1
        and not trees[0].files
        and any(f.suffix.lower() == ".zip" for f in trees[0].passed_over)
    ):
        # A download is often a folder of zips, with its tables beside them.
        parts = [file for file in trees[0].passed_over if file.suffix.lower() in (".zip", *SUFFIXES)]
        trees = trees_of(replace(given, paths=parts) if isinstance(given, Uploads) else parts)
    labelling = Labelling(trees, layout, Clues(known, guess), keep_unlabelled)
    entries = labelling.entries()
    if all(entry.problem for entry in entries) and not (keep_unlabelled and entries):
        raise InputError(f"{entries[0].shown}: {entries[0].problem}" if entries else "no folder was given")
    entries = _each_once(entries, spellings((entry.label for entry in entries), known))
    used = {*(entry.path for entry in entries), *labelling.tables.read}
    left = [(tree, file) for tree in trees for file in (*tree.files, *tree.passed_over) if file not in used]
    frames = {file for tree in trees if not tree.is_table for file in tree.files}
    unlabelled = [tree.show(file) for tree, file in left if file in frames]
    if len({entry.split for entry in entries}) == 1 and not unlabelled:
        entries = [replace(e, split=None) if e.split else e for e in entries]  # the user chose that part
    places = (Place(entry.label, entry.person, entry.take, entry.split) for entry in entries)
    return Inputs(
        # Each split may have a take of the same name.
        [replace(e, take=f"{e.split}/{e.take}") if e.split and e.take else e for e in entries],
        [tree.show(file) for tree, file in left if file not in frames],
        unlabelled,
        [*labelling.remarks, *labelling.tables.remarks],
        [*used, *(tree.given for tree in trees), *frames],
        f"Read {labelling.method}: {describe(places)}" if labelling.method else "",
    )


def _each_once(entries: list[Entry], usual: dict[str, str]) -> list[Entry]:
    first: dict[Path, Entry] = {}
    for entry in entries:
        if usual[entry.label] != entry.label:
            entry = replace(entry, label=usual[entry.label])
        if (label := first.setdefault(entry.path, entry).label) != entry.label:
            raise InputError(f"{entry.shown} is given twice, as {label!r} and as {entry.label!r}")
    return list(first.values())
