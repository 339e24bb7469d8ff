"""What idling saves and what it loses: `python benchmarks/idle.py DATA_DIR [MEASURE]...`.

time     an idle frame, over a still with a hand
threads  the whole command, over itself with one thread
digits   what the clips enter with and without idling
woken    the same, when each clip's first frame has stood until the gate is asleep
"""

import argparse
import os
import resource
import subprocess
import sys
import time
from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import cycle, islice
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

from gesture.hands.hand import Hands
from gesture.model.model import Model
from gesture.sources import open_stream, read_frame
from gesture.sources.frame import Frame
from gesture.streaming.idle import IdleGate
from gesture.streaming.stream import Stream

FPS = 30
LEAD_IN = 3.0  # seconds, in which the gate falls asleep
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
        stream, pictures = Stream(model, gate=IdleGate()), cycle([noisy(room, rng) for _ in range(23)])
        # The lead-in is at a low rate, which only spares its looks.
        times = [*np.arange(0, LEAD_IN + 1, 0.2), *(LEAD_IN + 1 + n / FPS for n in range(FPS * len(stills)))]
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


def entered(model: Model, frames: list[Frame], gate: IdleGate | None) -> list[str]:
    return [step.event.label for step in Stream(model, gate=gate).steps(frames) if step.event]


def digits(data: Path, model: Model, lead_in: float = 0.0) -> None:
    """A clip is judged both ways if the gate skips any of its frames, and is the same otherwise.

    A hand in view only makes the gate keener, so that can be told without the networks.
    """
    counts = Counter[str]()
    print("| Clip | Frames skipped | Always awake | With idling |\n|---|---|---|---|")
    for clip in sorted([*data.glob("video/*.avi"), *data.glob("clips/*/*")]):
        own = [replace(frame, time=lead_in + frame.time) for frame in open_stream(clip)]
        frames = [replace(own[0], time=seconds) for seconds in np.arange(0, lead_in, 0.2)] + own
        gate = IdleGate()
        skips = sum(gate.skips(frame, Hands()) for frame in frames)
        counts.update(clips=1, frames=len(frames), skipped=skips)
        if skips:
            awake, idling = entered(model, frames, None), entered(model, frames, IdleGate())
            counts["digits lost"] += (Counter(awake) - Counter(idling)).total()
            counts["digits gained"] += (Counter(idling) - Counter(awake)).total()
            row = [str(clip.relative_to(data)), str(skips), " ".join(awake), " ".join(idling)]
            print("|", " | ".join(row), "|", flush=True)
    print(", ".join(f"{name}: {number}" for name, number in counts.items()))


def main() -> None:
    measures = {
        "time": idle_time,
        "threads": threads,
        "digits": digits,
        "woken": partial(digits, lead_in=LEAD_IN),
    }
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder with depth/, colour/, video/ and clips/")
    parser.add_argument("measures", nargs="*", default=list(measures))
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    threadpool_limits(1)
    model = Model.load()
    for name in arguments.measures:
        measures[name](arguments.data, model)


if __name__ == "__main__":
    main()
