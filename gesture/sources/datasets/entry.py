"""One file of a run, with all that its place says about it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from gesture.writing.scratch import Scratch

Layout = str  # the role of each level of folders, such as "person/label"
Split = Literal["train", "validation", "test"]


@dataclass(frozen=True)
class Entry:
    path: Path  # where it can be read; for an upload or a zip's member, a temporary copy
    name: str  # short, for cards and reports: from where the paths that were given part
    shown: str  # for messages and records: the path as it was given, such as set.zip/3/a.png
    label: str = ""
    take: str | None = None
    person: str | None = None
    problem: str | None = None  # why it can't be read, where that is known without trying
    scratch: Scratch | None = field(default=None, repr=False, compare=False)  # keeps a copy in being
    split: Split | None = None  # the part of a published set that it belongs to
