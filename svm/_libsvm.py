"""LIBSVM's text format: a sample a line, as `label index:value index:value ...`.

Indices count from 1 and rise along the line, and a feature that is left out is 0. SVMlight's additions,
`qid:3` after the label and `# a comment`, are passed over.
"""

import math
import os
import re
from array import array
from collections.abc import Iterator
from importlib import import_module
from itertools import count
from pathlib import Path

import numpy as np

from svm._checks import positive, whole
from svm._gram import MEGABYTE

MODULES = {".bz2": "bz2", ".gz": "gzip", ".xz": "lzma"}  # imported on use: Python can be built without them
MOST_FEATURES = 1_000_000  # unless n_features says more
LONGEST_LINE = 32 * MEGABYTE  # characters: room for as many features, written in full

# Stricter than float(), which also takes "nan", "1_000" and the digits of other scripts.
NUMBER = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?", re.ASCII)
FEATURE = re.compile(rf"(\d+):({NUMBER.pattern})", re.ASCII)


def read_libsvm(
    path: str | os.PathLike[str],
    n_features: int | None = None,
    *,
    zero_based: bool = False,
    max_megabytes: float = 2048,
) -> tuple[np.ndarray, np.ndarray]:
    """X (samples, features) and y, both float64, from a text file, which may end in .bz2, .gz or .xz.

    n_features: the width of X; by default the largest index. Give a test set that of its training set.
    zero_based: indices count from 0, as scikit-learn writes them.
    max_megabytes: X is dense, and a file that would make it larger than this is refused.
    """
    path, first = Path(path), 0 if zero_based else 1
    width = 0 if n_features is None else whole(n_features, "n_features", 1)
    most_features = width or MOST_FEATURES
    most_values = positive(max_megabytes, "max_megabytes") * MEGABYTE / 8
    labels, counts, columns, values = array("d"), array("q"), array("q"), array("d")
    widest = ""
    for number, words in _lines(path):
        try:
            label, row = _sample(words, first, most_features)
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
        if (needed := max(row, default=0) + 1) > width:
            width, widest = needed, f" (the largest index is in line {number})"
        if (len(labels) + 1) * width > most_values:
            raise ValueError(
                f"{path}, line {number}: {len(labels) + 1:,} samples of {width:,} features{widest} take "
                f"over {max_megabytes:g} MB as a dense array; raise max_megabytes if that is meant"
            )
        labels.append(label)
        counts.append(len(row))
        columns.extend(row)
        values.extend(row.values())
    if not labels:
        raise ValueError(f"{path} holds no samples")
    X = np.zeros((len(labels), width))
    X[np.repeat(np.arange(len(labels)), counts), columns] = values
    return X, np.array(labels)


def _lines(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The number and the words of each line that has any."""
    module = import_module(MODULES.get(path.suffix.lower(), "io"))
    with module.open(path, "rt", encoding="utf-8-sig", errors="replace") as file:
        for number in count(1):
            try:
                line = file.readline(LONGEST_LINE)
            except Exception as error:  # each decompressor has errors of its own
                raise ValueError(f"{path}, line {number}: the file is damaged ({error})") from error
            if not line:
                return
            if len(line) == LONGEST_LINE:
                raise ValueError(f"{path}, line {number}: longer than {LONGEST_LINE:,} characters")
            if words := line.partition("#")[0].split():
                yield number, words


def _sample(words: list[str], first: int, most_features: int) -> tuple[float, dict[int, float]]:
    """The label, and the values by column."""
    label, *features = words
    if not NUMBER.fullmatch(label) or math.isinf(float(label)):
        raise _unexpected(label, "one finite number as the label")
    if features and features[0].startswith("qid:"):
        del features[0]
    row, previous = {}, -1.0
    for word in features:
        if not (match := FEATURE.fullmatch(word)) or math.isinf(value := float(match[2])):
            raise _unexpected(word, "index:value, with a finite value")
        column = float(match[1]) - first  # int() refuses thousands of digits
        if column < 0:
            raise ValueError("index 0, but indices count from 1; pass zero_based=True if these do not")
        if column >= most_features:
            raise ValueError(
                f"the index of {word[:40]!r} is beyond {most_features:,} features; "
                "raise n_features if that is meant"
            )
        if column <= previous:
            raise ValueError(f"indices must rise, but {word[:40]!r} follows index {previous + first:.0f}")
        row[int(column)], previous = value, column
    return float(label), row


def _unexpected(word: str, expected: str) -> ValueError:
    if "\ufffd" in word or "\0" in word:
        return ValueError("this is not UTF-8 text; unpack the file, or save it as UTF-8")
    return ValueError(f"expected {expected}, got {word[:40]!r}")
