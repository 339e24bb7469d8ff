"""Starts the app and Chromium, for the browser tests and the live benchmark."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import cv2
import numpy as np
from PIL import Image, ImageOps

ROOT = Path(__file__).resolve().parents[2]
PATIENCE_MS = 300_000  # a busy machine may compile and train this long; else only a failing test waits
CAMERA_SIZE = (640, 480)


@dataclass(frozen=True)
class RunningApp:
    url: str
    workspace: Path
    temporary: Path
    log: Path
    process: subprocess.Popen

    @property
    def port(self):
        return urlsplit(self.url).port


@contextmanager
def running_app(workspace, *, port=0, command=None, env=None, cwd=ROOT):
    """`gesture app` on a free port, or another module with its arguments."""
    command = command or ["gesture", "app", "--workspace", str(workspace), "--port", str(port)]
    temporary = workspace.with_suffix(".tmp")  # the app is killed, and can't tidy up
    temporary.mkdir(exist_ok=True)
    env = os.environ | {"STREAMLIT_SERVER_HEADLESS": "true", "TMPDIR": str(temporary)} | (env or {})
    log = workspace.with_suffix(".log")
    with log.open("w") as output:
        process = subprocess.Popen(
            [sys.executable, "-m", *command], cwd=cwd, env=env, stdout=output, stderr=output
        )
    try:
        url = wait_for_line(process, log, r"The app is at (\S+) ")[1]
        yield RunningApp(url, workspace, temporary, log, process)
    finally:
        process.kill()
        process.wait()


def wait_for_line(process, log, pattern):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (found := re.search(pattern, log.read_text())):
        assert process.poll() is None and time.monotonic() < deadline, log.read_text()
        time.sleep(0.05)
    return found


def launch_chromium(playwright, executable, clip):
    """Its only camera plays `clip`, and a page gets it only if the permission was granted beforehand."""
    flags = [
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-video-capture={clip}",
        "--deny-permission-prompts",
        "--host-resolver-rules=MAP app.test 127.0.0.1",  # a name that browsers don't trust with a camera
    ]
    write_clip(clip, [], 0.1)
    return playwright.chromium.launch(executable_path=executable, args=flags)


def write_clip(path, images, seconds_each, rate=15, grain=0):
    """A Y4M video of BGR `images`, each letterboxed to the camera's size. With none, it is black.

    With `grain`, in levels, no two frames are the same, as in a real camera.
    """
    rng = np.random.default_rng(0)
    unfinished = path.with_suffix(".part")
    with unfinished.open("wb") as clip:
        clip.write("YUV4MPEG2 W{} H{} F{}:1 Ip A1:1 C420jpeg\n".format(*CAMERA_SIZE, rate).encode())
        for image in images or [np.zeros((6, 8, 3), np.uint8)]:
            fitted = np.asarray(ImageOps.pad(Image.fromarray(image), CAMERA_SIZE))
            planes = cv2.cvtColor(fitted, cv2.COLOR_BGR2YUV_I420)
            for _ in range(max(1, round(seconds_each * rate))):
                noise = rng.integers(0, grain + 1, planes.shape, np.uint8)
                clip.write(b"FRAME\n" + cv2.add(planes, noise).tobytes())
    unfinished.replace(path)  # a camera that is still open keeps the old file
