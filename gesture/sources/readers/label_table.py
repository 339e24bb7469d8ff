"""The cells of a table of labels, as spreadsheets and data set hosts save it."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from gesture.errors import InputError, reason
from gesture.sources.limits import MAX_TEXT_BYTES, check_bytes
from gesture.sources.readers.decoding import read_text
from gesture.urls import masked

_WORKBOOKS, _JSON_LINES = (".xlsx", ".xlsm", ".xls", ".ods"), (".jsonl", ".ndjson")
SUFFIXES = (".csv", ".tsv", ".txt", *_WORKBOOKS, *_JSON_LINES)
# The usual headers of each column, best first. Each may end in "name", "path", "id" or "s".
_HEADERS = {
    "file": "file image img path filepath imagefile relativepath picture photo frame video clip sample",
    "label": "label gesture class category sign target digit letter classlabel gesturelabel groundtruth",
    "person": "person subject participant user signer performer volunteer actor",
    "take": "take session recording sequence trial clip video",
    "split": "split subset set partition usage",
}
_ENDINGS = ("", "name", "path", "s", "id")
_VAGUE_FILE_HEADERS = ("id", "name")  # they count only beside a column of labels
_SEPARATORS = ",;\t|"
_GLANCE = 1 << 16  # bytes in which the header must stand, below any title
_MOST_ABOVE = 100  # rows
_TRUTH = {"1": True, "true": True, "0": False, "false": False, "": False}
_EXPONENT_FORM = re.compile(r"\d(\.\d+)?[eE]\+0\d", re.ASCII)  # as NumPy writes any number
_NO_VALUE = re.compile(r"NA|NaN|nan|NULL|null|#?[nN]/[aA]|#[A-Z/0]+[!?]")  # as R, pandas and Excel write it
_WHOLE_NUMBER = re.compile(r"(\d+)([.,]0+)?", re.ASCII)  # a column of digits that was stored as decimals

Cells = list[str]


class NoLabelTable(InputError):
    """The file lacks a column of files or of labels. It may be meant for something else."""


@dataclass(frozen=True)
class Sheet:
    name: str  # empty but in a workbook
    headers: dict[str, str]  # as the table spells them, by what the column gives
    unused: list[str]
    rows: list[tuple[int, dict[str, str]]]  # each row's number in a spreadsheet, and its cells by `headers`
    is_one_hot: bool = False


def is_label_table(path: Path) -> bool:
    """Whether a text file has the header of such a table."""
    return path.is_file() and _text_header(read_text(path, _GLANCE)) is not None


def read_label_table(path: Path) -> list[Sheet]:
    """Each sheet that has files and labels. An InputError gives the cause, without the path."""
    try:
        check_bytes(path.stat().st_size, MAX_TEXT_BYTES, "a table")
        grids = _grids(path)
    except OSError as error:
        raise InputError(reason(error)) from error
    sheets, faults = [], []
    for name, rows in grids.items():
        try:
            sheets.append(_sheet(name, rows, first=int(path.suffix.lower() not in _JSON_LINES)))
        except NoLabelTable as fault:
            faults.append(fault)
    if not sheets:
        raise faults[0] if faults else NoLabelTable("it has no sheet")
    return sheets


def _grids(path: Path) -> dict[str, list[Cells]]:
    if path.suffix.lower() in _WORKBOOKS:
        from python_calamine import CalamineError, CalamineWorkbook

        try:
            with CalamineWorkbook.from_path(path) as book:
                return {
                    name: [
                        [str(cell).removesuffix(".0") for cell in row]
                        for row in book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                            skip_empty_area=False
                        )
                    ]
                    for name in book.sheet_names
                }
        except CalamineError as error:
            raise NoLabelTable("the workbook is damaged, or has a password: save it again") from error
    lines = list(io.StringIO(read_text(path), newline=None))
    return {"": _json_rows(lines) if path.suffix.lower() in _JSON_LINES else list(_csv_rows(lines))}


def _json_rows(lines: list[str]) -> list[Cells]:
    records = []
    for number, line in enumerate(lines, 1):
        try:
            records.append({**json.loads(line.strip() or "{}")})
        except (ValueError, TypeError, RecursionError):
            raise InputError(f"line {number} is no JSON object") from None
    keys = list(dict.fromkeys(key for record in records for key in record))
    return [keys, *(["" if one.get(key) is None else str(one[key]) for key in keys] for one in records)]


def _csv_rows(lines: list[str]) -> Iterator[Cells]:
    if (header := _text_header("".join(lines[:_MOST_ABOVE]))) is None:
        raise _no_header("".join(lines[:_MOST_ABOVE]).strip().partition("\n")[0])
    number, separator = header
    yield from [[]] * number
    try:
        for cells in csv.reader(lines[number:], delimiter=separator, skipinitialspace=True, strict=True):
            number += 1
            yield cells
    except csv.Error as error:
        raise InputError(f"row {number + 1} has a quotation mark that is not closed, or is stray") from error


def _text_header(text: str) -> tuple[int, str] | None:
    """The number of lines above it, and its separator."""
    lines = re.split("\r\n?|\n", text[:_GLANCE])[:_MOST_ABOVE]
    ways = [(n, mark) for n, line in enumerate(lines) if re.search("[i-zI-Z]", line) for mark in _SEPARATORS]
    rows = [next(csv.reader([lines[n]], delimiter=mark, skipinitialspace=True)) for n, mark in ways]
    return None if (place := _header_among(rows)) is None else ways[place]


def _header_among(rows: Sequence[Cells]) -> int | None:
    """The first row that names files and labels, or else files and enough for a column for each label."""
    columns = [_columns(row) for row in rows]
    places = [n for n, found in enumerate(columns) if {"file", "label"} <= found.keys()]
    places += [n for n, found in enumerate(columns) if "file" in found and sum(map(bool, rows[n])) > 2]
    return next(iter(places), None)


def _no_header(first: str) -> NoLabelTable:
    return NoLabelTable(
        "no row names the columns `file` and `label`: add or rename them. "
        f"The first row reads {masked(first[:_GLANCE])[:60]!r}"
    )


def _columns(header: Cells) -> dict[str, int]:
    names = [re.sub(r"[\W_]", "", cell).casefold() for cell in header]
    found: dict[str, int] = {}
    for column in ("label", "file", "person", "take", "split"):
        usual = [word + ending for word in _HEADERS[column].split() for ending in _ENDINGS]
        usual += _VAGUE_FILE_HEADERS * (column == "file" and "label" in found)
        if places := [
            n for name in usual if name in names and (n := names.index(name)) not in found.values()
        ]:
            found[column] = places[0]
    return found


def _sheet(name: str, grid: list[Cells], first: int) -> Sheet:
    """`first` is the number of the first row. JSON lines have no line for their header."""
    if (above := _header_among(grid[:_MOST_ABOVE])) is None:
        raise _no_header(",".join(next(filter(any, grid), [])))
    header = [cell.strip() for cell in grid[above]]
    columns, folded = _columns(header), [cell.casefold() for cell in header]
    if twice := [folded[place] for place in columns.values() if folded.count(folded[place]) > 1]:
        raise InputError(f"row {above + first} has two columns called `{twice[0]}`")
    rows = {}
    for number, row in enumerate(grid[above + 1 :], above + first + 1):
        cells = [cell.strip() for cell in row] + [""] * (len(header) - len(row))
        if any(cells[len(header) :]):
            raise InputError(f"row {number} has more cells than the header; put text with a comma in quotes")
        # Tables that were joined repeat the header.
        if any(cells) and any(cells[place].casefold() != folded[place] for place in columns.values()):
            rows[number] = cells
    if not rows:
        raise InputError("there is no row under the header")
    others = [place for place, cell in enumerate(header) if cell and place not in columns.values()]
    records = {n: {column: cells[place] for column, place in columns.items()} for n, cells in rows.items()}
    headers = {column: header[place] for column, place in columns.items()}
    if "label" in columns:
        return Sheet(name, headers, [header[place] for place in others], list(records.items()))
    hot = [n for n in others if all(tidied(cells[n]).casefold() in _TRUTH for cells in rows.values())]
    marked = {n: [p for p in hot if _TRUTH[tidied(cells[p]).casefold()]] for n, cells in rows.items()}
    if len(hot) < 2 or 2 * sum(len(places) == 1 for places in marked.values()) <= len(rows):
        unused = masked(", ".join(header[place] for place in others))[:60]
        raise NoLabelTable(f"no column gives the labels: call the one that does `label` (it has {unused})")
    for number, places in marked.items():
        if len(places) > 1:
            raise InputError(f"row {number} marks both {header[places[0]]!r} and {header[places[1]]!r}")
        # pandas puts the old column's name before each label, and Roboflow has a column for no label.
        label = (
            re.sub("^(label|class|gesture)_|^unlabell?ed$", "", header[places[0]], flags=re.I)
            if places
            else ""
        )
        records[number]["label"] = label
    unused_columns = [header[place] for place in others if place not in hot]
    return Sheet(name, headers, unused_columns, list(records.items()), is_one_hot=True)


@lru_cache(maxsize=1024)
def tidied(cell: str) -> str:
    """A label, person or take as it was meant, before a spreadsheet stored it as a number."""
    if _NO_VALUE.fullmatch(cell):
        return ""
    if number := _WHOLE_NUMBER.fullmatch(unicodedata.normalize("NFKC", cell)):
        return number[1]
    if _EXPONENT_FORM.fullmatch(cell) and float(cell).is_integer():
        return f"{float(cell):.0f}"
    return unicodedata.normalize("NFC", " ".join(cell.split()))
