"""The colour route beside MediaPipe Hands, on one core: `python benchmarks/colour_speed.py DATA_DIR`.

The two take turns, and each frame counts with its least processor time of the rounds. Ours is the whole
way to a label and an event; MediaPipe's ends at the landmarks.
"""

import argparse
import time
from collections.abc import Callable, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from frame_times import use_one_thread
from mediapipe_hands import MediaPipeHands, Timing, use_one_core

from gesture import Prediction, Recognizer
from gesture.sources import read_frame, read_frames
from gesture.sources.frame import Frame
from gesture.streaming.stream import Stream


def time_ours(frames: Sequence[Frame], judge: Callable[[Frame], Prediction]) -> Timing:
    seconds, found = [], []
    for frame in frames:
        began = time.process_time()
        prediction = judge(frame)
        seconds.append(time.process_time() - began)
        if prediction.status == "error":
            raise SystemExit(prediction.message)
        found.append(prediction.status != "no_hand")
    return Timing(np.array(seconds), np.array(found))


def race(
    recognizer: Recognizer, mediapipe: MediaPipeHands, frames: list[Frame], video: bool, rounds: int
) -> list[Timing]:
    ours, theirs = [], []
    for _ in range(rounds):
        step = Stream(recognizer).step
        ours.append(
            time_ours(frames, (lambda f, step=step: step(f).predictions[0]) if video else recognizer.predict)
        )
        theirs.append(mediapipe.time([frame.pixels for frame in frames], video=video))
    return [Timing(np.min([run.seconds for run in runs], axis=0), runs[0].found) for runs in (ours, theirs)]


def print_row(title: str, ours: Timing, theirs: Timing, chosen: np.ndarray) -> None:
    mine, other = ours.seconds[chosen].mean() * 1000, theirs.seconds[chosen].mean() * 1000
    print(f"| {title} | {chosen.sum()} | {mine:.1f} | {other:.1f} | {mine / other:.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with video/ and colour/")
    parser.add_argument("--clip", default="video/colour-25.avi")
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--mediapipe-python", type=Path, help="a Python that has MediaPipe 0.10.21")
    arguments = parser.parse_args()
    recognizer, mediapipe = Recognizer.load(), MediaPipeHands(arguments.mediapipe_python)
    use_one_core()
    use_one_thread()

    print("| Mean time | Frames | Ours, ms | MediaPipe, ms | Ratio |\n|---|---|---|---|---|")
    clip = list(read_frames(arguments.data / arguments.clip))
    ours, theirs = race(recognizer, mediapipe, clip, True, arguments.rounds)
    both = ours.found & theirs.found
    tracked = both & np.r_[False, both[:-1]]
    print_row("Tracked frame", ours, theirs, tracked)
    stream = Stream(recognizer)
    hands = [next(iter(stream.step(frame).hands), None) for frame in clip]
    read_anew = np.array([True, *(hand is not before for before, hand in pairwise(hands))])
    print_row("Tracked frame, only those that ran our network", ours, theirs, tracked & read_anew)
    print_row("Frame with no hand", ours, theirs, ~ours.found & ~theirs.found)
    stills = [read_frame(path) for path in sorted((arguments.data / "colour/webcam").rglob("*.jpg"))[::10]]
    ours, theirs = race(recognizer, mediapipe, stills, False, arguments.rounds)
    print_row("Still", ours, theirs, np.ones(len(stills), bool))


if __name__ == "__main__":
    main()
