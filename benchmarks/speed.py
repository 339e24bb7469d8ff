"""The depth route's cost, as ratios in one run on one core: `python benchmarks/speed.py DATA_DIR`.

The two sides of a ratio take turns, and each frame counts with its least processor time of the rounds.
With `--against COMMIT`, stills and tracked frames are also timed on that commit.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
from frame_times import Clip, Release, still_seconds, streamed_seconds, use_one_thread
from mediapipe_hands import MediaPipeHands, use_one_core

from gesture import Recognizer
from gesture.bundled import bundled
from gesture.sources import read_frame, read_frames

_STILLS_A_TURN = 20


def read_clip(path: Path) -> Clip:
    frames = list(read_frames(path))
    return [frame.pixels for frame in frames], (len(frames) - 1) / frames[-1].time


def follows_a_hand(recognizer: Recognizer, clip: Clip) -> list[bool]:
    """For each frame, whether the one before it had a hand."""
    steps = map(recognizer.stream(clip[1]).step, clip[0][:-1])
    return [False, *(bool(step.hands) for step in steps)]


def decoding_seconds(pngs: Sequence[np.ndarray]) -> list[float]:
    seconds = []
    for png in pngs:
        began = time.process_time()
        cv2.imdecode(png, cv2.IMREAD_UNCHANGED)
        seconds.append(time.process_time() - began)
    return seconds


def first_and_second_run(folder: Path, file: Path) -> list[float]:
    """Of `gesture classify`, from a copy of the packages with nothing cached."""
    for name in ("gesture", "svm", "models"):
        shutil.copytree(bundled(name), folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    return [wall_seconds("-m", "gesture", "classify", file.resolve(), cwd=folder) for _ in range(2)]


def wall_seconds(*arguments: str | Path, cwd: Path | None = None) -> float:
    began = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True, cwd=cwd)
    return time.perf_counter() - began


def print_row(title: str, ours: float, theirs: float) -> None:
    print(f"| {title} | {ours * 1000:.2f} | {theirs * 1000:.2f} | {ours / theirs:.2f} |")


def main(scratch: Path) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with depth/ and colour/")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--against", metavar="COMMIT")
    parser.add_argument("--mediapipe-python", type=Path, help="a Python that has MediaPipe 0.10.21")
    arguments = parser.parse_args()
    recognizer, mediapipe, data = (
        Recognizer.load(),
        MediaPipeHands(arguments.mediapipe_python),
        arguments.data,
    )
    version_1 = Recognizer({"depth": replace(recognizer.classifiers["depth"], patch_version=1)})
    use_one_core()
    use_one_thread()
    release = Release(arguments.against, scratch) if arguments.against else None

    files = sorted((data / "depth/kinect2").rglob("*.png"))
    pngs, frames = (
        [np.fromfile(file, np.uint8) for file in files],
        [read_frame(file).pixels for file in files],
    )
    photos = [read_frame(photo).pixels for photo in sorted((data / "colour/webcam").rglob("*.jpg"))[::10]]
    stills = frames + [
        read_frame(file).pixels
        for name in ("senz3d", "kinect1", "asl-digits", "car")
        for file in sorted((data / "depth" / name).glob("*/**/*.*"))
    ]
    clips = [read_clip(video) for video in sorted([*data.glob("video/depth-*"), *data.glob("clips/depth/*")])]
    tracked = [follows_a_hand(recognizer, clip) for clip in clips]
    first, second = first_and_second_run(scratch / "fresh", files[0])

    rounds = [defaultdict(list) for _ in range(arguments.rounds)]
    for seconds in rounds:
        for start in range(0, len(stills), _STILLS_A_TURN):
            some = stills[start : start + _STILLS_A_TURN]
            seconds["still"] += still_seconds(recognizer, some)
            seconds["version 1"] += still_seconds(version_1, some)
            if release:
                seconds["released still"] += release.time("still_seconds", some)
        for clip, chosen in zip(clips, tracked, strict=True):
            seconds["tracked"].extend(np.compress(chosen, streamed_seconds(recognizer, [clip])))
            if release:
                seconds["released tracked"].extend(
                    np.compress(chosen, release.time("streamed_seconds", [clip]))
                )
        seconds["predict"], seconds["decoding"] = still_seconds(recognizer, frames), decoding_seconds(pngs)
        seconds["mediapipe"] = mediapipe.time(photos, video=False).seconds
        seconds["classify"] = [wall_seconds("-m", "gesture", "classify", files[0])]
        seconds["importing"] = [wall_seconds("-c", "import sklearn.svm")]
    mean = {name: np.min([seconds[name] for seconds in rounds], axis=0).mean() for name in rounds[0]}

    print("| Mean time | Ours, ms | Yardstick, ms | Ratio |\n|---|---|---|---|")
    if release:
        print_row(f"A still of five real sets, to {arguments.against}", mean["still"], mean["released still"])
        print_row(
            f"A tracked frame of the clips, to {arguments.against}", mean["tracked"], mean["released tracked"]
        )
    print_row("A still of five real sets, to the same with patch version 1", mean["still"], mean["version 1"])
    print_row("A tracked frame of the clips, to a still of five real sets", mean["tracked"], mean["still"])
    print_row("`predict` on a kinect2 frame, to decoding its PNG", mean["predict"], mean["decoding"])
    print_row("The same, to MediaPipe Hands on a webcam still", mean["predict"], mean["mediapipe"])
    print_row("`gesture classify` on one file, to `import sklearn.svm`", mean["classify"], mean["importing"])
    print_row("The first `gesture classify` after an install, to the second", first, second)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
