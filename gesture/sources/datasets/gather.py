"""The one way in: from the paths, folders, zips, tables and uploads that a user gave, to entries."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from gesture.errors import InputError
from gesture.remedies import USE_PEOPLE, USE_TABLE
from gesture.sources.datasets.entry import Entry, Layout
from gesture.sources.datasets.labels import spellings
from gesture.sources.datasets.layouts import EXAMPLES, Place, place_of, shared_subfolders, wrapping
from gesture.sources.datasets.trees import Given, Tree, trees_of
from gesture.sources.readers.headerless import metadata_path
from gesture.sources.readers.label_table import SUFFIXES, is_label_table, read_label_table

_MOST_NAMED = 3


@dataclass(frozen=True)
class Inputs:
    entries: list[Entry] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)  # files in folders that hold no frame
    unlabelled: list[str] = field(default_factory=list)  # frames that no folder or row gives a label
    warnings: list[str] = field(default_factory=list)  # to be said before the work starts
    files: list[Path] = field(default_factory=list)  # all frames and tables, so that none is written over

    @property
    def notes(self) -> list[str]:
        """What was left out, a line for each reason."""
        reasons = {"as no frames": self.passed_over, "for want of a label": self.unlabelled}
        return [f"Skipped {reason}: {_some(names)}" for reason, names in reasons.items() if names]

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
        raise InputError(f"no frames in {_some([str(tree.shown) for tree in trees])}{others}")
    return inputs


def gather_labelled(
    given: Given, layout: Layout | None = None, known: Collection[str] = (), prefer_table: bool = False
) -> Inputs:
    """The entries of labelled folders, zips of them, and tables of labels. Each file comes once.

    Without a `layout` it is `label`, with a warning if the folders look like `person/label`.
    Where several things are given and nothing else names the people, each is one person.
    `known` are the labels of the model at hand: they settle spellings, and where a zip's labels begin.
    A table that lies at the top of a folder or zip is used if the folders don't tell two labels apart,
    or with `prefer_table`. An entry with a `problem`, such as a damaged zip, has no label.
    """
    if layout is not None and layout not in EXAMPLES:
        raise InputError(f"the layout is {' or '.join(EXAMPLES)}, not {layout!r}")
    trees = trees_of(given, once=True)
    labeller = _Labeller(layout, known, prefer_table)
    entries = labeller.entries(trees)
    if all(entry.problem for entry in entries):
        raise InputError(f"{entries[0].shown}: {entries[0].problem}" if entries else "no folder was given")
    entries = _each_once(entries, spellings((entry.label for entry in entries), known))
    used = {*(entry.path for entry in entries), *labeller.tables}
    return Inputs(
        entries,
        [tree.show(file) for tree in trees for file in tree.passed_over if file not in used],
        [tree.show(file) for tree in trees for file in tree.files if file not in used],
        labeller.warnings,
        [*used, *(tree.given for tree in trees), *(file for tree in trees for file in tree.files)],
    )


@dataclass
class _Labeller:
    layout: Layout | None
    known: Collection[str]
    prefer_table: bool
    warnings: list[str] = field(default_factory=list)
    tables: list[Path] = field(default_factory=list)  # those that were read

    def entries(self, trees: list[Tree]) -> list[Entry]:
        if any(is_label_table(tree.given) for tree in trees):
            # What comes with a table may be the frames that it lists, as when all are uploaded together.
            return self._with_tables(trees)
        folders = [tree for tree in trees if tree.is_folder]
        flat = not any(_table_in(tree) or any(map(tree.folders, tree.files)) for tree in folders)
        if len(folders) > 1 and flat and self.layout != "person/label":
            return [entry for tree in trees for entry in _as_one_label(tree)]
        return _by_owner([(tree, self._of_tree(tree)) for tree in trees])

    def _with_tables(self, trees: list[Tree]) -> list[Entry]:
        tables = [(tree, self._of_table(tree, tree.given)) for tree in trees if is_label_table(tree.given)]
        listed = {entry.path for _, entries in tables for entry in entries}
        others = [
            tree for tree in trees if (tree.is_folder or tree.problem) and listed.isdisjoint(tree.files)
        ]
        return _by_owner([*tables, *((tree, self._of_tree(tree)) for tree in others)])

    def _of_tree(self, tree: Tree) -> list[Entry]:
        if not tree.is_folder:
            return (
                self._of_table(tree, tree.given) if tree.given.suffix.lower() in SUFFIXES else _refused(tree)
            )
        layout = self.layout or "label"
        places = _places(tree, layout, self.known)
        if table := _table_in(tree):
            if self.prefer_table or len({place.label for place in places.values()}) < 2:
                return self._of_table(tree, table)
            self.warnings.append(
                f"{tree.shown}: the labels are taken from its folders. To use {table.name}, {USE_TABLE}"
            )
        elif self.prefer_table:
            raise InputError(f"{tree.shown}: no table with the columns `file` and `label` lies at its top")
        if not places:
            raise InputError(f"{tree.shown}: no labelled frames; put them in {EXAMPLES[layout]}")
        if self.layout is None and (names := shared_subfolders(list(places.values()), self.known)):
            self.warnings.append(
                f"{tree.shown}: its folders hold the same subfolders ({_some(names)}), which are read as "
                f"takes. If the folders are people and the subfolders gestures, {USE_PEOPLE}"
            )
        return [replace(tree.entry(file), **place._asdict()) for file, place in places.items()]

    def _of_table(self, tree: Tree, table: Path) -> list[Entry]:
        try:
            rows = read_label_table(table, within=tree.scratch.path if tree.scratch else None)
        except InputError as error:
            raise InputError(str(error).replace(str(table), tree.show(table), 1)) from error
        self.tables.append(table)
        above = tree.prefix.parts if tree.is_folder else tree.prefix.parts[:-1]
        return [
            Entry(
                row.path,
                "/".join((*above, row.name)),
                tree.show(row.path),
                row.label,
                row.take,
                row.person,
                scratch=tree.scratch,
            )
            for row in rows
        ]


def _places(tree: Tree, layout: Layout, known: Collection[str]) -> dict[Path, Place]:
    if tree.is_zip:
        tree.wrappers = wrapping({*map(tree.folders, tree.files)}, layout, known)
    depth = len(tree.wrappers)
    wrapped = (file for file in tree.files if tree.inside(file)[:depth] == tree.wrappers)
    return {file: place for file in wrapped if (place := place_of(tree.folders(file), layout))}


def _table_in(tree: Tree) -> Path | None:
    """The one table of labels at the top of a folder, or of what a zip wraps."""
    places = [tree.inside(file)[:-1] for file in (*tree.files, *tree.passed_over)]
    top = tuple(os.path.commonprefix(places)) if tree.is_zip else ()  # noqa: RUF071 (parts)
    tables = [file for file in tree.passed_over if tree.inside(file)[:-1] == top and is_label_table(file)]
    return tables[0] if len(tables) == 1 else None


def _as_one_label(tree: Tree) -> list[Entry]:
    """One of several folders that hold frames and no folders, as `set/*` gives them."""
    if not tree.is_folder:
        return _refused(tree)
    label = tree.given.stem if tree.is_zip else tree.prefix.name
    return [replace(tree.entry(file), label=label) for file in tree.files]


def _refused(tree: Tree) -> list[Entry]:
    """A damaged zip gets its row, and leaves the others to be measured. Any other file is a slip."""
    if tree.problem:
        return [tree.entry(tree.root)]
    if not os.path.exists(tree.root):  # noqa: PTH110 (Path.exists may raise)
        raise InputError(f"{tree.shown}: no such folder")
    raise InputError(f"{tree.shown}: not a folder, a zip or a table of labels")


def _by_owner(sets: list[tuple[Tree, list[Entry]]]) -> list[Entry]:
    if sum(not tree.problem for tree, _ in sets) == 1:
        return [entry for _, entries in sets for entry in entries]
    return [
        entry if entry.person or entry.problem else replace(entry, person=tree.prefix.as_posix())
        for tree, entries in sets
        for entry in entries
    ]


def _each_once(entries: list[Entry], usual: dict[str, str]) -> list[Entry]:
    first: dict[Path, Entry] = {}
    for entry in entries:
        if usual[entry.label] != entry.label:
            entry = replace(entry, label=usual[entry.label])
        if (label := first.setdefault(entry.path, entry).label) != entry.label:
            raise InputError(f"{entry.shown} is given twice, as {label!r} and as {entry.label!r}")
    return list(first.values())


def _some(names: Sequence[str]) -> str:
    more = len(names) - _MOST_NAMED
    return ", ".join(names[:_MOST_NAMED]) + (f" and {more:,} more" if more > 0 else "")
