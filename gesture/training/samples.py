"""From labelled files to the hands in them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from gesture.errors import InputError
from gesture.hands import finder
from gesture.hands.hand import Hand
from gesture.model.prediction import NONE, OTHER
from gesture.model.seen import digest
from gesture.sources import read_frames
from gesture.sources.entry import Entry
from gesture.sources.files import is_recording
from gesture.sources.frame import Frame, Kind, ReadOptions
from gesture.training.report import OnProgress, Progress, Skipped

MAX_FRAMES = 10_000
MAX_LABELS = 100  # the work grows with the number of pairs
_TOO_MANY = f"training takes at most {MAX_FRAMES:,} frames; a few hundred varied ones a gesture are plenty"


@dataclass(frozen=True, eq=False)
class Sample:
    hand: Hand
    label: str
    person: str = ""  # empty if not known
    take: str = ""
    digest: bytes = b""  # of its frame


def check_amount(entries: Sequence[Entry]) -> None:
    if len(entries) > MAX_FRAMES:
        raise InputError(_TOO_MANY)
    if (count := len({entry.label for entry in entries if not entry.problem})) > MAX_LABELS:
        raise InputError(f"training takes at most {MAX_LABELS} labels, and there are {count}")


def take_of(entry: Entry) -> str:
    """A recording that lies among a label's loose files is a take of its own."""
    return entry.take or (entry.path.name if is_recording(entry.path) else "")


def collect(
    entries: Sequence[Entry],
    patch_versions: Mapping[Kind, int],
    options: ReadOptions,
    on_progress: OnProgress,
    on_skipped: Callable[[Skipped], None],
) -> dict[Kind, list[Sample]]:
    """The hands of each kind of frame, in the entries' order."""
    check_amount(entries)
    samples: dict[Kind, list[Sample]] = {}
    frame_count = 0
    for done, entry in enumerate(entries):
        on_progress(Progress("Finding hands", done, len(entries)))
        # What passes for a hand where there is none should be `unknown`.
        label, take = OTHER if entry.label == NONE else entry.label, take_of(entry)
        hands_found = []
        for frame in _readable_frames(entry, options, on_skipped):
            if (frame_count := frame_count + 1) > MAX_FRAMES:
                raise InputError(_TOO_MANY)
            hands = finder(frame.kind, patch_versions[frame.kind])(frame)
            hands_found.append(bool(hands))
            for hand in hands:
                sample = Sample(hand, label, entry.person or "", take, digest(frame))
                samples.setdefault(frame.kind, []).append(sample)
        if not all(hands_found) and entry.label != NONE:
            share = f" in {hands_found.count(False)} of its {len(hands_found)} frames" * any(hands_found)
            on_skipped(Skipped(entry.shown, f"no hand found{share}"))
    on_progress(Progress("Finding hands", len(entries), len(entries)))
    _check_every_gesture_has_hands(entries, samples)
    return samples


def _readable_frames(
    entry: Entry, options: ReadOptions, on_skipped: Callable[[Skipped], None]
) -> Iterator[Frame]:
    try:
        if entry.problem:
            raise InputError(entry.problem)
        yield from read_frames(entry.path, options)
    except InputError as error:
        on_skipped(Skipped(entry.shown, str(error), failed=True))


def _check_every_gesture_has_hands(entries: Sequence[Entry], samples: dict[Kind, list[Sample]]) -> None:
    found = {sample.label for own in samples.values() for sample in own}
    if lost := sorted({entry.label for entry in entries if not entry.problem} - found - {NONE, OTHER}):
        raise InputError(
            f"no usable hand in any frame of {', '.join(map(repr, lost))}; "
            "add frames that show the whole hand, or remove that label"
        )
    if not found:
        raise InputError("no usable hand in any frame, so there is nothing to learn")
