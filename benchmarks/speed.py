"""The depth route's cost, as ratios in one run on one core: `python benchmarks/speed.py DATA_DIR`.

The two sides of a ratio take turns, and each frame counts with its least processor time of the rounds.
"""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from mediapipe_hands import MediaPipeHands, use_one_core
from threadpoolctl import threadpool_limits

from gesture import Recognizer
from gesture.sources import read_frame


def seconds_each(work: Callable[[Any], object], inputs: Sequence[Any]) -> list[float]:
    seconds = []
    for one in inputs:
        began = time.process_time()
        work(one)
        seconds.append(time.process_time() - began)
    return seconds


def wall_seconds(*arguments: str | Path) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - began


def decode(png: np.ndarray) -> np.ndarray | None:
    return cv2.imdecode(png, cv2.IMREAD_UNCHANGED)


def print_row(title: str, ours: float, theirs: float) -> None:
    print(f"| {title} | {ours * 1000:.2f} | {theirs * 1000:.2f} | {ours / theirs:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with depth/ and colour/")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--mediapipe-python", type=Path, help="a Python that has MediaPipe 0.10.21")
    arguments = parser.parse_args()
    recognizer, mediapipe = Recognizer.load(), MediaPipeHands(arguments.mediapipe_python)
    use_one_core()
    cv2.setNumThreads(1)
    threadpool_limits(1)

    files = sorted((arguments.data / "depth/kinect2").rglob("*.png"))
    pngs = [np.fromfile(file, np.uint8) for file in files]
    frames = [decode(png) for png in pngs]
    photos = sorted((arguments.data / "colour/webcam").rglob("*.jpg"))[::10]
    stills = [read_frame(photo).pixels for photo in photos]
    rounds = [
        (
            seconds_each(recognizer.predict, frames),
            seconds_each(decode, pngs),
            mediapipe.time(stills, video=False).seconds,
            [wall_seconds("-m", "gesture", "classify", files[0])],
            [wall_seconds("-c", "import sklearn.svm")],
        )
        for _ in range(arguments.rounds)
    ]
    predict, decoding, theirs, classify, importing = (
        np.min(runs, axis=0).mean() for runs in zip(*rounds, strict=True)
    )
    print("| Mean time | Ours, ms | Yardstick, ms | Ratio |\n|---|---|---|---|")
    print_row("`predict` on a kinect2 frame, to decoding its PNG", predict, decoding)
    print_row("The same, to MediaPipe Hands on a webcam still", predict, theirs)
    print_row("`gesture classify` on one file, to `import sklearn.svm`", classify, importing)


if __name__ == "__main__":
    main()
