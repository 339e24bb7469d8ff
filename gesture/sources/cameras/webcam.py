"""Cameras that are named by their number, through OpenCV."""

import os
import sys
import time
from collections.abc import Generator
from dataclasses import replace
from itertools import count
from pathlib import Path

import cv2

from gesture.errors import InputError
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.pixels.arrays import to_frame
from gesture.sources.quiet import quiet_opencv

_WAKE_SECONDS = 2.0  # a camera may fail its first reads, or hiccup
# OpenCV would take 640×480, which halves the range. A camera gives the nearest that it has, and over USB 2 it
# keeps its rate at this size only as JPEG.
_SETTINGS = {
    cv2.CAP_PROP_FOURCC: cv2.VideoWriter.fourcc(*"MJPG"),
    cv2.CAP_PROP_FRAME_WIDTH: 1280,
    cv2.CAP_PROP_FRAME_HEIGHT: 720,
}


def camera_frames(number: int, options: ReadOptions) -> Generator[Frame, None, None]:
    """A webcam's frames, which are colour however dim or grey they look."""
    options = replace(options, kind=options.kind or "colour")
    with quiet_opencv():
        capture = cv2.VideoCapture(number)
    try:
        if not capture.isOpened():
            raise InputError(_why_not_opened(number))
        for setting, value in _SETTINGS.items():
            capture.set(setting, value)
        began = None
        for index in count():
            pixels = _next_picture(capture)
            if pixels is None and began is None:
                raise InputError(f"Camera {number} sends no picture. Close other programs that use it.")
            if pixels is None:
                raise InputError(f"Camera {number} stopped sending. Plug it in again.")
            now = time.monotonic()
            began = now if began is None else began
            yield replace(to_frame(pixels, options), index=index, time=now - began)
    finally:
        capture.release()


def _next_picture(capture: cv2.VideoCapture) -> cv2.typing.MatLike | None:
    deadline = time.monotonic() + _WAKE_SECONDS
    while True:
        with quiet_opencv():
            found, pixels = capture.read()
        if found:
            return pixels
        if time.monotonic() >= deadline:
            return None
        time.sleep(0.05)


def _why_not_opened(number: int, system: str = sys.platform, devices: Path = Path("/dev")) -> str:
    """OpenCV gives no reason. Linux shows one; elsewhere the likeliest comes first."""
    otherwise = "Otherwise check that it is plugged in and that no other program uses it."
    if system == "darwin":
        return (
            f"Camera {number} can't be opened. Allow your terminal under System Settings > Privacy & Security"
            f" > Camera, and start again. {otherwise}"
        )
    if system == "win32":
        return (
            f"Camera {number} can't be opened. Allow desktop apps under Settings > Privacy & security"
            f" > Camera. {otherwise}"
        )
    device = devices / f"video{number}"
    if not device.exists():
        return f"There is no camera {number}. Plug one in, or try another number."
    if not os.access(device, os.R_OK | os.W_OK):
        return f"You may not use {device}. Add yourself to the video group, and log in again."
    return f"Camera {number} can't be opened. Close other programs that use it, or try another number."
