"""RealSense recordings, and what a live camera shares with them. Depth stays in the device's own unit."""

import ctypes
import sys
import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from gesture.errors import InputError, UnusableCamera
from gesture.sources.frame import Frame, Kind, ReadOptions
from gesture.sources.pixels.arrays import to_frame
from gesture.sources.readers.headerless import to_bgr

_COLOUR_FORMATS = ("bgr8", "rgb8", "bgra8", "rgba8", "yuyv")
_POLL_MS = 100
_READS_DB3 = (2, 59, 2)
_INSTALL = 'Install the right one with: pip install "pyrealsense2>=2.59.2,<2.60"'  # as in pyproject.toml

_context_lock = threading.Lock()


def recording_frames(path: Path, options: ReadOptions) -> Generator[Frame, None, None]:
    """Every frame of the recording's depth stream, or of its colour stream if it has no other."""
    rs = library()
    try:
        pipeline, playback, kind = _play(str(path), options.kind)
    except RuntimeError as error:
        raise _unread(path, "not a RealSense recording, or cut off or damaged") from error
    try:
        clock, index = Clock(), 0
        while True:
            stopped = playback.current_status() == rs.playback_status.stopped
            found, frames = pipeline.try_wait_for_frames(_POLL_MS)
            if found:
                frame = frame_of(frames[0], kind, options)
                yield replace(frame, path=str(path), index=index, time=clock.seconds(frames[0]))
                index += 1
            elif stopped:
                break
    finally:
        pipeline.stop()
        # Freeing a playback whose thread has work left crashes the process. Pausing waits for that
        # thread, twice here, since the work may queue more.
        playback.pause()
        playback.pause()
    if index == 0:
        raise _unread(path, "the recording holds no frames")


def _play(path: str, asked: Kind | None) -> tuple[Any, Any, Kind]:
    """A started pipeline, its playback and the kind of its frames."""
    rs = library()
    with context() as shared:
        try:
            _, profile, kind = choose_stream(shared.load_device(path), asked)
            config = rs.config()
            config.enable_device_from_file(path, repeat_playback=False)
            config.enable_stream(profile.stream_type(), profile.stream_index())
            pipeline = rs.pipeline(shared)
            playback = config.resolve(pipeline).get_device().as_playback()
            playback.set_real_time(False)  # playback then waits for us
            pipeline.start(config)
        finally:
            shared.unload_device(path)  # it plays on, but isn't listed as a camera and can be opened again
    return pipeline, playback, kind


def _unread(path: Path, cause: str) -> InputError:
    """An older library takes a newer .db3 for damaged, or for empty."""
    version = getattr(library(), "__version__", "0")  # old ones don't tell
    if path.suffix.lower() == ".db3" and tuple(map(int, version.split("."))) < _READS_DB3:
        cause = f"this pyrealsense2 is too old for a .db3 recording, or the file is damaged. {_INSTALL}"
    return InputError(cause)


class Clock:
    """Seconds since the first frame. A device's timestamps may jump when it changes its time base."""

    def __init__(self) -> None:
        self._stamp: float | None = None
        self._domain = None
        self._seconds = 0.0

    def seconds(self, frame: Any) -> float:
        stamp, domain = frame.get_timestamp() / 1000, frame.get_frame_timestamp_domain()
        if self._stamp is not None:
            steady = domain == self._domain and stamp > self._stamp
            self._seconds += stamp - self._stamp if steady else 1 / max(frame.get_profile().fps(), 1)
        self._stamp, self._domain = stamp, domain
        return self._seconds


def library() -> Any:
    try:
        import pyrealsense2
    except ImportError as error:
        if sys.platform == "darwin":
            remedy = "It has no macOS wheel: build it from librealsense, or use Linux or Windows."
        elif "libusb" in str(error):
            remedy = "It can't load without libusb: install the system package libusb-1.0-0."
        else:
            remedy = _INSTALL
        raise UnusableCamera(f"RealSense cameras and recordings need pyrealsense2. {remedy}") from error
    return pyrealsense2


@contextmanager
def context() -> Iterator[Any]:
    """The library's context, for one thread at a time. Make no other, as `rs.pipeline()` would."""
    with _context_lock:
        yield _lasting_context()


@cache
def _lasting_context() -> Any:
    """librealsense writes an identifier and a record of use to ~/.rum whenever a context is destroyed.

    It has no switch for that, so this one holds a reference that not even Python's exit gives up.
    """
    lasting = library().context()
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(lasting))
    return lasting


def choose_stream(device: Any, asked: Kind | None) -> tuple[Any, Any, Kind]:
    """The sensor, profile and kind to read: depth before colour, and the device's default mode first."""
    kinds: tuple[Kind, ...] = (asked,) if asked else ("depth", "colour")
    for kind in kinds:
        stream, formats = ("depth", ("z16",)) if kind == "depth" else ("color", _COLOUR_FORMATS)
        offered = [
            (sensor, profile)
            for sensor in device.query_sensors()
            for profile in sensor.get_stream_profiles()
            if profile.stream_type().name == stream and profile.format().name in formats
        ]
        if offered:
            return *max(offered, key=lambda pair: pair[1].is_default()), kind
    raise UnusableCamera(f"the RealSense source has no {' or '.join(kinds)} stream")


def frame_of(frame: Any, kind: Kind, options: ReadOptions) -> Frame:
    video = frame.as_video_frame()
    pixels = np.array(video.get_data())  # a copy: the library reuses its buffers
    if kind == "colour":
        pixels = pixels.view(np.uint8).reshape(video.get_height(), video.get_width(), -1)
        pixels = to_bgr(pixels, frame.get_profile().format().name.upper())
    return to_frame(pixels, ReadOptions(kind, options.near or "dark"))
