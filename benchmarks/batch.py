"""How `gesture classify` scales with the number of files and of jobs: python benchmarks/batch.py [FILES]

Runs the real command on FILES links to the rendered samples (default 2,000) and on ten times as many. Time is
wall time, start-up included, and memory is the peak resident size of the command's process. Needs a Unix.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]
FILES_PER_FOLDER = 1000


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float


def fill(folder: Path, count: int) -> Path:
    originals = shutil.copytree(CHECKOUT / "samples", folder.with_name(f"{folder.name}-originals"))
    samples = sorted(originals.glob("*/*.png"))
    for number in range(count):
        file = folder / f"{number // FILES_PER_FOLDER:03d}" / f"{number:06d}.png"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.hardlink_to(samples[number % len(samples)])
    return folder


def classify(folder: Path, count: int, jobs: int) -> Run:
    output = folder.with_name(f"{folder.name}-{jobs}.csv")
    arguments = ["classify", str(folder), "--jobs", str(jobs), "--output", str(output)]
    began = time.perf_counter()
    with subprocess.Popen([sys.executable, "-m", "gesture", *arguments], cwd=CHECKOUT) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - began
    if status or len(output.read_bytes().splitlines()) != count + 1:
        sys.exit(f"classifying {count:,} files failed")
    return Run(seconds, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024))


def main(few: int = 2000) -> None:
    many = 10 * few
    with tempfile.TemporaryDirectory() as scratch:
        classify(fill(Path(scratch, "warm-up"), 10), 10, 1)  # fills numba's cache
        small = classify(fill(Path(scratch, "few"), few), few, 1)
        large = classify(fill(Path(scratch, "many"), many), many, 1)
        shared = classify(Path(scratch, "many"), many, 2)
    print("| Files | Jobs | Seconds | Files/s | Peak MB of one process |\n|---|---|---|---|---|")
    for count, jobs, run in [(few, 1, small), (many, 1, large), (many, 2, shared)]:
        print(f"| {count:,} | {jobs} | {run.seconds:.1f} | {count / run.seconds:.0f} | {run.megabytes:.0f} |")
    print(f"\nTen times the files: {large.seconds / small.seconds:.2f}× the time (target: at most 11×)")
    print(f"Ten times the files: {large.megabytes / small.megabytes:.2f}× the memory (target: at most 1.2×)")
    print(f"Two jobs: {large.seconds / shared.seconds:.2f}× as fast as one (target: at least 1.6×)")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]))
