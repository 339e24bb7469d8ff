"""From files, labelled folders and tables to takes in a workspace."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import islice
from math import ceil
from pathlib import Path, PurePosixPath

from gesture.errors import InputError, ModelError
from gesture.model.prediction import NONE
from gesture.sources import read_frames
from gesture.sources.datasets.entry import Entry
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.pixels.arrays import AS_FOUND
from gesture.sources.readers.files import is_recording
from gesture.storage.names import checked_name
from gesture.storage.workspace import NewTake, Workspace
from gesture.tracking.search import find_hands
from gesture.training.report import OnProgress, Progress
from gesture.training.samples import check_amount, take_of

VIDEO_STRIDE = 5  # neighbouring frames are nearly the same
MOST_VIDEO_FRAMES = 100


@dataclass
class Imported:
    frames: dict[str, int] = field(default_factory=dict)  # by gesture
    without_hand: list[str] = field(default_factory=list)  # files that were stored all the same
    problems: list[str] = field(default_factory=list)  # files that were not, and why


def import_entries(
    workspace: Workspace,
    entries: Sequence[Entry],
    name: str = "",
    options: ReadOptions = AS_FOUND,
    on_progress: OnProgress = lambda _: None,
) -> Imported:
    """Stores all that can be read or, if interrupted, nothing. Entries without a label become `name`."""
    check_amount(entries)
    reader = _Reader(len(entries), options, on_progress)
    groups: defaultdict[tuple[str, str | None, str, bool], list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.problem:
            reader.imported.problems.append(f"{entry.shown}: {entry.problem}")
            continue
        if not entry.label:
            folder = PurePosixPath(entry.name).parent
            entry = replace(entry, label=name, take=str(folder) if folder.name else None)
        groups[entry.label, entry.person, take_of(entry), entry.split == "test"].append(entry)
    for label in {label for label, *_ in groups}:
        try:
            checked_name(label)
        except InputError as error:
            raise InputError(f"nothing was added, since a gesture is called {label!r}: {error}") from error
    new = [
        NewTake(label, reader.frames(own), person, is_test)
        for (label, person, _, is_test), own in groups.items()
    ]
    for take in workspace.add_takes(new, reader.has_hand):
        if count := len(take.files):
            reader.imported.frames[take.label] = reader.imported.frames.get(take.label, 0) + count
    return reader.imported


def _stride(path: Path, options: ReadOptions) -> int:
    """Spreads the kept frames over the whole of a recording. Only decoding it tells its true length."""
    length = 0
    if is_recording(path):
        with suppress(InputError):  # a cut-off one gives its error again when it is stored
            for _ in read_frames(path, options):
                length += 1
    return max(VIDEO_STRIDE, ceil(length / MOST_VIDEO_FRAMES))


class _Reader:
    def __init__(self, files: int, options: ReadOptions, on_progress: OnProgress) -> None:
        self._options = options
        self.imported = Imported()
        self._files, self._done, self._on_progress = files, 0, on_progress
        self._found: list[bool] = []  # for each frame of the file at hand
        self._expects_hand = True

    def frames(self, entries: Sequence[Entry]) -> Iterator[Frame]:
        for entry in entries:
            self._on_progress(Progress("Storing the frames", self._done, self._files))
            self._done, self._found, self._expects_hand = self._done + 1, [], entry.label != NONE
            try:
                with closing(read_frames(entry.path, self._options)) as read:
                    yield from islice(read, 0, None, _stride(entry.path, self._options))
            except InputError as error:
                self.imported.problems.append(f"{entry.shown}: {error}")
            if missed := self._found.count(False):
                share = f" ({missed} of {len(self._found)} frames)" * (len(self._found) > 1)
                self.imported.without_hand.append(entry.shown + share)

    def has_hand(self, frame: Frame) -> bool:
        found = True
        if self._expects_hand:
            with suppress(ModelError):  # as offline, before the colour networks are downloaded
                found = bool(find_hands(frame, doubtful=True).hands)
        self._found.append(found)
        return found
