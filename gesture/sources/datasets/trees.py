"""What a user gave, each thing as a tree of files on disk: a folder, an unpacked zip, or a lone file."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from gesture.errors import InputError
from gesture.sources.datasets.archives import extract_zip
from gesture.sources.datasets.entry import Entry
from gesture.sources.datasets.folders import accompanies, is_frame, walk
from gesture.sources.datasets.layouts import Folders
from gesture.sources.datasets.uploads import Uploads
from gesture.sources.limits import MAX_ZIP_BYTES
from gesture.sources.readers.label_table import SUFFIXES
from gesture.urls import refuse_url
from gesture.writing.scratch import Scratch

Given = Iterable[str | os.PathLike[str]] | Uploads


@dataclass
class Tree:
    given: Path
    shown: Path  # `given`, as the user knows it
    root: Path  # `given`, or where it is unpacked
    prefix: Path  # tells it from the others that were given
    scratch: Scratch | None = None
    files: list[Path] = field(default_factory=list)
    passed_over: list[Path] = field(default_factory=list)
    wrappers: int = 0  # a zip's outer folders, which are left out of names
    problem: str | None = None

    @property
    def is_folder(self) -> bool:
        return self.files != [self.root]

    @property
    def is_zip(self) -> bool:
        return self.root != self.given

    @property
    def is_table(self) -> bool:
        """Whether it is one file that may be a table of labels, rather than a frame saved as text."""
        return not self.is_folder and self.given.suffix.lower() in SUFFIXES and not is_frame(self.given)

    @property
    def names(self) -> Folders:
        """`prefix` without a zip's or a table's suffix."""
        is_file = self.is_zip or not self.is_folder
        return (
            (*self.prefix.parts[:-1], self.given.stem) if is_file and self.prefix.name else self.prefix.parts
        )

    def inside(self, file: Path) -> tuple[str, ...]:
        return file.parts[len(self.root.parts) :]

    def by_folder(self) -> dict[Folders, list[Path]]:
        files = defaultdict(list)
        for file in self.files:
            files[self.inside(file)[:-1]].append(file)
        return files

    def show(self, file: Path) -> str:
        if self.scratch is None:
            return str(file)
        inside = file.relative_to(self.scratch.path)
        return str(self.shown / inside if self.is_zip else inside)

    def entry(self, file: Path) -> Entry:
        name = "/".join((*self.prefix.parts, *self.inside(file)[self.wrappers :])) or file.name
        return Entry(file, name, self.show(file), problem=self.problem, scratch=self.scratch)


def trees_of(given: Given, once: bool = False) -> list[Tree]:
    """With `once`, what is given twice, by whatever path, counts once."""
    paths = given.paths if isinstance(given, Uploads) else list(map(Path, given))
    for path in paths:
        refuse_url(path)
    scratch = given.scratch if isinstance(given, Uploads) else None
    if once:
        paths = list({os.path.realpath(path): path for path in paths}.values())
    named = set(paths)
    paths = [path for path in paths if not accompanies(path, named)]
    absolute = [Path(os.path.abspath(path)).parts for path in paths]  # noqa: PTH100 (links keep their names)
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*absolute, strict=False))))
    trees = []
    room = MAX_ZIP_BYTES
    for path, parts in zip(paths, absolute, strict=True):
        shown = path.relative_to(scratch.path) if scratch else path
        tree = Tree(path, shown, path, Path(*parts[shared:]), scratch)
        if path.suffix.lower() == ".zip" and os.path.isfile(path):  # noqa: PTH113 (Path.is_file may raise)
            unpacked = Scratch()
            try:
                room -= extract_zip(path, unpacked.path, room)
                tree.root, tree.scratch = unpacked.path, unpacked
            except InputError as error:
                tree.problem = str(error)
        tree.files = list(walk([tree.root], tree.passed_over.append))
        trees.append(tree)
    return trees
