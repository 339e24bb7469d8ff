"""What `evaluate` and `train` share: how they print their figures, and their `--report`."""

import io
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer

from gesture.errors import InputError
from gesture.writing.atomic import replacing
from gesture.writing.destination import FileKind, claimed, write_errors_named

FormatOption = Annotated[Literal["table", "json"], typer.Option("--format", help="How to print the figures.")]


def _report_kind(command: str, title: str) -> FileKind:
    # Every release's report has this policy and this title.
    head = re.compile(rf"default-src 'none'.*<title>.*: {title}</title>".encode(), re.DOTALL)
    return FileKind(f"a report of `gesture {command}`", lambda file: bool(head.search(file.read(2**14))))


EVALUATION, TRAINING = _report_kind("evaluate", "evaluation"), _report_kind("train", "training")


def check_report_name(report: Path | None) -> None:
    if report is not None and report.suffix.lower() not in (".html", ".htm"):
        raise InputError(f"--report takes a file name that ends in .html, not {report}")


@contextmanager
def report_destination(report: Path | None, kind: FileKind) -> Iterator[Callable[[str], None] | None]:
    """Checks `report` and holds it, so enter this before the work. It gives the function that writes it."""
    if report is None:
        yield None
        return

    def write(html: str) -> None:
        kind.check_replaceable(report)  # the user may have saved something there meanwhile
        with write_errors_named(report), replacing(report) as file:
            file.write(html.encode(errors="backslashreplace"))

    with claimed(report, kind):
        yield write


def print_figures(text: str) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    print(text)
