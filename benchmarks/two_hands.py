"""Two hands in real frames: `python benchmarks/two_hands.py DATA_DIR [--kind KIND] [--every N]`."""

import argparse
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from gesture import Recognizer
from gesture.render.poses import DIGITS
from gesture.sources import read_frame
from gesture.sources.frame import Frame

SETS = {"colour": ("ankara", "hagrid", "webcam"), "depth": ("senz3d", "kinect2", "kinect1")}
PAIRS_A_SET = 25
# Home photos often show their owner's other hand too.
ONE_HANDED = {"colour": ("ankara", "webcam"), "depth": ("senz3d",)}

Pair = tuple[Frame, list[str]]  # with its digits from left to right


def digit_files(folder: Path) -> list[tuple[Path, str]]:
    return [(file, digit) for digit in DIGITS for file in sorted((folder / digit).rglob("*.*"))]


def side_by_side(folder: Path) -> Iterator[Pair]:
    """Frames of one set, drawn at random, the second brought to the first one's height."""
    files, rng = digit_files(folder), np.random.default_rng(0)
    for chosen in rng.integers(len(files), size=(PAIRS_A_SET, 2)):
        left, right = (read_frame(files[index][0]) for index in chosen)
        scale = left.pixels.shape[0] / right.pixels.shape[0]
        size = (round(right.pixels.shape[1] * scale), left.pixels.shape[0])
        pixels = np.hstack([left.pixels, cv2.resize(right.pixels, size, interpolation=cv2.INTER_AREA)])
        yield replace(left, pixels=pixels), [files[index][1] for index in chosen]


def photographed(data: Path) -> Iterator[Pair]:
    for name in ("2+2", "3+3"):
        for file in sorted((data / "colour/two-hands" / name).iterdir()):
            yield read_frame(file), name.split("+")


def both_right(recognizer: Recognizer, pairs: list[Pair]) -> int:
    return sum([hand.label for hand in recognizer.predict_hands(frame)] == digits for frame, digits in pairs)


def one_handed(data: Path, kind: str) -> list[Path]:
    return [file for name in ONE_HANDED[kind] for file, _ in digit_files(data / kind / name)]


def reported_two(recognizer: Recognizer, files: list[Path]) -> int:
    return sum(len(recognizer.predict_hands(file)) == 2 for file in files)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with depth/ and colour/")
    parser.add_argument("--kind", choices=SETS, help="default: both")
    parser.add_argument("--every", type=int, default=1, help="take every Nth frame with one hand")
    arguments = parser.parse_args()
    recognizer, data = Recognizer.load(), arguments.data
    print("| Frames | Result |\n|---|---|")
    for kind in [arguments.kind] if arguments.kind else SETS:
        sets = {f"{name}, side by side": side_by_side(data / kind / name) for name in SETS[kind]}
        for name, frames in (sets | ({"two-hands": photographed(data)} if kind == "colour" else {})).items():
            pairs = list(frames)
            print(f"| {name}: both right | {both_right(recognizer, pairs)} of {len(pairs)} |", flush=True)
        files = one_handed(data, kind)[:: arguments.every]
        print(f"| {kind}, one hand: two reported | {reported_two(recognizer, files)} of {len(files)} |")


if __name__ == "__main__":
    main()
