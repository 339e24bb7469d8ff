"""From tables of labels to entries: finds each row's file, and checks that the rows agree."""

import os
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from gesture.errors import InputError
from gesture.sources.datasets.entry import Entry, Split
from gesture.sources.datasets.folders import walk
from gesture.sources.datasets.layouts import some, splits_of
from gesture.sources.datasets.names import role_of, split_of
from gesture.sources.datasets.trees import Tree
from gesture.sources.readers.label_table import NoLabelTable, Sheet, read_label_table, tidied
from gesture.urls import masked

_MOST_NAMED = 5  # rows in one message
_AGREEING = ("label", "person", "take", "split")


class _Row(NamedTuple):
    entry: Entry
    number: int
    table: str


class Tables:
    """The rows of all tables of a run. `trees` are all that was given, where their files may lie."""

    def __init__(self, trees: Sequence[Tree]) -> None:
        self._trees = trees
        self._owners = {file: tree for tree in trees for file in tree.files}
        self._rows: dict[Path, _Row] = {}
        self._spellings: dict[tuple[str, str], str] = {}
        self.read: dict[Path, str] = {}  # each table and its name
        self.columns: dict[str, None] = {}  # how those with other headers than ours were read
        self.remarks: list[str] = []

    def add(self, tree: Tree, table: Path) -> list[Path]:
        """Returns the files that it labels. An InputError names the rows that can't be used."""
        name = "/".join((*tree.prefix.parts, *tree.inside(table))) or table.name
        try:
            sheets = read_label_table(table)
            files = [file for sheet in sheets for file in self._add_sheet(tree, table, name, sheet)]
        except InputError as error:
            raise type(error)(f"{tree.show(table)}: {error}") from error
        for sheet in sheets:
            how = [
                f"`{header}` as {what}" for what, header in sheet.headers.items() if header.casefold() != what
            ]
            self.columns |= dict.fromkeys(how + ["a column for each label"] * sheet.is_one_hot)
        self.read[table] = name
        return files

    def entries_of(self, files: Sequence[Path]) -> list[Entry]:
        """In the order that `<person>/<label>/<take>/<file>` would give, whatever the tables'."""
        entries = [self._rows[file].entry for file in dict.fromkeys(files)]
        return sorted(_completed(entries), key=_place)

    def _add_sheet(self, tree: Tree, table: Path, name: str, sheet: Sheet) -> Iterator[Path]:
        above = (*tree.prefix.parts, *tree.inside(table))[:-1]
        split = next(filter(None, map(split_of, (sheet.name, table.stem, *above[::-1]))), None)
        has_splits = any(split_of(cells.get("split", "")) for _, cells in sheet.rows)
        unused = [*sheet.unused, *[sheet.headers.get("split", "")] * (not has_splits)]
        finder = _Finder(tree, table, self._trees, [cells["file"] for _, cells in sheet.rows])
        problems = []
        for number, cells in sheet.rows:
            try:
                own = _split(cells["split"]) if has_splits else None
                label, person, take = (self._value(cells, column) for column in _AGREEING[:3])
                if not cells["file"]:
                    raise InputError("it names no file")
                if label in ("", "-1") and (sheet.is_one_hot or (own or split) == "test"):
                    continue  # hosts withhold the labels of a test split
                written = cells["file"].replace("\\", "/")
                if not label:
                    raise InputError(f"{written!r} has no label")
                file = finder.find(written, own or split)
                if (owner := self._owners.get(file)) and owner.is_folder:
                    entry = owner.entry(file)
                else:
                    entry = Entry(file, "/".join((*above, written)), tree.show(file), scratch=tree.scratch)
                entry = replace(
                    entry, label=label, person=person or None, take=take or None, split=own or split
                )
                self._note(_Row(entry, number, name), written)
                yield file
            except InputError as error:
                problems.append(masked(f"row {number}: {error}"))
        if problems:
            more = [f"and {len(problems) - _MOST_NAMED:,} more"] * (len(problems) > _MOST_NAMED)
            message = "; ".join(problems[:_MOST_NAMED] + more)
            if finder.has_found:
                raise InputError(message)
            raise NoLabelTable(f"{message}. Give a table together with the folder or zip of its frames")
        if columns := [f"`{masked(header)}`" for header in unused if header]:
            self.remarks.append(f"Columns passed over in {name}: {some(columns, 10)}")

    def _value(self, cells: dict[str, str], column: str) -> str:
        value = tidied(cells.get(column, ""))
        if not value.isprintable() and any(unicodedata.category(each) == "Cc" for each in value):
            raise InputError(f"{value!r} holds a control character")
        # "ann" beside "Ann" would be held out while she is also trained on.
        return self._spellings.setdefault((column, _folded(value).removesuffix(".") or value), value)

    def _note(self, row: _Row, written: str) -> None:
        """A second table may add to what the first says of a file."""
        first = self._rows.setdefault(row.entry.path, row)
        for column in _AGREEING * (first is not row):
            here, there = getattr(row.entry, column), getattr(first.entry, column)
            if first.table != row.table and not (here and there):
                first = first._replace(entry=replace(first.entry, **{column: here or there}))
            elif here != there:
                where = f"row {first.number}"
                where += f" of {first.table}, so give only one of the tables" * (first.table != row.table)
                raise InputError(
                    f"{written!r} has the {column} {here or ''!r}, but {there or ''!r} in {where}"
                )
        self._rows[row.entry.path] = first


def _split(cell: str) -> Split | None:
    if cell and not split_of(cell):
        raise InputError(f"the split {cell!r} is none of train, validation and test")
    return split_of(cell)


def _completed(entries: list[Entry]) -> Iterator[Entry]:
    """What no column gives comes from the folders: splits and people by name, and the rest as takes."""
    folders = {entry.path: tuple(entry.name.split("/")[:-1]) for entry in entries}
    splits = splits_of({tuple(n for n in folders[e.path] if n != e.label) for e in entries})
    groups: defaultdict[tuple[str | None, str, Split | None], list[Entry]] = defaultdict(list)
    for entry in entries:
        own = tuple(name for name in folders[entry.path] if name != entry.label)
        person = entry.person or next((name for name in own if role_of([name]) == "person"), None)
        groups[person, entry.label, entry.split or splits.get(own)].append(entry)
    for (person, _, split), group in groups.items():
        shared = len(os.path.commonprefix([e.path.parts[:-1] for e in group if not e.take]))  # noqa: RUF071 (parts)
        for entry in group:
            take = entry.take or "/".join(entry.path.parts[shared:-1]) or None
            yield replace(entry, person=person, take=take, split=split)


def _place(entry: Entry) -> tuple[str, str, list[str], str]:
    below_label = [*(entry.take.split("/") if entry.take else []), entry.path.name]
    return entry.person or "", entry.label, below_label, entry.name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


class _Finder:
    """Finds a table's files beside it, whatever the letter case, as Windows and macOS would.

    If none lies there, the table was written for another folder: files are then told by how their paths end.
    """

    def __init__(self, tree: Tree, table: Path, trees: Sequence[Tree], names: list[str]) -> None:
        self._tree, self._folder, self._trees = tree, table.parent, trees
        self._listings: dict[Path, dict[str, list[str]]] = {}
        self._is_beside = any(self._beside(name.replace("\\", "/")) for name in names)
        self.has_found = self._is_beside

    def find(self, name: str, split: Split | None) -> Path:
        files = [*filter(None, [self._beside(name)])] if self._is_beside else self._ending_in(name, split)
        self.has_found |= bool(files)
        if len(files) > 1:
            folders = " and ".join(file.parent.name for file in files[:2])
            raise InputError(f"{name!r} lies in both {folders}: write its folder too")
        if not files:
            is_folder = self._may_reach(name) and os.path.isdir(self._folder / name)  # noqa: PTH112
            absent = "is missing" if self._may_reach(name) else "is not among the uploaded files"
            raise InputError(f"{name!r} {'is a folder' if is_folder else absent}")
        return files[0]

    def _may_reach(self, name: str) -> bool:
        scratch = self._tree.scratch
        return not scratch or os.path.normpath(self._folder / name).startswith(f"{scratch.path}{os.sep}")

    def _beside(self, name: str) -> Path | None:
        if not self._may_reach(name):
            return None
        path = self._folder / os.path.normpath(name)
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
            path = self._folder
            for part in Path(os.path.normpath(name)).parts:
                matches = self._listing(path).get(_folded(part), [])
                path /= matches[0] if len(matches) == 1 else part
        return path if os.path.isfile(path) else None  # noqa: PTH113

    def _listing(self, folder: Path) -> dict[str, list[str]]:
        if folder not in self._listings:
            names = self._listings[folder] = defaultdict[str, list[str]](list)
            for name in os.listdir(folder) if os.path.isdir(folder) and os.access(folder, os.R_OK) else ():  # noqa: PTH112, PTH208
                names[_folded(name)].append(name)
        return self._listings[folder]

    def _ending_in(self, name: str, split: Split | None) -> list[Path]:
        """The best matches: by the folders that they share with `name`, by their split, then by nearness."""
        *above, last = _folded(name).split("/")
        wanted = [folder for folder in above[::-1] if folder not in ("", ".", "..")]
        ranked = defaultdict(list)
        for file, folders in self._by_name.get(last, ()):
            shared = len(os.path.commonprefix([wanted, folders[::-1]]))  # noqa: RUF071 (parts)
            if shared or not (wanted and folders) or len(self._by_name[last]) == 1:
                ranked[
                    shared, split in {*map(split_of, folders)} - {None}, self._folder in file.parents
                ].append(file)
        return ranked[max(ranked)] if ranked else []

    @cached_property
    def _by_name(self) -> dict[str, list[tuple[Path, list[str]]]]:
        """Each frame and its folders, by its name with and without the suffix."""
        frames = [
            (f, (*t.prefix.parts, *t.inside(f))) for t in self._trees for f in t.files if not t.is_table
        ]
        if not frames:
            frames = [(file, file.relative_to(self._folder).parts) for file in walk([self._folder])]
        found = defaultdict(list)
        for file, parts in frames:
            for key in {_folded(file.name), _folded(file.stem)}:
                found[key].append((file, [_folded(part).removesuffix(".zip") for part in parts[:-1]]))
        return found
