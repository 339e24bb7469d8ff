"""Predictions as a table, CSV or JSON lines. Every row is one whole string, so none is written in part."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import BinaryIO, Literal

from gesture.model.prediction import HandPrediction, Prediction
from gesture.writing.destination import FileKind

Format = Literal["table", "csv", "jsonl"]

NOT_WRITTEN = "can't write"  # begins the message of a record whose annotated picture failed
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
_FIRST_LINES = re.compile(
    r'path,frame,status,label,confidence(,p_[^,]*|,"p_([^"]|"")*")*,box,message(,hand)?'
    r"|status +label +confidence +file"
    r'|\{"path": .*, "frame": .*, "status": .*, "probabilities": .*, "message": (null|".*")(, "hand": \w+)?\}'
)


def _is_results(file: BinaryIO) -> bool:
    """Results to which a user has added a column are theirs, so the whole first line must match."""
    return bool(_FIRST_LINES.fullmatch(file.readline(2**16).decode("utf-8-sig", "replace").rstrip()))


RESULTS = FileKind("the results of `gesture classify`", _is_results)


def has_failed(prediction: Prediction) -> bool:
    """A finder's advice on why it sees no hand is a message too, but no failure."""
    return prediction.status == "error" or (prediction.message or "").startswith(NOT_WRITTEN)


def hand_of(prediction: Prediction) -> int | None:
    return prediction.hand if isinstance(prediction, HandPrediction) else None


def lines(
    predictions: Iterable[Prediction], form: Format, labels: Sequence[str], hands: int = 1
) -> Iterator[str]:
    """The header, if the format has one, and a line for each prediction. `labels` are the model's classes."""
    if form == "jsonl":
        yield from (json.dumps(asdict(prediction)) + "\n" for prediction in predictions)
    elif form == "csv":
        columns = ["path", "frame", "status", "label", "confidence", *(f"p_{name}" for name in labels)]
        yield _csv_line([*columns, "box", "message", *["hand"] * (hands > 1)])
        yield from (_csv_line(_csv_cells(prediction, labels)) for prediction in predictions)
    else:
        width = max(map(len, ["label", *labels]))
        yield f"{'status':<8} {'label':<{width}}  confidence  file\n"
        yield from (_table_line(prediction, width) for prediction in predictions)


def csv_bytes(predictions: Sequence[Prediction], labels: Sequence[str]) -> bytes:
    """A whole CSV file, with the byte order mark by which Excel knows UTF-8."""
    return "".join(lines(predictions, "csv", labels)).encode("utf-8-sig", "backslashreplace")


def summary(frames: int, statuses: Counter[str], seconds: float) -> str:
    counts = ", ".join(
        f"{statuses[status]:,} {status}"
        for status in ("ok", "unknown", "no_hand", "error")
        if statuses[status]
    )
    return f"{frames:,} {'frame' if frames == 1 else 'frames'} in {seconds:.1f} s: {counts}"


def printable(text: str) -> str:
    """One line, with nothing that a terminal would take as a command."""
    return text.translate(_CONTROLS)


_CONTROLS = {code: f"\\x{code:02x}" for code in (*range(0x20), *range(0x7F, 0xA0))}


def _table_line(prediction: Prediction, width: int) -> str:
    confidence = "" if prediction.confidence is None else f"{prediction.confidence:.0%}"
    frame = "" if prediction.frame is None else f" [{prediction.frame}]"
    hand = f" (hand {number})" if (number := hand_of(prediction)) else ""
    message = f": {prediction.message}" if prediction.message else ""
    answer = f"{prediction.status:<8} {prediction.label or '':<{width}}  {confidence:>10}"
    return printable(f"{answer}  {prediction.path}{frame}{hand}{message}") + "\n"


def _csv_cells(prediction: Prediction, labels: Sequence[str]) -> list[object]:
    shares = [prediction.confidence, *map(prediction.probabilities.get, labels)]
    return [
        prediction.path,
        prediction.frame,
        prediction.status,
        prediction.label,
        *(None if share is None else f"{share:.6f}" for share in shares),
        prediction.box and list(prediction.box),
        prediction.message,
        *[hand_of(prediction)] * isinstance(prediction, HandPrediction),
    ]


def _csv_line(cells: Iterable[object]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(
        f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS) else cell
        for cell in cells
    )
    return line.getvalue()
