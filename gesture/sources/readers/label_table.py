"""A table of labels as spreadsheets save it: columns `file` and `label`, and perhaps `person` and `take`."""

import csv
import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path

from gesture.errors import InputError
from gesture.sources.limits import MAX_TEXT_BYTES, check_bytes
from gesture.urls import masked

SUFFIXES = (".csv", ".tsv", ".txt")
_COLUMNS = ("file", "label", "person", "take")
_SEPARATORS = ",;\t|"
_GLANCE = 1 << 16  # characters in which the header must stand, below any title
_EXPONENT_FORM = re.compile(r"\d(\.\d+)?[eE]\+0\d", re.ASCII)  # as NumPy writes any number
_MOST_NAMED = 5  # rows in one message
_WHOLE_NUMBER = re.compile(r"(\d+)([.,]0+)?", re.ASCII)  # a column of digits that was stored as decimals


@dataclass(frozen=True)
class TableRow:
    path: Path
    name: str  # the file as the table gives it, with forward slashes
    label: str
    person: str | None
    take: str | None


def is_label_table(path: Path) -> bool:
    """Whether a file has the header of such a table."""
    if path.suffix.lower() not in SUFFIXES or not path.is_file():
        return False
    with suppress(OSError), path.open(encoding="utf-8-sig", errors="replace") as file:
        return _find_header(file.read(_GLANCE).replace("\0", "")) is not None
    return False


def read_label_table(path: Path, within: Path | None = None) -> list[TableRow]:
    """Each file once, in the order that `<person>/<label>/<take>/<file>` would give, whatever the table's.

    Files are relative to the table, and with `within` they must lie in that folder.
    An InputError names the rows that can't be used, by their numbers in a spreadsheet.
    """
    try:
        rows = _checked_rows(_records(_text(path)), _Finder(path.parent, within))
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    return sorted(_with_takes(rows), key=_place)


def _text(path: Path) -> str:
    if path.suffix.lower() not in SUFFIXES:
        raise InputError("neither a folder nor a table of labels; save a table as CSV")
    if not path.is_file():
        raise InputError("no such file")
    try:
        check_bytes(path.stat().st_size, MAX_TEXT_BYTES, "a table")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError('not UTF-8 text: save it as "CSV UTF-8"') from error
    except OSError as error:
        raise InputError((error.strerror or str(error)).lower()) from error


def _find_header(text: str) -> tuple[int, str, list[str]] | None:
    """The number of lines above it, its separator and its column names."""
    for above, line in enumerate(text[:_GLANCE].split("\n")):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
            names = [cell.strip().casefold() for cell in cells]
            if "file" in names and "label" in names:
                return above, separator, names
    return None


def _records(text: str) -> Iterator[tuple[int, dict[str, str]]]:
    """The number of each row that is not empty, and its cell in each of `_COLUMNS`."""
    if (header := _find_header(text)) is None:
        first = masked(text.strip().partition("\n")[0][:_GLANCE])[:60]
        raise InputError(f"no row names the columns `file` and `label`; the first reads {first!r}")
    above, separator, names = header
    if twice := [name for name in _COLUMNS if names.count(name) > 1]:
        raise InputError(f"row {above + 1} has two columns called `{twice[0]}`")
    number = above + 1
    lines = (f"{line}\n" for line in text.split("\n")[number:])
    try:
        for cells in csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True):
            number += 1
            cells = [cell.strip() for cell in cells]
            if any(cells[len(names) :]):
                raise InputError(
                    f"row {number} has more cells than the header; put text with {separator!r} in quotes"
                )
            named = dict(zip(names, cells, strict=False))
            record = {name: named.get(name, "") for name in _COLUMNS}
            # Tables that were joined repeat the header.
            if any(cells) and (record["file"].casefold(), record["label"].casefold()) != ("file", "label"):
                yield number, record
    except csv.Error as error:
        raise InputError(f"row {number + 1} has a quotation mark that is not closed, or is stray") from error


def _checked_rows(records: Iterator[tuple[int, dict[str, str]]], finder: "_Finder") -> list[TableRow]:
    listed: dict[Path, tuple[int, TableRow]] = {}
    spellings: dict[tuple[str, str], str] = {}
    problems = []
    for number, record in records:
        try:
            for column in _COLUMNS[1:]:
                # "ann" beside "Ann" would be held out while she is also trained on.
                value = _value(record[column])
                record[column] = spellings.setdefault((column, _folded(value)), value)
            row = _row(record, finder)
            first_number, first = listed.setdefault(row.path, (number, row))
            if first is not row:
                _check_agreement(row, first, first_number)
        except InputError as error:
            problems.append(masked(f"row {number}: {error}"))
    if problems:
        more = [f"and {len(problems) - _MOST_NAMED:,} more"] * (len(problems) > _MOST_NAMED)
        raise InputError("; ".join(problems[:_MOST_NAMED] + more))
    if not listed:
        raise InputError("there is no row under the header")
    return [row for _, row in listed.values()]


def _row(record: dict[str, str], finder: "_Finder") -> TableRow:
    name = record["file"].replace("\\", "/")
    label, person, take = (record[column] for column in _COLUMNS[1:])
    if not name:
        raise InputError("it names no file")
    if not label:
        raise InputError(f"{name!r} has no label")
    return TableRow(finder.find(name), name, label, person or None, take or None)


@lru_cache(maxsize=1024)
def _value(cell: str) -> str:
    if number := _WHOLE_NUMBER.fullmatch(unicodedata.normalize("NFKC", cell)):
        return number[1]
    if _EXPONENT_FORM.fullmatch(cell) and float(cell).is_integer():
        return f"{float(cell):.0f}"
    text = unicodedata.normalize("NFC", " ".join(cell.split()))
    if any(unicodedata.category(character) == "Cc" for character in text):
        raise InputError(f"{text!r} holds a control character")
    return text


def _check_agreement(row: TableRow, first: TableRow, first_number: int) -> None:
    for column in _COLUMNS[1:]:
        here, there = getattr(row, column) or "", getattr(first, column) or ""
        if here != there:
            raise InputError(f"{row.name!r} has the {column} {here!r}, but {there!r} in row {first_number}")


def _with_takes(rows: list[TableRow]) -> Iterator[TableRow]:
    """Where no take is given, each folder that a person's files of one label lie in is a take."""
    groups: defaultdict[tuple[str | None, str], list[TableRow]] = defaultdict(list)
    for row in rows:
        if row.take is None:
            groups[row.person, row.label].append(row)
        else:
            yield row
    for group in groups.values():
        shared = len(os.path.commonprefix([row.path.parts[:-1] for row in group]))  # noqa: RUF071 (parts)
        for row in group:
            take = "/".join(row.path.parts[shared:-1])
            yield replace(row, take=take) if take else row


def _place(row: TableRow) -> tuple[str, str, list[str], str]:
    below_label = [*(row.take.split("/") if row.take else []), row.path.name]
    return row.person or "", row.label, below_label, row.name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


class _Finder:
    """Finds a file as Windows and macOS would, where most tables are made: whatever the letter case."""

    def __init__(self, folder: Path, within: Path | None) -> None:
        self._folder, self._real_folder = folder, folder.resolve()
        self._within = within and within.resolve()
        self._names_in = cache(_names_in)

    def find(self, name: str) -> Path:
        relative = os.path.normpath(name)
        if self._within and self._within not in Path(os.path.normpath(self._real_folder / relative)).parents:
            raise InputError(f"{name!r} is not among the uploaded files")
        path = self._folder / relative
        if not os.path.isfile(path):  # noqa: PTH113 (Path.is_file raises for a name that is too long)
            path = self._folder
            for part in Path(relative).parts:
                matches = self._names_in(path).get(_folded(part), [])
                path /= matches[0] if len(matches) == 1 else part
            if not os.path.isfile(path):  # noqa: PTH113
                what = "is a folder" if os.path.isdir(path) else "is missing"  # noqa: PTH112
                raise InputError(f"{name!r} {what}")
        return path


def _names_in(folder: Path) -> dict[str, list[str]]:
    names = defaultdict(list)
    with suppress(OSError, ValueError):
        for path in folder.iterdir():
            names[_folded(path.name)].append(path.name)
    return names
