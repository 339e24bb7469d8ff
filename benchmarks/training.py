"""Time `gesture train` from start to saved model, on rendered depth frames.

    python benchmarks/training.py

Each figure is the CPU time of one whole command, which trains on one thread. Needs Linux or macOS.
"""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from gesture.model.fingerprint import fingerprints
from gesture.model.seen import SeenFrames
from gesture.render.poses import DIGITS, Pose, named_pose, random_pose
from gesture.render.scenes import Shot, render_scene
from gesture.sources import read_frame, walk, write_frame
from gesture.sources.frame import Frame
from gesture.tracking.search import find_hands
from gesture.training.copies import with_copies_together
from gesture.training.held_out import hold_out
from gesture.training.samples import Sample


def rendered(
    root: Path, labels: Sequence[str], count: int, pose: Callable[[str, np.random.Generator], Pose]
) -> Path:
    rng = np.random.default_rng(0)
    for label in labels:
        (root / label).mkdir(parents=True)
        for number in range(count):
            depth = render_scene(pose(label, rng), Shot(), rng).depth
            write_frame(Frame(np.rint(depth).astype(np.uint16), "depth"), root / label / f"{number:04}")
    return root


def seconds_to_train(folder: Path, *options: str) -> float:
    def spent() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = spent()
    command = [sys.executable, "-m", "gesture", "train", str(folder), "--output", f"{folder}.npz", *options]
    subprocess.run(command, check=True, capture_output=True)
    return spent() - before


def seconds_on_copies(folder: Path, times: int) -> tuple[float, float]:
    """What near-copies cost a training on `folder`: fingerprints and searches, for `times` its frames."""
    hands = (
        (file, frame, find_hands(frame).hands) for file in walk([folder]) for frame in [read_frame(file)]
    )
    printing, samples = 0.0, []
    for file, frame, found in hands:
        began = time.process_time()
        samples += [Sample(hand, file.parent.name, prints=fingerprints(frame, hand)) for hand in found]
        printing += time.process_time() - began
    began = time.process_time()
    hold_out(with_copies_together(samples * times), SeenFrames())
    return printing * times, time.process_time() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        signs = rendered(scratch / "signs", ["fist", "horns"], 30, named_pose)
        small = rendered(scratch / "small", DIGITS, 30, random_pose)
        large = rendered(scratch / "large", DIGITS, 300, random_pose)
        seconds_to_train(signs)  # fills numba's cache
        base = seconds_to_train(small)
        print(f"150 frames                         {base:5.1f} s  (target: under 10 s)", flush=True)
        more = seconds_to_train(large)
        print(f"1,500 frames                       {more:5.1f} s  {more / base:.1f}× (target: at most 15×)")
        once, often = (sum(seconds_on_copies(large, times)) for times in (1, 6))
        print(
            f"near-copies in 1,500 frames        {once:5.1f} s  adds {once / (more - once):.1%} (target: 10%)"
        )
        print(f"near-copies in 9,000 frames        {often:5.1f} s  {often / once:.1f}× (target: 6×)")
        for title, folder in (("2 new gestures, 60 frames", signs), ("5 digits, 150 frames", small)):
            print(f"--extend {title:25} {seconds_to_train(folder, '--extend'):5.1f} s  (target: under 30 s)")


if __name__ == "__main__":
    main()
