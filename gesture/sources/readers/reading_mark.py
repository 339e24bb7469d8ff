"""A mark in a file's name that says how its frame is read, such as `a.read-as-depth-near-bright.png`.

The workspace's samples have one. It is in the name so that it follows the file through every move and copy.
"""

import re
from dataclasses import replace
from pathlib import Path
from typing import cast

from gesture.sources.frame import Frame, Kind, Near, ReadOptions

_MARK = re.compile(r"\.read-as-(depth|colour)(?:-near-(dark|bright))?\b")


def reading_mark(frame: Frame) -> str:
    return f".read-as-{frame.kind}" + (f"-near-{frame.near}" if frame.near else "")


def with_mark_of(path: Path, options: ReadOptions) -> ReadOptions:
    """The mark fills in what `options` leave open."""
    if not (mark := _MARK.search(path.name)):
        return options
    return replace(
        options, kind=options.kind or cast(Kind, mark[1]), near=options.near or cast(Near | None, mark[2])
    )
