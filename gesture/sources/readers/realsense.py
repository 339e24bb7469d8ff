"""RealSense recordings, and what a live camera shares with them. Depth stays in the device's own unit."""

import sys
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from gesture.errors import InputError, UnusableCamera
from gesture.sources.frame import Frame, Kind, ReadOptions
from gesture.sources.pixels.arrays import to_frame
from gesture.sources.readers.headerless import to_bgr

_COLOUR_FORMATS = ("bgr8", "rgb8", "bgra8", "rgba8", "yuyv")
_POLL_MS = 100


def recording_frames(path: Path, options: ReadOptions) -> Generator[Frame, None, None]:
    """Every frame of the recording's depth stream, or of its colour stream if it has no other."""
    rs = library()
    try:
        playback = rs.context().load_device(str(path))
        _, profile, kind = choose_stream(playback, options.kind)
        config = rs.config()
        config.enable_device_from_file(str(path), repeat_playback=False)
        config.enable_stream(profile.stream_type(), profile.stream_index())
        pipeline = rs.pipeline()
        playback = config.resolve(pipeline).get_device().as_playback()
        playback.set_real_time(False)  # playback then waits for us
        pipeline.start(config)
    except RuntimeError as error:
        raise InputError("not a RealSense recording, or cut off or damaged") from error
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
    if index == 0:
        raise InputError("the recording holds no frames")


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
            remedy = 'Install it with: pip install "pyrealsense2<2.59"'  # as in pyproject.toml
        raise UnusableCamera(f"RealSense cameras and recordings need pyrealsense2. {remedy}") from error
    return pyrealsense2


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
