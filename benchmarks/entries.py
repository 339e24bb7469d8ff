"""What `watch` enters on the real clips: `python benchmarks/entries.py DATA_DIR [--kind KIND]`."""

import argparse
import csv
import math
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from gesture import Recognizer
from gesture.render.poses import DIGITS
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
    seconds: float = 0.0  # of the clip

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


def acted_clips(recognizer: Recognizer, data: Path, kind: str) -> list[Watched]:
    """People who show one digit, or touch their face or cross their arms."""
    return [
        _watch(recognizer, path, [label] if label in DIGITS else [])
        for label in (*DIGITS, "other")
        for path in sorted((data / "acted" / kind / label).iterdir())
    ]


def life_clips(recognizer: Recognizer, data: Path) -> list[Watched]:
    return [_watch(recognizer, path, []) for path in sorted((data / "life").iterdir())]


def raised_backs(recognizer: Recognizer, data: Path, fps: int = 15) -> list[Watched]:
    """Photos of the back of a hand, each raised into view from below in 0.4 s, and held for 1.5 s."""
    watched, rng = [], np.random.default_rng(0)
    for path in sorted((data / "colour/backs").glob("*/*")):
        photo = cv2.imread(str(path))
        drops = np.interp(np.arange(2.4 * fps) / fps, (0.5, 0.9), (480, 0))
        frames = (
            cv2.warpAffine(
                photo, np.array([[1, 0, 150], [0, 1, 100 + drop]]), (640, 480), borderValue=[128] * 3
            )
            for drop in drops
        )
        grainy = (cv2.add(frame, rng.integers(0, 6, frame.shape, np.uint8)) for frame in frames)
        labels = [event.label for event in recognizer.watch(grainy, fps=fps)]
        watched.append(Watched(path.name, [path.parent.name], labels, []))
    return watched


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
    delays = [_delay(steps, index) for index in entries]
    return Watched(path.name, digits, list(entries.values()), delays, steps[-1].time)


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
    parser.add_argument("data", type=Path, help="the folder with acted/, clips/, colour/, life/ and video/")
    parser.add_argument("--kind", choices=KINDS, help="default: both")
    arguments = parser.parse_args()
    recognizer, data = Recognizer.load(), arguments.data
    print("| Clips | Minutes | Digits | Missed | False | Median delay | Where |\n" + "|---" * 7 + "|")
    for kind in [arguments.kind] if arguments.kind else KINDS:
        _print(f"{kind} video/", posed_clips(recognizer, data, kind))
        _print(f"{kind} video/, 1.5× as fast", posed_clips(recognizer, data, kind, 1.5))
        _print(f"{kind} clips/", everyday_clips(recognizer, data, kind))
        _print(f"{kind} acted/", acted_clips(recognizer, data, kind))
        if kind == "colour":
            _print("colour/backs", raised_backs(recognizer, data))
            _print("life/", life_clips(recognizer, data))


def _print(name: str, clips: list[Watched]) -> None:
    minutes = f"{sum(clip.seconds for clip in clips) / 60:.1f}"
    counts = np.sum([(len(clip.digits), clip.missed, clip.false) for clip in clips], axis=0)
    delay = f"{median_delay(clips):.2f} s" if any(clip.delays for clip in clips) else ""
    wrong = [f"{c.clip}: {' '.join(c.entered) or 'nothing'}" for c in clips if c.entered != c.digits]
    print(f"| {name}", minutes, *counts, delay, "; ".join(wrong), sep=" | ", end=" |\n", flush=True)


if __name__ == "__main__":
    main()
