"""What the folders above a file say: its person, its label and its take."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from gesture.sources.datasets.entry import Layout
from gesture.sources.datasets.labels import count_known, folded

Folders = tuple[str, ...]  # from the top of a labelled folder down to a file, without the file's name

EXAMPLES: dict[Layout, str] = {
    "label": "a folder for each label, as in 3/a.png",
    "person/label": "a folder for each person and in it one for each label, as in ann/3/a.png",
}


class Place(NamedTuple):
    person: str | None
    label: str
    take: str | None


def place_of(folders: Folders, layout: Layout) -> Place | None:
    """None for a file that lies above the labels' folders."""
    level = _label_level(layout)
    if len(folders) <= level:
        return None
    return Place(folders[0] if level else None, folders[level], "/".join(folders[level + 1 :]) or None)


def wrapping(places: Collection[Folders], layout: Layout, known: Collection[str]) -> Folders:
    """The folders that an archiver put around a labelled folder.

    A lone folder may be a wrapper or the only label. Known labels settle that; without any, the labels
    are where the tree first branches.
    """
    level = _label_level(layout)
    candidates: list[tuple[int, Folders]] = []
    wrappers: Folders = ()
    while deep_enough := [folders for folders in places if len(folders) > len(wrappers) + level]:
        labels = {folders[len(wrappers) + level] for folders in deep_enough}
        candidates.append((count_known(labels, known), wrappers))
        tops = {folders[len(wrappers)] for folders in deep_enough}
        if len(tops) > 1:
            break
        wrappers, places = (*wrappers, *tops), deep_enough
    return max(candidates, default=(0, ()))[1]  # in a tie, the deepest


def shared_subfolders(places: Sequence[Place], known: Collection[str]) -> list[str]:
    """The subfolders of a tree that was read by `label` but looks like `person/label`. Else none."""
    inside: dict[str, set[str]] = {}
    for place in places:
        if place.take is None:
            return []
        inside.setdefault(place.label, set()).add(folded(place.take.partition("/")[0]))
    names = set().union(*inside.values())
    # Published sets have gaps: not everyone shows every gesture.
    common = sorted(name for name in names if 2 * sum(name in own for own in inside.values()) > len(inside))
    alike = len(inside) > 1 and len(common) > 1 and 2 * len(common) > len(names)
    tops_are_labels = count_known(inside, known) > count_known(names, known)
    return common if alike and not tops_are_labels else []


def _label_level(layout: Layout) -> int:
    return layout.count("/")
