"""Time `gesture train` from start to saved model, on rendered depth frames.

    python benchmarks/training.py

Each figure is the CPU time of one whole command, which trains on one thread. Needs Linux or macOS.
"""

import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from gesture.render.poses import DIGITS, Pose, named_pose, random_pose
from gesture.render.scenes import Shot, render_scene
from gesture.sources import write_frame
from gesture.sources.frame import Frame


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
        for title, folder in (("2 new gestures, 60 frames", signs), ("5 digits, 150 frames", small)):
            print(f"--extend {title:25} {seconds_to_train(folder, '--extend'):5.1f} s  (target: under 30 s)")


if __name__ == "__main__":
    main()
