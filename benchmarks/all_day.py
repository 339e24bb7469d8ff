"""`gesture watch --rules` left running, against real servers on loopback. Linux only.

python benchmarks/all_day.py latency   from an entry to the web hook and the broker
python benchmarks/all_day.py delay     behind an RTSP camera, after 1 and after 10 minutes
python benchmarks/all_day.py soak      memory and threads, after a tenth of the frames and after all
"""

import argparse
import json
import multiprocessing
import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from typing import Any

import cv2
import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from rendered_photos import photo_of
from servers.broker import Mosquitto
from servers.cameras import MjpegCamera, RtspCamera, number_of
from servers.process import wait_for
from servers.web import Hook

SIDE = 128
EMPTY = np.full((SIDE, SIDE, 3), 140, np.uint8)
HANDS = {digit: cv2.resize(photo_of(digit), (SIDE, SIDE), interpolation=cv2.INTER_AREA) for digit in "25"}
EVENTS = "gesture/bench/event"
RULES = """
rule = [
    {{gesture = 2, post = "{hook}"}}, {{gesture = 2, run = ["true"]}},
    {{gesture = 5, post = "{hook}"}}, {{gesture = 5, mqtt = "lamp"}},
]
mqtt = {{url = "{broker}", name = "bench"}}
"""


def watch(arguments: list[str], frames: Any, notes: Any, slow_frame: float) -> None:
    """The command itself, with its frames counted and its entries timed.

    With `slow_frame`, each frame takes that many seconds, and its number is noted when it is done.
    """
    from gesture.cli import main
    from gesture.streaming.stream import Stream

    plain = Stream.step

    def step(stream: Stream, frame: Any) -> Any:
        result = plain(stream, replace(frame, pixels=EMPTY) if slow_frame else frame)
        frames.value += 1
        if slow_frame:
            time.sleep(slow_frame)
            notes.put((number_of(frame.pixels), time.time()))
        elif result.events:
            notes.put((result.events[0].clock, time.time()))
        return result

    Stream.step = step
    sys.stdout = Path(os.devnull).open("w")  # noqa: SIM115
    main(["watch", *arguments])


@dataclass
class Watching:
    pid: int
    frames: Any
    notes: Any
    hook: Hook
    broker: Mosquitto

    def usage(self) -> list[float]:
        """Megabytes, threads and open files. Pages that the system has swapped out count too."""
        status = dict(re.findall(r"(\w+):\s+(\d+)", Path(f"/proc/{self.pid}/status").read_text()))
        files = len(list(Path(f"/proc/{self.pid}/fd").iterdir()))
        return [(int(status["RssAnon"]) + int(status["VmSwap"])) / 1024, int(status["Threads"]), files]


@contextmanager
def watching(url: str, slow_frame: float = 0.0) -> Iterator[Watching]:
    context = multiprocessing.get_context("spawn")
    frames, notes = context.RawValue("q"), context.SimpleQueue()
    with tempfile.TemporaryDirectory() as folder, Hook() as hook, Mosquitto(Path(folder)) as broker:
        rules = Path(folder, "rules.toml")
        rules.write_text(RULES.format(hook=hook.url, broker=broker.url))
        process = context.Process(
            target=watch, args=([url, "--rules", str(rules)], frames, notes, slow_frame)
        )
        process.start()
        try:
            wait_for(lambda: frames.value, "the first frame")
            yield Watching(process.pid, frames, notes, hook, broker)
        finally:
            process.terminate()
            process.join()


def latency(entries: int) -> None:
    shown = [EMPTY]
    with MjpegCamera(lambda _: shown[0], fps=30) as camera, watching(camera.url) as run:
        for count in range(entries):
            shown[0] = HANDS["25"[count % 2]]
            wait_for(lambda: len(run.hook.posts) > count, "an entry")  # noqa: B023
        time.sleep(1)
        entered = dict(iter(lambda: None if run.notes.empty() else run.notes.get(), None))
    arrivals = {
        "The web hook": [(post.body, post.at) for post in run.hook.posts],
        "A subscriber": [
            (json.loads(one.text), one.at) for one in run.broker.messages if one.topic == EVENTS
        ],
    }
    print("| From entry to | Entries | Median, ms | Longest, ms | Median over 33 ms |\n|---|---|---|---|---|")
    for name, events in arrivals.items():
        ms = [1000 * (at - entered[event["clock"]]) for event, at in events]
        print(f"| {name} | {len(ms)} | {median(ms):.1f} | {max(ms):.1f} | {median(ms) * 0.03:.2f} |")


def delay(minutes: int) -> None:
    """The camera sends 15 frames a second and the reader takes 5, so a queue would gain 40 s a minute."""
    with RtspCamera(fps=15) as camera, watching(camera.url, slow_frame=0.2) as run:
        began, delays = time.time(), [[] for _ in range(minutes + 1)]
        while (note := run.notes.get())[1] < began + 60 * minutes + 30:
            number, done = note
            delays[round((done - began) / 60)].append(done - camera.film.times[number])
    print("| Minute | Median delay, ms | Over that at 1 |\n|---|---|---|")
    for minute in range(1, minutes + 1):
        seconds = median(delays[minute])
        print(f"| {minute} | {seconds * 1e3:.0f} | {seconds / median(delays[1]):.2f} |")


def soak(kind: str, frames: int, reconnects: int, fps: int) -> None:
    """Each round has a gesture, an empty room, and a restart of the camera and of the broker."""
    scenes = EMPTY, HANDS["2"], HANDS["5"]
    if kind == "mjpeg":  # the empty room is tiny, so that the frames go by quickly
        scenes = tuple(cv2.imencode(".jpg", scene)[1].tobytes() for scene in (EMPTY[:24, :32], *scenes[1:]))
    shown, early = [scenes[0]], None
    camera = (MjpegCamera if kind == "mjpeg" else RtspCamera)(lambda _: shown[0], fps=fps)
    print("| Frames | Reconnects | Entries | MB | Threads | Open files |\n|---|---|---|---|---|---|")
    with camera, watching(camera.url) as run:
        for done in range(1, reconnects + 1):
            for server in (camera, run.broker):
                server.kill()
                server.start()
            posts, shown[0] = len(run.hook.posts), scenes[1 + done % 2]
            wait_for(lambda: len(run.hook.posts) > posts, "an entry")  # noqa: B023
            shown[0], gone = scenes[0], time.time()
            while run.frames.value < frames * done / reconnects or time.time() < gone + 3:
                before = run.frames.value
                time.sleep(0.5)
                wait_for(lambda: run.frames.value > before, "a frame")  # noqa: B023
            if done % max(reconnects // 10, 1) == 0:
                usage = run.usage()
                early = early or usage
                row = [run.frames.value, done, len(run.hook.posts), f"{usage[0]:.1f}", *usage[1:]]
                print("|", " | ".join(map(str, row)), "|", flush=True)
    ratios = " | ".join(f"{last / first:.3f}" for first, last in zip(early, usage, strict=True))
    print(f"| Last over first | | | {ratios} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for run, defaults in {
        latency: {"entries": 40},
        delay: {"minutes": 10},
        soak: {"kind": "mjpeg", "frames": 200_000, "reconnects": 50, "fps": 800},
    }.items():
        command = commands.add_parser(run.__name__)
        command.set_defaults(run=run)
        for name, default in defaults.items():
            choices = ["mjpeg", "rtsp"] if name == "kind" else None
            command.add_argument(f"--{name}", type=type(default), default=default, choices=choices)
    arguments = vars(parser.parse_args())
    arguments.pop("run")(**arguments)


if __name__ == "__main__":
    main()
