"""Finds the frames in folders, and passes over what systems and other programs leave beside them."""

import os
from collections.abc import Callable, Container, Iterable, Iterator
from pathlib import Path

from gesture.sources.readers.formats import format_of
from gesture.sources.readers.headerless import METADATA

ANNOTATED = ".annotated"  # stands before the suffix of the pictures that we write, so that none is read back
_LITTER = frozenset({"__macosx", "@eadir", "$recycle.bin", "thumbs.db", "desktop.ini"})
_SIDECARS = (METADATA, f"{ANNOTATED}.png", f"{ANNOTATED}.jpg")


def walk(paths: Iterable[str | Path], on_skip: Callable[[Path], object] | None = None) -> Iterator[Path]:
    """Each path that is no folder, and the frame files under each folder, sorted by name.

    `on_skip` is told of the files that are passed over, hidden files and known sidecars aside.
    """
    for path in map(Path, paths):
        if not os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises where this says no)
            yield path
            continue
        for file in _files_under(path, path.resolve(), set()):
            if is_frame(file):
                yield file
            elif on_skip is not None:
                on_skip(file)


def accompanies(path: Path, files: Container[Path]) -> bool:
    """Whether `path` is the metadata of a RealSense snapshot that is among `files`."""
    stem = path.name.removesuffix(METADATA)
    return stem != path.name and any(path.with_name(stem + suffix) in files for suffix in (".raw", ".bin"))


def is_litter(name: str) -> bool:
    """Whether a file or folder of this name is hidden, or an operating system's or Office's own."""
    return name.startswith((".", "~$")) or name.lower() in _LITTER


def _files_under(folder: Path, root: Path, followed: set[Path]) -> Iterator[Path]:
    try:
        with os.scandir(folder) as listing:
            entries = sorted((entry.name, os.path.isdir(entry)) for entry in listing)  # noqa: PTH112
    except OSError:
        yield folder  # reading it gives the row that says why
        return
    for name, is_folder in entries:
        if is_litter(name) or name.lower().endswith(_SIDECARS):
            continue
        path = folder / name
        if not is_folder:
            yield path
        elif _leads_somewhere_new(path, root, followed):
            yield from _files_under(path, root, followed)


def _leads_somewhere_new(folder: Path, root: Path, followed: set[Path]) -> bool:
    """A link into the tree, or to above it, would only repeat frames under another name."""
    target, here = folder.resolve(), folder.parent.resolve()
    is_link = target != here / folder.name
    if is_link and (
        target.is_relative_to(root) or root.is_relative_to(target) or here.is_relative_to(target)
    ):
        return False
    if target in followed:
        return False
    followed.add(target)
    return True


def is_frame(path: Path) -> bool:
    try:
        return format_of(path).is_frame(path) or path.is_dir()
    except OSError:
        return True
