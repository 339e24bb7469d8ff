"""Depth saved as text: a table of numbers, or a matrix in OpenCV's YAML or XML."""

import re
from pathlib import Path

import cv2
import numpy as np

from gesture.errors import InputError
from gesture.sources.limits import MIN_SIDE
from gesture.sources.suffixes import OPENCV_STORAGE

_GLANCE = 1 << 18  # characters: enough for the first rows of any frame
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?(nan|inf|infinity)|", re.IGNORECASE)
_STORED_SIZE = re.compile(r"rows\W+(\d{1,9})\W+(?:rows\W+)?cols\W+(\d{1,9})")


def holds_frame(path: Path) -> bool:
    """Whether a text file is meant as a frame, rather than as notes, labels or calibration."""
    start = _text(path, _GLANCE).replace("\0", "")  # a frame in UTF-16 is still a frame, and gets its row
    if path.suffix.lower() in OPENCV_STORAGE:
        return any(min(map(int, size)) >= MIN_SIDE for size in _STORED_SIZE.findall(start))
    rows = [line for line in start.splitlines()[:20] if _is_row(line)]
    return len(rows) > 1 or (len(rows) == 1 and len(rows[0]) > 4096)


def read_table(path: Path, size: tuple[int, int] | None) -> np.ndarray:
    """One row of pixels a line. With `size`, the numbers may stand in any layout."""
    text = _text(path)
    if "\0" in text:
        raise InputError("not UTF-8 text: save it as UTF-8")
    lines = [(n, line) for n, line in enumerate(text.splitlines(), 1) if not _is_blank_or_comment(line)]
    if size is None:
        first = next((place for place, (_, line) in enumerate(lines) if _is_row(line)), None)
        if first is None:
            raise InputError(
                "not a matrix of numbers with a row of pixels a line; for one long list, give --size WxH"
            )
        lines = lines[first:]  # what stands above is a title or column names
    if not lines:
        raise InputError("holds no numbers")
    table = _without_numbering(_parse(lines))
    if size is None:
        if len(table) == 1:
            raise InputError(f"holds {table.size:,} numbers on one line: give --size WxH")
        return table
    if table.size != size[0] * size[1]:
        raise InputError(f"holds {table.size:,} numbers, not {size[0]}×{size[1]}")
    return table.reshape(size[1], size[0])


def read_storage(path: Path) -> np.ndarray:
    """The one frame-sized matrix in a file that cv::FileStorage wrote."""
    text = _text(path)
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


def _text(path: Path, characters: int = -1) -> str:
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        return file.read(characters)


def _is_blank_or_comment(line: str) -> bool:
    return line.lstrip(' \t,;"')[:1] in ("", "#", "%")


def _cells(line: str) -> list[str]:
    """Where something else parts the cells, a comma is a decimal comma."""
    line = line.strip(" []")
    for separator in ";\t":
        if separator in line:
            return line.replace('"', "").replace(",", ".").split(separator)
    if line.count(",") > len(line.split()) or ", " in line or " " not in line:
        return line.replace('"', "").split(",")
    return line.replace('"', "").replace(",", ".").split()


def _is_row(line: str) -> bool:
    cells = [cell.strip() for cell in _cells(line)]
    return sum(bool(cell and _NUMBER.fullmatch(cell)) for cell in cells[: 4 * MIN_SIDE]) >= MIN_SIDE


def _parse(lines: list[tuple[int, str]]) -> np.ndarray:
    rows: list[np.ndarray] = []
    for number, line in lines:
        cells = [cell.strip() or "nan" for cell in _cells(line)]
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
    return np.array(rows)


def _without_numbering(table: np.ndarray) -> np.ndarray:
    """Drop the column and row numbers that pandas writes by default."""
    if len(table) > MIN_SIDE and table.shape[1] > MIN_SIDE:
        if np.all(np.diff(table[0, 1:]) == 1) and table[0, 1] <= 1:
            table = table[1:]
        if np.all(np.diff(table[:, 0]) == 1) and table[0, 0] <= 1:
            table = table[:, 1:]
    return table
