"""From labelled files to the hands in them."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gesture.errors import InputError
from gesture.hands.hand import Hand
from gesture.model.fingerprint import fingerprints
from gesture.model.prediction import NONE, OTHER
from gesture.model.seen import digest
from gesture.sources import read_frames
from gesture.sources.datasets.entry import Entry
from gesture.sources.frame import Frame, Kind, ReadOptions
from gesture.sources.readers.files import is_recording, stated_frames
from gesture.tracking.search import find_hands
from gesture.training.report import OnProgress, Progress, Skipped

MAX_FRAMES = 10_000
MAX_LABELS = 100  # the work grows with the number of pairs
# A gesture is one that the finder doubts if nearly all its frames give a hand, but many only a doubtful one.
_NEARLY_ALL, _MANY = 0.8, 0.1
_TOO_MANY = f"training takes at most {MAX_FRAMES:,} frames; a few hundred varied ones a gesture are plenty"


@dataclass(frozen=True, eq=False)
class Sample:
    hand: Hand
    label: str
    person: str = ""  # empty if not known
    take: str = ""
    digest: bytes = b""  # of its frame
    prints: np.ndarray | None = None  # likewise: its fingerprints
    place: int = 0  # orders a take where it has to be cut; a near-copy has the place of its original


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
    if sum(stated_frames(entry.path) for entry in entries) > MAX_FRAMES:
        raise InputError(_TOO_MANY)
    found: list[tuple[Entry, list[tuple[Kind, Sample | None]]]] = []
    frame_count = 0
    for done, entry in enumerate(entries):
        on_progress(Progress("Finding hands", done, len(entries)))
        # What passes for a hand where there is none should be `unknown`.
        label, take = OTHER if entry.label == NONE else entry.label, take_of(entry)
        person = entry.person or ""
        found.append((entry, []))
        for frame in _readable_frames(entry, options, on_skipped):
            if (frame_count := frame_count + 1) > MAX_FRAMES:
                raise InputError(_TOO_MANY)
            hand = next(iter(find_hands(frame, patch_versions[frame.kind], doubtful=True).hands), None)
            sample = (
                Sample(hand, label, person, take, digest(frame), fingerprints(frame, hand)) if hand else None
            )
            found[-1][1].append((frame.kind, sample))
    on_progress(Progress("Finding hands", len(entries), len(entries)))
    takes_doubtful = _has_doubted_gesture([(entry.label, one) for entry, own in found for _, one in own])
    samples: dict[Kind, list[Sample]] = {}
    for entry, own in found:
        kept = [
            (kind, sample) for kind, sample in own if sample and (takes_doubtful or not sample.hand.doubtful)
        ]
        for kind, sample in kept:
            samples.setdefault(kind, []).append(sample)
        if len(kept) < len(own) and entry.label != NONE:
            share = f" in {len(own) - len(kept)} of its {len(own)} frames" * bool(kept)
            on_skipped(Skipped(entry.shown, f"no hand found{share}", frames=len(own) - len(kept)))
    _check_every_gesture_has_hands(entries, samples)
    return samples


def _has_doubted_gesture(frames: Sequence[tuple[str | None, Sample | None]]) -> bool:
    """If so, the model takes doubtful hands. Others don't, since faces and clutter are among those."""
    totals = Counter(label for label, _ in frames if label not in (NONE, OTHER))
    found = Counter(label for label, sample in frames if sample)
    doubtful = Counter(label for label, sample in frames if sample and sample.hand.doubtful)
    return any(
        found[label] >= _NEARLY_ALL * total and doubtful[label] >= max(2, _MANY * total)
        for label, total in totals.items()
    )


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
