"""Labels all that a user gave: by tables where there are any, and otherwise by folders."""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import filterfalse, takewhile
from pathlib import Path

from gesture.errors import InputError
from gesture.remedies import USE_FOLDERS
from gesture.sources.datasets.entry import Entry, Layout
from gesture.sources.datasets.labels import count_known
from gesture.sources.datasets.layouts import (
    AmbiguousLayout,
    Clues,
    Folders,
    describe,
    infer_layout,
    places_in,
    some,
    unwrapped,
)
from gesture.sources.datasets.names import role_of, split_of
from gesture.sources.datasets.tables import Tables
from gesture.sources.datasets.trees import Tree
from gesture.sources.readers.decoding import read_text
from gesture.sources.readers.label_table import SUFFIXES, NoLabelTable

_GLANCE = 1 << 14  # bytes
_MOST_REMARKS = 3
# Our own results, and the made-up answers that come with a competition, have files and labels too.
_OUR_RESULTS = re.compile(r"\W*path\W+(.*\W)?frame\W+(.*\W)?status\W")
_PLACEHOLDER = re.compile("submission", re.IGNORECASE)


class Labelling:
    def __init__(
        self, trees: Sequence[Tree], layout: Layout | None, clues: Clues, keep_unlabelled: bool
    ) -> None:
        self._trees, self._layout, self._clues, self._keep_unlabelled = trees, layout, clues, keep_unlabelled
        self.tables = Tables(trees)
        self.remarks: list[str] = []
        self._layouts: list[Layout] = []

    @property
    def method(self) -> str:
        tables, layouts = list(self.tables.read.values()), list(dict.fromkeys(self._layouts))
        columns = f" ({', '.join(self.tables.columns)})" * bool(self.tables.columns)
        ways = [f"by {some(tables)}{columns}"] * bool(tables) + [f"as {some(layouts)}"] * bool(layouts)
        return " and ".join(ways)

    def entries(self) -> list[Entry]:
        listed = self._named_tables()
        covered = {file for _, files in listed for file in files}
        rest = [
            tree
            for tree in self._trees
            if not tree.is_table
            and covered.isdisjoint(tree.files)
            and (tree.is_folder or tree.problem or not listed)
        ]
        folders = [tree for tree in rest if tree.is_folder]
        listed += [(tree, files) for tree in folders if (files := self._tables_in(tree))]
        covered.update(file for _, files in listed for file in files)
        sets = [(tree, self.tables.entries_of(files)) for tree, files in listed]
        folders = [tree for tree in folders if covered.isdisjoint(tree.files)]
        entries = [] if sets else self._as_labels(folders)
        if not entries:
            entries = list(_by_owner(sets + [(tree, self._by_folders(tree)) for tree in folders]))
        used = {entry.path for entry in entries}
        bare = [tree for tree in rest if used.isdisjoint(tree.files)]
        return entries + [entry for tree in bare for entry in self._unlabelled(tree, bool(entries))]

    def _named_tables(self) -> list[tuple[Tree, list[Path]]]:
        tables = [(tree, tree.given) for tree in self._trees if tree.is_table]
        if len(self._trees) == 1:
            return [(tree, self.tables.add(tree, table)) for tree, table in tables]
        listed, faults = self._read([each for each in tables if not _PLACEHOLDER.search(each[1].stem)])
        if faults and not listed:
            raise faults[0]
        return listed

    def _tables_in(self, tree: Tree) -> list[Path]:
        """The files that they label."""
        tables = [(tree, file) for file in tree.passed_over if _may_be_table(file)]
        if not tables or (self._layout and len({entry.label for entry in self._by_folders(tree, False)}) > 1):
            return []
        listed, faults = self._read(tables)
        if faults and not listed:
            self._check_folders_serve(tree, faults[0])
        return [file for _, files in listed for file in files]

    def _read(
        self, tables: list[tuple[Tree, Path]]
    ) -> tuple[list[tuple[Tree, list[Path]]], list[InputError]]:
        """The files of each table of labels, and the faults of those that were probably meant as one."""
        listed, faults = [], {}
        for tree, table in tables:
            try:
                listed.append((tree, self.tables.add(tree, table)))
            except NoLabelTable as fault:
                # A walk finds many text files that are meant for something else.
                doubted = (".txt",) if tree.is_table else (".csv", ".tsv", ".txt")
                is_meant = table.suffix.lower() not in doubted or "label" in table.stem.lower()
                if is_meant or len(self._frames_in(table)) > 1:
                    faults[table] = fault
        covered = {file for _, files in listed for file in files}
        for table, error in faults.items():
            # Figures without a whole split would mislead. Only a test split may come without labels.
            is_test = "test" in (split_of(table.stem), split_of(table.parent.name))
            only_tables = all(tree.is_table for tree in self._trees)
            if listed and not is_test and (only_tables or len(self._frames_in(table) - covered) > 1):
                raise error
        self.remarks += [f"Passed over {fault}" for fault in faults.values()][:_MOST_REMARKS]
        return listed, list(faults.values())

    def _frames_in(self, text_file: Path) -> set[Path]:
        """Those that it mentions near its start."""
        with suppress(OSError):
            text = read_text(text_file, _GLANCE)
            cells = {*re.split(r'\s*[\r\n,;\t|"/\\]\s*', text), *re.split(r"[\s/]", text)}
            return {file for cell in cells for file in self._frames.get(cell, ())}
        return set()

    @cached_property
    def _frames(self) -> dict[str, list[Path]]:
        """By name, with and without the suffix. A bare number may be anything."""
        frames = defaultdict(list)
        for file in (file for tree in self._trees for file in tree.files):
            for name in filterfalse(str.isdigit, (file.name, file.stem)):
                frames[name].append(file)
        return frames

    def _check_folders_serve(self, tree: Tree, fault: InputError) -> None:
        """Beside a table that is nearly right, folders serve only if they are named like gestures."""
        files, layout = tree.by_folder(), None
        with suppress(AmbiguousLayout):
            layout = infer_layout(files, self._clues, tree.is_zip)
        if layout is None:
            raise fault
        places = places_in(files, layout).values()
        labels = {place.label for place in places}
        known = count_known(labels, self._clues.known)
        if role_of(labels, self._clues.known) != "label" and 2 * known <= len(labels):
            raise AmbiguousLayout.between(f"{fault}. Or do without the table", {layout: describe(places)})

    def _as_labels(self, trees: list[Tree]) -> list[Entry]:
        """Several folders or zips may be one label each, as `set/*` gives them."""
        if len(trees) < 2 or self._layout not in (None, "label"):
            return []
        files: defaultdict[Folders, list[Path]] = defaultdict(list)
        for tree in trees:
            for folders, own in tree.by_folder().items():
                name = tree.names[-1]
                files[name, *folders[tree.is_zip and folders[:1] == (name,) :]] += own
        is_flat = all(len(folders) == 1 for folders in files)
        layout = self._layout if is_flat else None
        with suppress(AmbiguousLayout):
            # Names that say nothing are people's, if there are labels inside.
            if not self._layout and (
                is_flat
                or role_of({folders[0] for folders in files}, self._clues.known)
                or not any(infer_layout(tree.by_folder(), Clues(self._clues.known)) for tree in trees)
            ):
                layout = infer_layout(files, self._clues)
        if not layout or not layout.startswith("label"):
            return []
        self._layouts.append(layout)
        places = {file: place for at, place in places_in(files, layout).items() for file in files[at]}
        return [replace(t.entry(f), **places[f]._asdict()) for t in trees for f in t.files if f in places]

    def _by_folders(self, tree: Tree, is_final: bool = True) -> list[Entry]:
        files, layout = tree.by_folder(), self._layout
        try:
            if layout is None:
                layout = infer_layout(files, self._clues, tree.is_zip)
            elif tree.is_zip:
                layout = unwrapped(files, layout, self._clues)
        except AmbiguousLayout as doubt:
            raise AmbiguousLayout(f"{tree.shown}: {doubt}", doubt.choices) from None
        if layout is None or not (places := places_in(files, layout)):
            return []
        if is_final:
            wrappers = len([*takewhile("folder".__eq__, layout.split("/"))])
            tree.wrappers = wrappers * tree.is_zip
            self._layouts.append(layout.removeprefix("folder/" * tree.wrappers))
        placed = ((file, places.get(tree.inside(file)[:-1])) for file in tree.files)
        return [replace(tree.entry(file), **place._asdict()) for file, place in placed if place]

    def _unlabelled(self, tree: Tree, has_others: bool) -> list[Entry]:
        """A damaged zip gets its row, and leaves the others to be measured."""
        if not os.path.exists(tree.root):  # noqa: PTH110 (Path.exists may raise)
            raise InputError(f"{tree.shown}: no such folder")
        is_split = any(map(split_of, tree.names))
        if tree.problem or (self._keep_unlabelled and tree.files and not (is_split and has_others)):
            return [tree.entry(file) for file in tree.files]
        if not tree.is_folder:
            raise InputError(f"{tree.shown}: not a folder, a zip or a table of labels")
        if has_others and tree.files and (is_split or self.tables.read):
            return []
        message = f"{tree.shown}: no labelled frames; add a table, or a folder for each label, as in 3/a.png"
        tops = sorted({folders[0] for folders in tree.by_folder() if folders})
        if tops and not self._layout:
            message += f". Its folders ({some(tops)}) are not named like gestures. If they are, {USE_FOLDERS}"
        raise InputError(message)


def _may_be_table(file: Path) -> bool:
    if file.suffix.lower() not in SUFFIXES or _PLACEHOLDER.search(file.stem) or not file.is_file():
        return False
    with suppress(OSError):
        return not _OUR_RESULTS.match(read_text(file, _GLANCE))
    return True


def _by_owner(sets: list[tuple[Tree, list[Entry]]]) -> Iterator[Entry]:
    """Of several things that were given, each is a split if it is named like one, and otherwise a person."""
    owners = [
        "/".join(part for part, name in zip(tree.prefix.parts, tree.names, strict=True) if not split_of(name))
        for tree, _ in sets
    ]
    files = [{entry.path for entry in entries} for _, entries in sets]
    # Tables of the same files say nothing of people.
    are_people = len({owner for owner, own in zip(owners, files, strict=True) if owner and own}) > 1
    are_people &= sum(map(len, files)) == len(set().union(*files))
    for (tree, entries), owner in zip(sets, owners, strict=True):
        split = next(filter(None, map(split_of, tree.names)), None)
        person = owner if owner and are_people else None
        for entry in entries:
            if person or split:
                entry = replace(entry, person=entry.person or person, split=entry.split or split)
            yield entry
