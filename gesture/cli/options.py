"""Options that several commands share, and how errors become exit codes."""

import re
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from gesture.batch.records import printable
from gesture.errors import GestureError, InputError
from gesture.sources.datasets.entry import Layout
from gesture.sources.frame import Kind, Near, ReadOptions

SOME_FAILED = 1
NOT_STARTED = 2

ModelOption = Annotated[
    Path | None,
    typer.Option("--model", metavar="FILE", help="A model file, or signs. Default: the shipped digits."),
]
KindOption = Annotated[Kind | None, typer.Option("--kind", help="Read every frame as this kind.")]
NearOption = Annotated[Near | None, typer.Option("--near", help="How near things look in depth frames.")]
LayoutOption = Annotated[
    Layout | None,
    typer.Option(
        "--layout",
        metavar="LEVELS",
        help="What the folders in DIR stand for, such as label or person/label. Default: worked out.",
    ),
]
SizeOption = Annotated[
    str | None, typer.Option("--size", metavar="WxH", help="The size of headerless frames, such as 640x480.")
]


def read_options(kind: Kind | None, near: Near | None, size: str | None) -> ReadOptions:
    if size is None:
        return ReadOptions(kind, near)
    match = re.fullmatch(r"([1-9]\d{0,5})[xX×]([1-9]\d{0,5})", size)
    if match is None:
        raise InputError(f"--size takes a width and a height, such as 640x480, not {size!r}")
    return ReadOptions(kind, near, (int(match[1]), int(match[2])))


def say(message: str) -> None:
    """Tell the user something on stderr, which keeps stdout for results."""
    print("\n".join(map(printable, message.split("\n"))), file=sys.stderr)


@contextmanager
def reported_errors() -> Iterator[None]:
    """Turn an error that a command lets through into one line and an exit code."""
    try:
        yield
    except (GestureError, OSError) as error:
        say(f"gesture: {error}")
        raise SystemExit(NOT_STARTED) from None


@contextmanager
def orderly_stop(code: int | None = None) -> Iterator[None]:
    """Lets SIGTERM and a closed terminal end the command as Ctrl-C does, so that it can tidy up.

    The exit code is `code`, or else 128 plus the signal's number, as a shell gives it.
    """

    def leave(number: int, _: object) -> None:
        raise SystemExit(128 + number if code is None else code)

    numbers = [number for number in signal.Signals if number.name in ("SIGTERM", "SIGHUP")]
    before = {
        number: signal.signal(number, leave)
        for number in numbers
        # `nohup` ignores SIGHUP, and only the main thread may set a handler.
        if signal.getsignal(number) != signal.SIG_IGN
        and threading.current_thread() is threading.main_thread()
    }
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"gesture {version('hand-gesture-svm')}")
        raise typer.Exit


def show_version(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """The options that stand before a command."""
