"""Times each frame through the public interface alone, so that a release can be timed beside this checkout.

Benchmarks import `Release` and the two timers. The same file, run in the release's folder, does its share.
"""

import os
import pickle
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
from threadpoolctl import threadpool_limits

import gesture

Clip = tuple[list[np.ndarray], float]  # frames, and their rate


def use_one_thread() -> None:
    cv2.setNumThreads(1)
    threadpool_limits(1)


def still_seconds(recognizer: gesture.Recognizer, stills: Sequence[np.ndarray]) -> list[float]:
    seconds = []
    for still in stills:
        began = time.process_time()
        recognizer.predict(still)
        seconds.append(time.process_time() - began)
    return seconds


def streamed_seconds(recognizer: gesture.Recognizer, clips: Sequence[Clip]) -> list[float]:
    seconds = []

    def timed(frames: list[np.ndarray]) -> Iterator[np.ndarray]:
        for frame in frames:
            began = time.process_time()
            yield frame
            seconds.append(time.process_time() - began)

    for frames, fps in clips:
        list(recognizer.watch(timed(frames), fps=fps, kind="depth" if frames[0].ndim == 2 else "colour"))
    return seconds


class Release:
    """A commit, unpacked into `folder` and run by a process of its own, which ends with this one."""

    def __init__(self, commit: str, folder: Path) -> None:
        archive = folder / "release.zip"
        subprocess.run(["git", "archive", "-o", archive, commit], cwd=Path(__file__).parents[1], check=True)
        shutil.unpack_archive(archive, folder)
        environment = os.environ | {"PYTHONPATH": str(folder), "ORT_DISABLE_TELEMETRY": "1"}
        pipe = subprocess.PIPE
        self._process = subprocess.Popen([sys.executable, __file__], stdin=pipe, stdout=pipe, env=environment)

    def time(self, timer: str, inputs: Sequence[np.ndarray | Clip]) -> list[float]:
        pickle.dump((timer, inputs), self._process.stdin)
        self._process.stdin.flush()
        return pickle.load(self._process.stdout)


if __name__ == "__main__":
    use_one_thread()
    shipped = gesture.Recognizer.load()
    while sys.stdin.buffer.peek(1):
        name, given = pickle.load(sys.stdin.buffer)
        pickle.dump(globals()[name](shipped, given), sys.stdout.buffer)
        sys.stdout.buffer.flush()
