"""Depth saved as text: a table of numbers, or a matrix in OpenCV's YAML or XML."""

import csv
import re
from itertools import islice
from pathlib import Path

import cv2
import numpy as np

from gesture.errors import InputError
from gesture.remedies import GIVE_SIZE
from gesture.sources.limits import MIN_SIDE
from gesture.sources.readers.decoding import read_text

_GLANCE = 1 << 18  # bytes: enough for the first rows of any frame
_OUR_RECORDS = "path,frame,status,"  # with many gestures, its rows are long and nearly all numbers
_MOST_ABOVE = 200  # lines of titles and settings
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?(nan|inf|infinity)", re.IGNORECASE | re.ASCII)
# An invalid pixel, as R, spreadsheets, databases, masked arrays and Microsoft's printf write it.
_MISSING = re.compile(
    r"<?na>?|#?n/a|null|none|missing|-{1,2}|[?.]|-?nan\(\w*\)|-?1\.#(qnan|ind|inf)\d*", re.I
)
_LEAST_LISTED = 128 * 128  # a list of fewer numbers is more likely labels or times than a frame
_NO_DATA = re.compile(r"\s*($|%|#(?![A-Z/0]+[!?,;\t]))")  # blank or a comment; "#N/A" is a cell
_ROUND_THOUSAND = re.compile(r"(?<![\d.])(\d+)[.,]000\b")
_STORED_SIZE = re.compile(r"rows\W+(\d{1,9})\W+(?:rows\W+)?cols\W+(\d{1,9})")


def holds_table(path: Path) -> bool:
    """Whether a text file is meant as a frame, rather than as notes or labels."""
    glance = _glance(path)
    if glance.startswith(_OUR_RECORDS):
        return False
    lines = [line for line in glance.splitlines() if not _NO_DATA.match(line)]
    rows = list(islice(filter(_is_row, lines[:_MOST_ABOVE]), 2))
    if len(rows) > 1 or (len(rows) == 1 and len(rows[0]) > 4096):
        return True
    sample = [_cells(line) for line in lines[-MIN_SIDE - 1 : -1]]  # the last may be cut by the glance
    if len(sample) < MIN_SIDE or len({*map(len, sample)}) > 1:
        return False
    # A word of the user's own for invalid pixels must not hide a frame. Reading it then names the word.
    words = {cell for cells in sample for cell in cells if cell and not _is_value(cell)}
    if len(sample[0]) == 1:
        return not words and len(lines) * max(path.stat().st_size / _GLANCE, 1) >= _LEAST_LISTED
    return len(sample[0]) >= MIN_SIDE and len(words) <= 2


def holds_storage(path: Path) -> bool:
    """Whether an XML or YAML file is meant as a frame, rather than as calibration."""
    return any(min(map(int, size)) >= MIN_SIDE for size in _STORED_SIZE.findall(_glance(path)))


def _glance(path: Path) -> str:
    if not path.is_file():  # reading a pipe would wait for ever
        return ""
    return read_text(path, _GLANCE)


def read_table(path: Path, size: tuple[int, int] | None) -> np.ndarray:
    """One row of pixels a line or, with `size`, one long list. An empty cell is an invalid pixel."""
    text = read_text(path)
    lines = [(n, line) for n, line in enumerate(text.splitlines(), 1) if not _NO_DATA.match(line)]
    # What stands above the first row is a title, or names of columns.
    first = _first_row([line for _, line in lines])
    if first is None and len(lines) >= MIN_SIDE and len(_cells(lines[-1][1])) >= MIN_SIDE:
        first = len(lines) - 1  # no row is all numbers, so let the parser name what stands in them
    if not lines or (first is None and size is None):
        raise InputError(f"not a matrix with a row of pixels a line; for one long list, {GIVE_SIZE}")
    table = _without_margins(*_parse(lines[first:]))
    _refuse_thousands_marks(table, text)
    if min(table.shape) >= MIN_SIDE or (size is None and len(table) > 1):
        return table
    if size is None:
        raise InputError(f"holds {table.size:,} numbers on one line: {GIVE_SIZE}")
    if table.size != size[0] * size[1]:
        raise InputError(f"holds {table.size:,} numbers, not {size[0]}×{size[1]}")
    return table.reshape(size[1], size[0])


def read_storage(path: Path) -> np.ndarray:
    """The one frame-sized matrix in a file that cv::FileStorage wrote."""
    text = read_text(path)
    try:
        storage = cv2.FileStorage(text.lstrip(), cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        nodes = {name: storage.getNode(name) for name in storage.root().keys()}  # noqa: SIM118 (no dict)
        frames = {name: node.mat() for name, node in nodes.items() if _is_frame(node)}
    except (cv2.error, SystemError) as error:
        raise InputError("not a file that OpenCV's FileStorage can read, or cut off") from error
    if not frames:
        raise InputError("holds no OpenCV matrix of a frame's size")
    if len(frames) > 1:
        raise InputError(f"holds several matrices ({', '.join(frames)}): save one frame a file")
    return frames.popitem()[1]


def _is_frame(node: cv2.FileNode) -> bool:
    if not node.isMap():
        return False
    rows, columns = node.getNode("rows"), node.getNode("cols")
    if not (rows.isInt() and columns.isInt()) or min(rows.real(), columns.real()) < MIN_SIDE:
        return False
    if node.getNode("data").size() < rows.real() * columns.real():  # OpenCV would allocate first
        raise InputError("its matrix has fewer numbers than its size says: it is cut off")
    return True


def _cells(line: str) -> list[str]:
    """Where something else parts the cells, a comma is a decimal comma."""
    line = line.strip(" []")
    if line.count(";") == 1:
        line = line.removesuffix(";")  # how OpenCV and MATLAB print the end of a row
    spaced = " " in line and ", " not in line and line.count(",") <= len(line.split())
    separator = next((mark for mark in ";\t" if mark in line), None if spaced else ",")
    if separator is None:
        return line.replace(",", ".").replace('"', "").split()
    try:
        cells = next(csv.reader([line], delimiter=separator))
    except csv.Error:  # a quotation mark that is never closed
        cells = line.split(separator)
    return [cell.strip().replace(",", ".") for cell in cells]


def _is_value(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _MISSING.fullmatch(cell))


def _is_row(line: str) -> bool:
    cells = _cells(line[:4096])
    filled = [cell for cell in cells if cell]
    numbers = sum(_is_value("".join(cell.split())) for cell in filled)
    return len(cells) >= MIN_SIDE and numbers >= 0.8 * len(filled)


def _first_row(lines: list[str]) -> int | None:
    """A row of empty cells is one of invalid pixels, unless a title or the names of columns follow it."""
    first = None
    for place, line in enumerate(lines):
        if not _is_row(line):
            first = None
            continue
        first = place if first is None else first
        if any(_cells(line)):
            break
    return first


def _parse(lines: list[tuple[int, str]]) -> tuple[np.ndarray, np.ndarray]:
    """The numbers, and which cells are empty."""
    rows: list[np.ndarray] = []
    empty = []
    for number, line in lines:
        cells = _cells(line)
        empty.append(np.array([not cell for cell in cells]))
        missing = {cell for cell in set(cells) if not cell or _MISSING.fullmatch(cell)}
        cells = ["nan" if cell in missing else cell for cell in cells]
        try:
            rows.append(np.array(cells, np.float64))
        except ValueError:
            wrong = next(cell for cell in cells if not _NUMBER.fullmatch(cell))
            raise InputError(f"line {number} holds {wrong[:20]!r}, which is not a number") from None
        if len(rows[-1]) != len(rows[0]):
            raise InputError(
                f"line {number} has {len(rows[-1])} numbers and line {lines[0][0]} has {len(rows[0])}:"
                " the file is cut off, or no matrix"
            )
    return np.array(rows), np.array(empty)


def _without_margins(table: np.ndarray, empty: np.ndarray) -> np.ndarray:
    """Drop what is no pixel: a last separator, spacer rows, and pandas' row and column numbers."""
    if empty[:, -1].all() and not empty[:, -2:].all():
        table, empty = table[:, :-1], empty[:, :-1]
    spacers = empty.all(axis=1)
    if not spacers.all() and not empty[~spacers].any():
        table = table[~spacers]
    if min(table.shape) >= MIN_SIDE:
        if _counts_up(table[0, 1:]):
            table = table[1:]
        if _counts_up(table[:, 0]):
            table = table[:, 1:]
    return table


def _counts_up(numbers: np.ndarray) -> bool:
    return numbers[0] in (0, 1) and np.array_equal(numbers, numbers[0] + np.arange(len(numbers)))


def _refuse_thousands_marks(table: np.ndarray, text: str) -> None:
    """Whole hundreds beside small decimals: 1.250 stands for 1250, and would be read as nearer than 600."""
    values = table[np.isfinite(table)]
    whole = values == np.rint(values)
    hundreds, decimals = values[whole & (values >= 100)], values[~whole]
    if not decimals.size and ((values >= 1) & (values < 66)).any():
        decimals = np.array(_ROUND_THOUSAND.findall(text), float)  # as where all that is far is 1,000
    if decimals.size and decimals.max() < 66 and len(np.unique(hundreds)) > 3:
        raise InputError(
            f"{decimals[0]:.3f} stands beside {hundreds[0]:.0f}: save it without thousands separators"
        )
