"""What `watch` enters on the real clips: `python benchmarks/entries.py DATA_DIR [--kind KIND]`."""

import argparse
import csv
import math
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from gesture import Recognizer
from gesture.sources import open_stream
from gesture.streaming.stream import Step, Stream

KINDS = ("depth", "colour")
_NEAR = 0.1  # hand lengths from where it comes to rest, within which a hand has settled
_AT_REST = 0.5  # seconds after the entry


@dataclass(frozen=True)
class Watched:
    clip: str
    digits: list[str]
    entered: list[str]  # without what the hand does show in passing
    delays: list[float]  # seconds from a settled hand to each entry

    @property
    def missed(self) -> int:
        return (Counter(self.digits) - Counter(self.entered)).total()

    @property
    def false(self) -> int:
        return (Counter(self.entered) - Counter(self.digits)).total()


def everyday_clips(recognizer: Recognizer, data: Path, kind: str) -> list[Watched]:
    return [
        _watch(recognizer, data / "clips" / row["clip"], list(row["digits"]), row["tolerated"])
        for row in _rows(data / "clips/events.csv")
        if row["clip"].startswith(kind)
    ]


def posed_clips(recognizer: Recognizer, data: Path, kind: str, pace: float = 1.0) -> list[Watched]:
    return [
        _watch(recognizer, data / f"video/{kind}-{row['clip']}.avi", row["digits"].split(), pace=pace)
        for row in _rows(data / "video/sequences.csv")
    ]


def median_delay(clips: list[Watched]) -> float:
    return float(np.median([delay for clip in clips for delay in clip.delays]))


def _rows(table: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(table.read_text().splitlines()))


def _watch(
    recognizer: Recognizer, path: Path, digits: list[str], tolerated: str = "", pace: float = 1.0
) -> Watched:
    """At a faster pace, frames are left out so that the camera keeps its rate."""
    frames = (
        replace(frame, time=(frame.time or 0) / pace)
        for index, frame in enumerate(open_stream(path))
        if index // pace != (index - 1) // pace
    )
    steps = list(Stream(recognizer).steps(frames))
    entries = {
        i: event.label for i, step in enumerate(steps) for event in step.events if event.label != tolerated
    }
    return Watched(path.name, digits, list(entries.values()), [_delay(steps, index) for index in entries])


def _delay(steps: list[Step], entry: int) -> float:
    """Where the hand comes to rest is known only afterwards, so the rules can't have used it."""
    entered = steps[entry].time
    later = [step.hands[0] for step in steps[entry:] if step.hands and step.time <= entered + _AT_REST]
    place, length = np.median([hand.centre for hand in later], axis=0), max(later[0].box[2:])
    near = [bool(step.hands) and math.dist(step.hands[0].centre, place) <= _NEAR * length for step in steps]
    settled = near.index(True, entry) if True in near[entry:] else entry
    while settled > 0 and near[settled - 1]:
        settled -= 1
    return entered - steps[settled].time


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with clips/ and video/")
    parser.add_argument("--kind", choices=KINDS, help="default: both")
    arguments = parser.parse_args()
    recognizer, data = Recognizer.load(), arguments.data
    print("| Clips | Digits | Missed | False | Median delay | Where |\n|---|---|---|---|---|---|")
    for kind in [arguments.kind] if arguments.kind else KINDS:
        for name, pace in {"video/": 1.0, "video/, 1.5× as fast": 1.5, "clips/": None}.items():
            clips = (
                posed_clips(recognizer, data, kind, pace) if pace else everyday_clips(recognizer, data, kind)
            )
            counts = np.sum([(len(clip.digits), clip.missed, clip.false) for clip in clips], axis=0)
            wrong = [f"{c.clip}: {' '.join(c.entered) or 'nothing'}" for c in clips if c.entered != c.digits]
            delay = f"{median_delay(clips):.2f} s" if pace else ""
            print(f"| {kind} {name}", *counts, delay, "; ".join(wrong), sep=" | ", end=" |\n", flush=True)


if __name__ == "__main__":
    main()
