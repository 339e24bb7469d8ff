"""The depth route's cost, as ratios in one run on one core: `python benchmarks/speed.py DATA_DIR`.

The two sides of a ratio take turns, and each frame counts with its least processor time of the rounds.
Patch version 1 is served with the model that was shipped for it, which is taken from git.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from mediapipe_hands import MediaPipeHands, use_one_core
from threadpoolctl import threadpool_limits

from gesture import Recognizer
from gesture.bundled import bundled
from gesture.sources import read_frame, read_frames
from gesture.sources.frame import Frame
from gesture.streaming.stream import Stream

VERSION_1 = "c041488:models/depth.npz"


def seconds_each(work: Callable[[Any], object], inputs: Sequence[Any]) -> list[float]:
    seconds = []
    for one in inputs:
        began = time.process_time()
        work(one)
        seconds.append(time.process_time() - began)
    return seconds


def streamed_seconds(recognizer: Recognizer, clips: Sequence[Sequence[Frame]]) -> list[float]:
    return [seconds for clip in clips for seconds in seconds_each(Stream(recognizer).step, clip)]


def follows_a_hand(recognizer: Recognizer, clips: Sequence[Sequence[Frame]]) -> np.ndarray:
    """For each frame, whether the one before it had a hand."""
    found = [[bool(step.hands) for step in map(Stream(recognizer).step, clip)] for clip in clips]
    return np.concatenate([[False, *own[:-1]] for own in found])


def version_1(folder: Path) -> Recognizer:
    (folder / "version-1.npz").write_bytes(
        subprocess.check_output(["git", "show", VERSION_1], cwd=bundled(""))
    )
    return Recognizer.load(folder / "version-1.npz")


def first_and_second_run(folder: Path, file: Path) -> list[float]:
    """Of `gesture classify`, from a copy of the packages with nothing cached."""
    for name in ("gesture", "svm", "models"):
        shutil.copytree(bundled(name), folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    return [wall_seconds("-m", "gesture", "classify", file.resolve(), cwd=folder) for _ in range(2)]


def wall_seconds(*arguments: str | Path, cwd: Path | None = None) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True, cwd=cwd)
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
    others = [
        read_frame(file).pixels
        for name in ("senz3d", "kinect1", "asl-digits", "car")
        for file in sorted((arguments.data / "depth" / name).glob("*/**/*.*"))
    ]
    videos = [*arguments.data.glob("video/depth-*"), *arguments.data.glob("clips/depth/*")]
    clips = [list(read_frames(video)) for video in sorted(videos)]
    tracked = follows_a_hand(recognizer, clips)
    with tempfile.TemporaryDirectory() as folder:
        older = version_1(Path(folder))
        first, second = first_and_second_run(Path(folder), files[0])
    rounds = [
        (
            seconds_each(recognizer.predict, frames + others),
            seconds_each(older.predict, frames + others),
            np.compress(tracked, streamed_seconds(recognizer, clips)),
            np.compress(tracked, streamed_seconds(older, clips)),
            seconds_each(recognizer.predict, frames),
            seconds_each(decode, pngs),
            mediapipe.time(stills, video=False).seconds,
            [wall_seconds("-m", "gesture", "classify", files[0])],
            [wall_seconds("-c", "import sklearn.svm")],
        )
        for _ in range(arguments.rounds)
    ]
    still, older_still, followed, older_followed, predict, decoding, theirs, classify, importing = (
        np.min(runs, axis=0).mean() for runs in zip(*rounds, strict=True)
    )
    print("| Mean time | Ours, ms | Yardstick, ms | Ratio |\n|---|---|---|---|")
    print_row("A still of five real sets, to version 1", still, older_still)
    print_row("A tracked frame of the clips, to version 1", followed, older_followed)
    print_row("`predict` on a kinect2 frame, to decoding its PNG", predict, decoding)
    print_row("The same, to MediaPipe Hands on a webcam still", predict, theirs)
    print_row("`gesture classify` on one file, to `import sklearn.svm`", classify, importing)
    print_row("The first `gesture classify` after an install, to the second", first, second)


if __name__ == "__main__":
    main()
