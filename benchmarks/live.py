"""The Live page in Chromium, with a 640×480 fake camera that shows a hand: frames/s, round trip and memory.

    python benchmarks/live.py PHOTO [--seconds 300]

The round trip runs from sending a frame to its reply. Memory is read from /proc, so this needs Linux.
"""

import argparse
import re
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
from playwright.sync_api import sync_playwright

from gesture.sources import read_frame

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from browser.harness import PATIENCE_MS, launch_chromium, running_app, write_clip

CAMERA_RATE = 30
WARM_UP_SECONDS = 15  # Chromium's image cache grows over the first 400 frames, and then stays
PERIODS = 10
LEAST_RATE, MOST_ROUND_TRIP_MS, MOST_GROWTH = 20, 60, 1.1

STOPWATCH = """
window.replies = [];
const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (message) {
  const sent = performance.now();
  const note = ({ data }) => replies.push([performance.now() - sent, !data.includes('"hand":null')]);
  if (this.url.includes("api/frames")) this.addEventListener("message", note, { once: true });
  send.call(this, message);
};
window.lap = () => [performance.now() / 1000, replies.splice(0)];
"""


def swaying(photo: np.ndarray) -> list[np.ndarray]:
    """Two seconds in which the picture circles, so that the hand has to be followed."""
    turns = np.linspace(0, 2 * np.pi, 2 * CAMERA_RATE, endpoint=False)
    reach, size = 0.03 * photo.shape[1], photo.shape[1::-1]
    shifts = (np.array([[1, 0, reach * np.cos(turn)], [0, 1, reach * np.sin(turn)]]) for turn in turns)
    return [cv2.warpAffine(photo, shift, size, borderMode=cv2.BORDER_REPLICATE) for shift in shifts]


def megabytes(pid: int) -> float:
    return int(re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def measure(photo: np.ndarray, seconds: float, scratch: Path) -> bool:
    clip = scratch / "camera.y4m"
    with (
        running_app(scratch / "workspace") as app,
        sync_playwright() as playwright,
        launch_chromium(playwright, shutil.which("chromium"), clip) as browser,
    ):
        write_clip(clip, swaying(photo), 1 / CAMERA_RATE, CAMERA_RATE)
        page = browser.new_page(permissions=["camera"], viewport={"width": 1366, "height": 768})
        page.add_init_script(STOPWATCH)
        page.goto(app.url)
        page.locator(".rate").wait_for(timeout=PATIENCE_MS)
        page.wait_for_timeout(1000 * WARM_UP_SECONDS)
        processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
        tab = max((one["id"] for one in processes if one["type"] == "renderer"), key=megabytes)

        print("seconds  frames/s  median ms  app MB  tab MB")
        start = last = page.evaluate("lap()")[0]
        replies, memory = [], []
        for _ in range(PERIODS):
            page.wait_for_timeout(1000 * seconds / PERIODS)
            now, new = page.evaluate("lap()")
            memory.append((megabytes(app.process.pid), megabytes(tab)))
            median = statistics.median(trip for trip, _ in new)
            print(f"{now - start:7.0f}{len(new) / (now - last):10.1f}{median:11.1f}", end="")
            print("{:8.0f}{:8.0f}".format(*memory[-1]), flush=True)
            replies, last = replies + new, now

    trips, has_hand = np.array(replies).T
    rate, median = len(trips) / (last - start), np.median(trips)
    # Garbage collection makes a sawtooth, so the two halves' peaks are compared.
    growth = np.max(memory[PERIODS // 2 :], axis=0) / np.max(memory[: PERIODS // 2], axis=0)
    print(f"\n{rate:.1f} frames/s (at least {LEAST_RATE}), a hand in {has_hand.mean():.0%} of them")
    print(f"round trip: median {median:.1f} ms (under {MOST_ROUND_TRIP_MS})")
    print(f"peak memory, late over early: app {growth[0]:.3f}, tab {growth[1]:.3f} (at most {MOST_GROWTH})")
    return rate >= LEAST_RATE and median < MOST_ROUND_TRIP_MS and growth.max() <= MOST_GROWTH


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photo", type=Path, help="a colour picture of a raised hand")
    parser.add_argument("--seconds", type=float, default=300)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        met = measure(read_frame(arguments.photo).pixels, arguments.seconds, Path(scratch))
    sys.exit(0 if met else 1)


if __name__ == "__main__":
    main()
