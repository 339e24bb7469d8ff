"""What idling saves and what it loses: `python benchmarks/idle.py DATA_DIR [MEASURE]...`.

time     an idle frame, over a still with a hand
threads  the whole command, over itself with one thread
woken    what the clips enter when their first frame has stood until the tracker idles
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
from frame_times import use_one_thread

from gesture.model.model import Model
from gesture.sources import open_stream, read_frame
from gesture.sources.frame import Frame
from gesture.streaming.stream import Stream

FPS = 30
LEAD_IN = 6.0  # seconds, in which the tracker searches every view and then idles
# Stills with a hand, and a frame with none that stands for the empty room.
SCENES = {
    "colour": ("colour/webcam/[1-5]/**/*.jpg", "colour/rooms/none/*.jpg"),
    "depth": ("depth/kinect2/[1-5]/**/*.png", "depth/kinect2/none/**/*.png"),
}


def noisy(frame: Frame, rng: np.random.Generator) -> np.ndarray:
    """A webcam's grain, or a depth sensor's: 0.5% of the distance, and holes in 1% of the pixels."""
    pixels, noise = frame.pixels, rng.standard_normal(frame.pixels.shape, np.float32)
    if frame.kind == "colour":
        return (pixels + 4 * noise).clip(0, 255).astype(np.uint8)
    return (pixels * (1 + 0.005 * noise) * (rng.random(pixels.shape) > 0.01)).astype(pixels.dtype)


def idle_time(data: Path, model: Model) -> None:
    """The two sides take turns. The idle frames' time is their mean, so that any waking counts."""
    print("| Kind | Idle frame, ms | Still with a hand, ms | Ratio |\n|---|---|---|---|")
    for kind, (with_hand, without) in SCENES.items():
        files = sorted(data.glob(with_hand))
        stills = [read_frame(file) for file in files[:: len(files) // 20]]
        room, rng = read_frame(min(data.glob(without))), np.random.default_rng(0)
        room = replace(room, pixels=cv2.resize(room.pixels, stills[0].pixels.shape[1::-1], interpolation=0))
        stream, pictures = Stream(model), cycle([noisy(room, rng) for _ in range(23)])
        # The lead-in is at a low rate, which only spares its looks.
        times = [*np.arange(0, LEAD_IN + 1, 0.1), *(LEAD_IN + 1 + n / FPS for n in range(FPS * len(stills)))]
        frames = (replace(room, pixels=next(pictures), time=seconds) for seconds in times)
        for frame in islice(frames, len(times) - FPS * len(stills)):
            stream.step(frame)
        model.examine(stills[0])
        idle = busy = 0.0
        for still in stills:
            began = time.process_time()
            model.examine(still)
            between = time.process_time()
            for frame in islice(frames, FPS):
                stream.step(frame)
            busy += (between - began) / len(stills)
            idle += (time.process_time() - between) / FPS / len(stills)
        print(f"| {kind} | {idle * 1e3:.2f} | {busy * 1e3:.1f} | {idle / busy:.3f} |", flush=True)


def threads(data: Path, _: Model) -> None:
    """The whole command's processor time, over that with every library held to one thread from outside."""
    plain = {name: value for name, value in os.environ.items() if not name.endswith("_NUM_THREADS")}
    one = plain | {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "OPENCV_FOR")}

    def seconds(clip: str, environment: dict[str, str]) -> float:
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        command = [sys.executable, "-m", "gesture", "watch", data / "video" / clip]
        subprocess.run(command, env=environment, check=True, capture_output=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before

    print("| `gesture watch` | As it is, s | One thread, s | Ratio |\n|---|---|---|---|")
    for clip in ("colour-35.avi", "depth-35.avi"):
        single, ours = seconds(clip, one), seconds(clip, plain)
        print(f"| {clip} | {ours:.2f} | {single:.2f} | {ours / single:.2f} |", flush=True)


def woken(data: Path, model: Model) -> None:
    """Each clip is played as it is, and after its first frame has stood until the tracker idles."""
    counts = Counter[str]()
    print("| Clip | As it is | Woken |\n|---|---|---|")
    for clip in sorted([*data.glob("video/*.avi"), *data.glob("clips/*/*")]):
        own = [replace(frame, time=LEAD_IN + frame.time) for frame in open_stream(clip)]
        standing = [replace(own[0], time=seconds) for seconds in np.arange(0, LEAD_IN, 0.1)]
        plain, late = (
            Counter(event.label for step in Stream(model).steps(frames) for event in step.events)
            for frames in (own, standing + own)
        )
        counts.update({"clips": 1, "entries lost": (plain - late).total(), "gained": (late - plain).total()})
        if plain != late:
            print(
                f"| {clip.relative_to(data)} | {' '.join(plain.elements())} | {' '.join(late.elements())} |"
            )
    print(", ".join(f"{name}: {number}" for name, number in counts.items()))


def main() -> None:
    measures = {"time": idle_time, "threads": threads, "woken": woken}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder with depth/, colour/, video/ and clips/")
    parser.add_argument("measures", nargs="*", default=list(measures))
    arguments = parser.parse_args()
    use_one_thread()
    model = Model.load()
    for name in arguments.measures:
        measures[name](arguments.data, model)


if __name__ == "__main__":
    main()
