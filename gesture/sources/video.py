"""Video files and webcams, through OpenCV."""

import os
import sys
import time
from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

import cv2

from gesture.errors import InputError
from gesture.sources.arrays import to_frame
from gesture.sources.frame import Frame, Kind, ReadOptions
from gesture.sources.kinds import is_blank
from gesture.sources.limits import check_size
from gesture.sources.quiet import quiet_opencv

_ASSUMED_RATE = 30.0  # frames/s, for a file that states none
_WHOLE = 0.9  # of the stated length, which many containers only estimate
_VOTES = 7
_VOTE_EVERY = 5  # frames
_WAKE_SECONDS = 2.0  # a camera may fail its first reads, or hiccup

os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # FFmpeg would print its own complaints


def video_frames(path: Path, options: ReadOptions) -> Generator[Frame, None, None]:
    """Every frame, timed by the file's own clock."""
    options = replace(options, kind=options.kind or _kind_by_vote(path))
    with _opened_video(path) as capture:
        rate = capture.get(cv2.CAP_PROP_FPS)
        step = 1 / (rate if 0 < rate < 1000 else _ASSUMED_RATE)
        stated = capture.get(cv2.CAP_PROP_FRAME_COUNT)
        seconds = -step
        for index in count():
            found, pixels = capture.read()
            if not found:
                break
            stamp = capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            seconds = stamp if stamp > max(seconds, 0) else seconds + step
            yield replace(to_frame(pixels, options), path=str(path), index=index, time=seconds)
    if index == 0:
        raise InputError("no frame of the video can be decoded: it is damaged, or its codec is not supported")
    if index + 1 < _WHOLE * stated and seconds + step < _WHOLE * stated / rate:
        raise InputError(f"the video is cut off or damaged after {index} of its {stated:.0f} frames")


def _kind_by_vote(path: Path) -> Kind:
    """What most of some early frames are, so that neither a fade-in nor one odd frame decides."""
    votes: Counter[Kind | str] = Counter()
    with _opened_video(path) as capture:
        for index in count():
            if votes.total() == _VOTES or not capture.grab():
                break
            if (
                index % _VOTE_EVERY == 0
                and (pixels := capture.retrieve()[1]) is not None
                and not is_blank(pixels)
            ):
                try:
                    votes[to_frame(pixels).kind] += 1
                except InputError as corrupt:
                    votes[str(corrupt)] += 1
    verdict = max(votes, key=votes.__getitem__, default="colour")
    if verdict == "depth":
        return "depth"
    if verdict == "colour":
        return "colour"
    raise InputError(verdict)


@contextmanager
def _opened_video(path: Path) -> Iterator[cv2.VideoCapture]:
    # An open file, so that FFmpeg takes no name for an address or a pattern.
    with path.open("rb") as file:
        with quiet_opencv():
            capture = cv2.VideoCapture(file, cv2.CAP_FFMPEG, [])  # type: ignore[call-overload]
        try:
            if not capture.isOpened():
                raise InputError("not a video, or cut off or damaged")
            check_size(
                int(capture.get(cv2.CAP_PROP_FRAME_WIDTH)), int(capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
            )
            yield capture
        finally:
            capture.release()


def camera_frames(number: int, options: ReadOptions) -> Generator[Frame, None, None]:
    """A webcam's frames, which are colour however dim or grey they look."""
    options = replace(options, kind=options.kind or "colour")
    with quiet_opencv():
        capture = cv2.VideoCapture(number)
    try:
        if not capture.isOpened():
            raise InputError(_why_not_opened(number))
        began = None
        for index in count():
            pixels = _next_picture(capture)
            if pixels is None and began is None:
                raise InputError(f"Camera {number} sends no picture. Close other programs that use it.")
            if pixels is None:
                raise InputError(f"Camera {number} stopped sending. Plug it in again, and start again.")
            now = time.monotonic()
            began = now if began is None else began
            yield replace(to_frame(pixels, options), index=index, time=now - began)
    finally:
        capture.release()


def _next_picture(capture: cv2.VideoCapture) -> cv2.typing.MatLike | None:
    deadline = time.monotonic() + _WAKE_SECONDS
    while True:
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
