"""How reading grows with the input: python benchmarks/reading.py [FRAMES]

Gathers and decodes FRAMES frames (default 100) and ten times as many, in each form, without classifying them.
Time is processor time. Memory is the peak resident size of a process of its own. Needs Linux.
"""

import multiprocessing
import re
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import av
import cv2
import numpy as np
import tifffile

from gesture.bundled import bundled
from gesture.sources import read_frame, read_frames, walk
from gesture.sources.datasets.gather import gather

DEPTH = read_frame(next(walk([bundled("samples")]))).pixels[:240, :320].copy()


def folder(path: Path, count: int) -> None:
    path.mkdir()
    cv2.imwrite(str(first := path / "0.png"), DEPTH)
    for number in range(1, count):
        (path / f"{number}.png").hardlink_to(first)


def zipped(path: Path, count: int) -> None:
    folder(path.with_suffix(""), count)
    shutil.make_archive(str(path.with_suffix("")), "zip", path.with_suffix(""))


def video(path: Path, count: int) -> None:
    with av.open(path, "w") as container:
        track = container.add_stream("ffv1", 30)
        track.height, track.width, track.pix_fmt = *DEPTH.shape, "gray16le"
        # A key frame, so it can repeat.
        (packet,) = track.encode(av.VideoFrame.from_ndarray(DEPTH, "gray16le"))
        for number in range(count):
            copy = av.Packet(bytes(packet))
            copy.stream, copy.time_base, copy.is_keyframe = track, packet.time_base, True
            copy.pts = copy.dts = number
            container.mux(copy)


def stack(count: int) -> np.ndarray:
    return np.broadcast_to(DEPTH, (count, *DEPTH.shape))


FORMS: dict[str, Callable[[Path, int], object]] = {
    "folder": folder,
    "files.zip": zipped,
    "stack.npy": lambda path, count: np.save(path, stack(count)),
    "frames-last.npy": lambda path, count: np.save(path, np.moveaxis(stack(count), 0, 2).copy()),
    "stack.npz": lambda path, count: np.savez(path, stack(count)),
    "stack.tif": lambda path, count: tifffile.imwrite(path, stack(count)),
    "ffv1.mkv": video,
}


def read(path: Path, count: int) -> tuple[float, float]:
    began = time.process_time()
    entries = gather([path]).entries
    if sum(1 for entry in entries for _ in read_frames(entry.path)) != count:
        raise RuntimeError(f"{path.name} did not give {count} frames")
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    return time.process_time() - began, int(peak) * 1024 / 1e6


def in_own_process(work: Callable, *arguments: object) -> tuple[float, float]:
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(work, arguments)


def write(name: str, path: Path, count: int) -> None:
    FORMS[name](path, count)


def measure(name: str, count: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory() as scratch:
        in_own_process(write, name, Path(scratch, name), count)
        return in_own_process(read, Path(scratch, name), count)


def main(few: int = 100) -> None:
    print(f"| Form | ms a frame, of {10 * few:,} | Time | Peak MB | Memory |\n|---|---|---|---|---|")
    for name in FORMS:
        (short, small), (long, large) = measure(name, few), measure(name, 10 * few)
        print(
            f"| {name} | {100 * long / few:.2f} | {long / short:.1f}× | {large:.0f} | {large / small:.2f}× |",
            flush=True,
        )
    print("\nTargets for ten times the frames: at most 11× the time and 1.2× the memory")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:2]))
