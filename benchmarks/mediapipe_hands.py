"""Runs MediaPipe Hands 0.10.21, the yardstick, in an environment of its own (it pins NumPy 1).

Benchmarks import `MediaPipeHands`. The same file, run by that environment's Python, does the work.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

PACKAGE = "mediapipe==0.10.21"


@dataclass(frozen=True)
class Timing:
    seconds: np.ndarray  # of processor time, for each frame
    found: np.ndarray  # whether it had a hand


def use_one_core() -> None:
    """Holds this process and its children to one core, since MediaPipe has no setting for its threads."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})


class MediaPipeHands:
    """`python` is one that has MediaPipe. Without it, an environment is made in the cache, once."""

    def __init__(self, python: Path | None = None) -> None:
        self._python = python or _environment()

    def time(self, frames: Sequence[np.ndarray], *, video: bool) -> Timing:
        """Times BGR `frames`, as stills or as one clip, looking for one hand with the full networks."""
        seconds, joints = zip(*self._run(frames, "video" if video else "stills"), strict=True)
        return Timing(np.array(seconds), np.array([bool(each) for each in joints]))

    def joints(self, stills: Sequence[np.ndarray]) -> list[np.ndarray | None]:
        """For each BGR still, the (21, 3) joints of one hand in pixels, or None."""
        return [np.array(joints) if joints else None for _, joints in self._run(stills, "stills")]

    def _run(self, frames: Sequence[np.ndarray], mode: str) -> list:
        with tempfile.TemporaryDirectory() as folder:
            stored = Path(folder) / "frames.npz"
            np.savez(stored, *frames)
            done = subprocess.run([self._python, __file__, stored, mode], capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"MediaPipe failed:\n{done.stderr}")
        return json.loads(done.stdout)


def _environment() -> Path:
    from platformdirs import user_cache_path

    folder = user_cache_path("gesture", appauthor=False) / "mediapipe-environment"
    python = folder / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    if not (folder / "complete").exists():
        print(f"Installing {PACKAGE}, which needs Python 3.12 or older, into {folder}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", "--clear", folder], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", PACKAGE], check=True)
        (folder / "complete").touch()
    return python


def _run_here(stored: str, mode: str) -> None:
    import cv2
    from mediapipe.python.solutions.hands import Hands

    rows = []
    with np.load(stored) as frames, Hands(static_image_mode=mode == "stills", max_num_hands=1) as hands:
        hands.process(np.zeros_like(frames["arr_0"]))  # loading is not timed
        for bgr in [frames[name] for name in frames.files]:
            began = time.process_time()
            result = hands.process(cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB))
            seconds, (height, width) = time.process_time() - began, bgr.shape[:2]
            joints = result.multi_hand_landmarks[0].landmark if result.multi_hand_landmarks else []
            rows.append((seconds, [(each.x * width, each.y * height, each.z * width) for each in joints]))
    print(json.dumps(rows))


if __name__ == "__main__":
    _run_here(*sys.argv[1:])
