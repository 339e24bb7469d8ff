"""What the folders above a file say: its split, person, label and take.

A layout names the role of each level of folders, as in `split/person/label`. Where none is given, splits are
told by their names. The labels are then the highest level that may be labels, unless a deeper one has a claim
too. Such rivals are settled by their names, then by what the frames show, and otherwise by the user.
"""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice, zip_longest
from pathlib import Path
from typing import NamedTuple, Self

from gesture.errors import InputError
from gesture.remedies import CHOOSE_LAYOUT
from gesture.sources.datasets.entry import Layout, Split
from gesture.sources.datasets.labels import count_known, folded
from gesture.sources.datasets.names import is_mere_folder, role_of, split_of

Folders = tuple[str, ...]  # from the top of what was given down to a file, without the file's name
Files = Mapping[Folders, Sequence[Path]]

ROLES = ("split", "person", "label", "take", "folder")
_DIGITS = "12345"  # which the shipped model can name
_MOST_TRIED = 30  # frames
_LEAST_AGREEING = 0.6  # share of a folder's frames; one gesture in two numbered takes gives a half


class Place(NamedTuple):
    label: str
    person: str | None = None
    take: str | None = None
    split: Split | None = None


@dataclass(frozen=True)
class Clues:
    known: Collection[str] = ()  # the labels of the model at hand
    guess: Callable[[Path], str | None] | None = None  # the gesture that it sees in a file


class AmbiguousLayout(InputError):
    """`choices` holds what each layout would take for the labels. The user must give one."""

    def __init__(self, message: str, choices: Mapping[Layout, str] | None = None) -> None:
        super().__init__(message)
        self.choices = choices or {}

    @classmethod
    def between(cls, cause: str, choices: Mapping[Layout, str]) -> Self:
        ways = " or ".join(f"{layout} ({meaning})" for layout, meaning in choices.items())
        return cls(f"{cause}; {str(CHOOSE_LAYOUT).format(ways)}", choices)


def check_layout(layout: Layout) -> None:
    roles = Counter(layout.split("/"))
    if roles["label"] != 1 or roles["split"] > 1 or not roles.keys() <= set(ROLES):
        raise InputError(
            f"the layout is a path such as person/label, of the words {', '.join(ROLES)}, "
            f"with one label and at most one split; not {layout!r}"
        )


def infer_layout(files: Files, clues: Clues, is_zip: bool = False) -> Layout | None:
    """None if no folders can be labels. Raises AmbiguousLayout."""
    at = _split_level(files)
    below: defaultdict[Folders, list[Path]] = defaultdict(list)
    for folders, (_, rest) in _without_splits(files, at).items():
        below[rest] += files[folders]
    levels = _Levels(below, clues)
    # A lone folder around the splits is the set's name.
    found = [n for n in levels.of_labels(is_zip) if at is None or n >= at or len(levels.names[n]) > 1]
    layouts = [levels.layout(level, at) for level in found]
    if at is None and len(layouts) == 1:
        # One name of a split among others may be a gesture or a person.
        names = levels.names[: layouts[0].split("/").index("label") + 1]
        doubted = [n for n, own in enumerate(names) if any(map(split_of, own.keys() - set(clues.known)))]
        doubted = [level for level in doubted if len(names[level]) > 1]
        layouts += [levels.layout(len(names) - 1, level) for level in doubted[:1]]
    if len(layouts) > 1:
        choices = {layout: describe(places_in(files, layout).values()) for layout in layouts}
        raise AmbiguousLayout.between("its folders can be read in more than one way", choices)
    return next(iter(layouts), None)


def unwrapped(files: Files, layout: Layout, clues: Clues) -> Layout:
    """A zip's layout with the lone folders that an archiver put around it."""
    levels, roles = _Levels(files, clues), layout.split("/")

    def fit(wrappers: int) -> tuple[int, bool, int]:
        level = wrappers + roles.index("label")
        return count_known(levels.names[level], clues.known), levels.may_be_labels(level), wrappers

    room = range(len(levels.names) - len(roles) + 1)
    possible = [n for n in room if all(len(names) == 1 for names in levels.names[:n])]
    return "folder/" * max(possible, key=fit, default=0) + layout


def places_in(files: Collection[Folders], layout: Layout) -> dict[Folders, Place]:
    """Folders that lie above the labels have no place."""
    roles = layout.split("/")
    at = roles.index("split") if "split" in roles else None
    roles = [role for role in roles if role != "split"]
    places = {}
    for folders, (split, rest) in _without_splits(files, at).items():
        parts: defaultdict[str, list[str]] = defaultdict(list)
        for role, name in zip_longest(roles[: len(rest)], rest, fillvalue="take"):
            parts[role].append(name)
        if parts["label"]:
            person, take = ("/".join(parts[role]) or None for role in ("person", "take"))
            places[folders] = Place(parts["label"][0], person, take, split)
    return places


def splits_of(files: Collection[Folders]) -> dict[Folders, Split | None]:
    return {folders: split for folders, (split, _) in _without_splits(files, _split_level(files)).items()}


def describe(places: Iterable[Place]) -> str:
    """Such as "labels 1, 2; people ann, bo; no takes; no splits"."""
    columns = [sorted({*filter(None, column)}) for column in zip(*places, strict=True)]
    named = dict(zip(("labels", "people", "takes", "splits"), columns, strict=False))
    return "; ".join(f"{what} {some(names, 6)}" if names else f"no {what}" for what, names in named.items())


def some(names: Sequence[str], most: int = 3) -> str:
    more = len(names) - most
    return ", ".join(names[:most]) + (f" and {more:,} more" if more > 0 else "")


def _names(files: Collection[Folders]) -> list[Counter[str]]:
    """Those at each level."""
    levels = range(max(map(len, files), default=0))
    return [Counter(folders[level] for folders in files if len(folders) > level) for level in levels]


def _split_level(files: Collection[Folders]) -> int | None:
    """The first that names two splits, or else the first that names nothing but one."""
    found = [{split_of(name) for name in names} for names in _names(files)]
    levels = [level for level, splits in enumerate(found) if len(splits - {None}) > 1]
    return next(chain(levels, (level for level, splits in enumerate(found) if None not in splits)), None)


def _without_splits(
    files: Collection[Folders], at: int | None
) -> dict[Folders, tuple[Split | None, Folders]]:
    if at is None:
        return {folders: (None, folders) for folders in files}
    names = _names(files)
    # What lies beside the splits at the top, such as a folder of figures, is no part of the set.
    are_all = all(len(own) == 1 for own in names[:at]) and any(
        len({*map(split_of, own)} - {None}) > 1 for own in names[at : at + 1]
    )
    inside = Counter(
        above[:-1] for above in {folders[: at + 2] for folders in files if len(folders) > at + 1}
    )
    found: dict[Folders, tuple[Split | None, Folders]] = {}
    for folders in files:
        if split := split_of(folders[at]) if len(folders) > at else None:
            # Kaggle's archives unpack to train/train/.
            is_doubled = folders[at + 1 : at + 2] == (folders[at],) and inside[folders[: at + 1]] == 1
            found[folders] = split, folders[:at] + folders[at + 1 + is_doubled :]
        elif not are_all:
            found[folders] = None, folders
    return found


class _Levels:
    """The levels of a tree that has no splits."""

    def __init__(self, files: Files, clues: Clues) -> None:
        self._files, self._clues, self.names = files, clues, _names(files)
        self._roles = [
            "take" if self._repeats_parents(level) else role_of(names, clues.known)
            for level, names in enumerate(self.names)
        ]
        # With nothing else to go by, a name that only has a folder's word in it is a gesture's.
        last = max((level for level, role in enumerate(self._roles) if role != "take"), default=None)
        if last is not None and self._roles[last] == "folder" and {*self._roles[:last]} <= {None, "folder"}:
            is_alone = all(len(names) == 1 for names in self.names[:last])
            self._roles[last] = (
                None if is_alone and not any(map(is_mere_folder, self.names[last])) else "folder"
            )

    def may_be_labels(self, level: int) -> bool:
        return self._roles[level] in ("label", "number", None)

    def of_labels(self, is_zip: bool) -> list[int]:
        """The levels that can't be ruled out."""
        levels = []
        for level in filter(self.may_be_labels, range(len(self.names))):
            levels.append(level)
            if self._holds_frames(level):
                break
        return self._settled(levels, is_zip)

    def layout(self, label: int, split: int | None) -> Layout:
        roles = ["person" if role == "person" else "take" for role in self._roles]
        for level in range(label):
            if len(self.names[level]) == 1 and roles[level] == "take":
                roles[level] = "folder"
            elif self.may_be_labels(level) and "person" not in roles:
                roles[level] = "person"
        roles[label] = "label"
        if split is not None:
            roles.insert(split, "split")
        return "/".join(roles)

    def _settled(self, levels: list[int], is_zip: bool) -> list[int]:
        if len(levels) < 2:
            return levels
        top, *deeper = levels
        is_lone = len(self.names[top]) == 1
        # Takes have names of their own, whereas all people show the same gestures.
        rivals = [level for level in deeper if is_lone or self._is_shared(level, top)]
        branching = [level for level in deeper if len(self.names[level]) > 1]
        if is_lone and len(branching) > 1 and self._roles[top] != "label" and not self._is_known(top):
            return self._settled(deeper, is_zip)
        named = [level for level in rivals if self._roles[level] == "label"]
        if self._roles[top] == "label" and not (is_lone and named and len(self.names[named[0]]) > 1):
            # A person may be called Rock.
            return (self._seen_in_frames([top, *rivals])[:1] if rivals and not is_lone else []) or [top]
        if named:
            return named[:1]
        if self._is_known(top) and not any(map(self._is_known, rivals)) and (is_lone or not rivals):
            return [top]
        if len(seen := self._seen_in_frames(levels)) == 1:
            return seen
        if is_lone and is_zip:
            return self._settled(deeper, is_zip)
        rivals += [level for level in deeper if level not in rivals and self._roles[level] == "label"]
        return [top, *(level for level in rivals if len(self.names[level]) > 1 or self._is_known(level))]

    def _is_known(self, level: int) -> bool:
        return 2 * count_known(self.names[level], [*self._clues.known, *_DIGITS]) > len(self.names[level])

    def _holds_frames(self, level: int) -> bool:
        """Whether frames lie directly in most of its folders. A lone one may hold a cover picture."""
        direct = {folders: len(files) for folders, files in self._files.items() if len(folders) == level + 1}
        if len(self.names[level]) == 1:
            return 2 * sum(direct.values()) >= sum(map(len, self._files.values()))
        return 2 * len({folders[level] for folders in direct}) > len(self.names[level])

    def _repeats_parents(self, level: int) -> bool:
        """As in `fist/fist_01`."""
        pairs = {folders[level - 1 : level + 1] for folders in self._files if len(folders) > level > 0}
        return bool(pairs) and all(re.fullmatch(rf"{re.escape(a)}(?<!\d)[\W_]*\d+", b) for a, b in pairs)

    def _is_shared(self, level: int, top: int) -> bool:
        """Published sets have gaps, so most names under most of the top folders are enough."""
        pairs = {(folders[top], folded(folders[level])) for folders in self._files if len(folders) > level}
        counts = Counter(name for _, name in pairs)
        common = sum(2 * count > len(self.names[top]) for count in counts.values())
        return common > 1 and 2 * common > len(counts)

    def _seen_in_frames(self, levels: list[int]) -> list[int]:
        """The levels at which most folders hold the gesture that they are named after."""
        guess, testable = self._clues.guess, {*map(folded, self._clues.known), *_DIGITS}
        levels = [level for level in levels if not testable.isdisjoint(map(folded, self.names[level]))]
        if guess is None or not levels:
            return []
        # The folders take turns, so that each has its share of the sample.
        turns = [
            [(folders, file) for file in files[:_MOST_TRIED]]
            for folders, files in sorted(self._files.items())
        ]
        turns = [own for own in turns if not testable.isdisjoint(map(folded, own[0][0]))]
        random.Random(0).shuffle(turns)
        tried = islice(filter(None, chain(*zip_longest(*turns))), _MOST_TRIED)
        answers = [(folders, folded(label)) for folders, file in tried if (label := guess(file))]

        def agrees(level: int) -> bool:
            marks = defaultdict(list)
            for folders, label in answers:
                if len(folders) > level and (name := folded(folders[level])) in testable:
                    marks[name].append(name == label)
            return 2 * sum(sum(own) > _LEAST_AGREEING * len(own) for own in marks.values()) > len(marks)

        return list(filter(agrees, levels))
