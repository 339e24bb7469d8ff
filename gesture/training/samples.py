"""From labelled folders to the hands in them."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from gesture.errors import InputError
from gesture.hands import finder
from gesture.hands.hand import Hand
from gesture.model.prediction import NONE, OTHER
from gesture.sources import LabelledFile, labelled_files, read_frames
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
    person: int = 0  # which of the folders it came from
    take: str = ""


def collect(
    dirs: Iterable[Path],
    patch_versions: Mapping[Kind, int],
    options: ReadOptions,
    on_progress: OnProgress,
    on_skipped: Callable[[Skipped], None],
) -> dict[Kind, list[Sample]]:
    """The hands of each kind of frame, in path order."""
    files = labelled_files({path.resolve(): path for path in dirs}.values())
    if len(files) > MAX_FRAMES:
        raise InputError(_TOO_MANY)
    if (count := len(set(map(_label_of, files)))) > MAX_LABELS:
        raise InputError(f"training takes at most {MAX_LABELS} labels, and there are {count} label folders")
    people = list(dict.fromkeys(file.root for file in files))
    samples: dict[Kind, list[Sample]] = {}
    frame_count = 0
    for done, file in enumerate(files):
        on_progress(Progress("Finding hands", done, len(files)))
        label = _label_of(file)
        take = file.take or (file.path.name if is_recording(file.path) else "")
        hands_found = []
        for frame in _readable_frames(file.path, options, on_skipped):
            if (frame_count := frame_count + 1) > MAX_FRAMES:
                raise InputError(_TOO_MANY)
            hands = finder(frame.kind, patch_versions[frame.kind])(frame)
            hands_found.append(bool(hands))
            for hand in hands:
                # What passes for a hand where there is none should be `unknown`.
                sample = Sample(hand, OTHER if label == NONE else label, people.index(file.root), take)
                samples.setdefault(frame.kind, []).append(sample)
        if not all(hands_found) and label != NONE:
            share = f" in {hands_found.count(False)} of its {len(hands_found)} frames" * any(hands_found)
            on_skipped(Skipped(str(file.path), f"no hand found{share}"))
    on_progress(Progress("Finding hands", len(files), len(files)))
    _check_every_gesture_has_hands(files, samples)
    return samples


def _label_of(file: LabelledFile) -> str:
    return unicodedata.normalize("NFC", file.label)  # macOS may store "é" as two characters


def _readable_frames(
    path: Path, options: ReadOptions, on_skipped: Callable[[Skipped], None]
) -> Iterator[Frame]:
    try:
        yield from read_frames(path, options)
    except InputError as error:
        on_skipped(Skipped(str(path), str(error), failed=True))


def _check_every_gesture_has_hands(files: list[LabelledFile], samples: dict[Kind, list[Sample]]) -> None:
    found = {sample.label for own in samples.values() for sample in own}
    if lost := sorted({_label_of(file) for file in files} - found - {NONE, OTHER}):
        raise InputError(
            f"no usable hand in any frame of {', '.join(map(repr, lost))}; "
            "add frames that show the whole hand, or remove that label"
        )
    if not found:
        raise InputError("no usable hand in any frame, so there is nothing to learn")
