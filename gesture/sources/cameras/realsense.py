"""RealSense cameras and their .bag and .db3 recordings. Depth stays in the device's own unit."""

import sys
from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any

import numpy as np

from gesture.errors import InputError, UnusableCamera
from gesture.sources.frame import Frame, Kind, ReadOptions
from gesture.sources.pixels.arrays import to_frame
from gesture.sources.readers.headerless import to_bgr

_COLOUR_FORMATS = ("bgr8", "rgb8", "bgra8", "rgba8", "yuyv")
_SILENCE_MS = 5000  # after this long with no frame, a camera is gone
_POLL_MS = 100
_NOT_FOUND = (
    "No RealSense camera was found. Plug it into a USB 3 port. An L515, SR300 or SR305 is not seen by "
    "pyrealsense2 2.55 and later: for those, use Python 3.11 and pip install pyrealsense2==2.54.2.5684"
)


def camera_frames(options: ReadOptions) -> Generator[Frame, None, None]:
    """The first camera's newest frames. A slow reader skips some, and never lags."""
    rs = _library()
    try:
        devices = _cameras()
        if len(devices) == 0:
            raise InputError(_NOT_FOUND)
        sensor, profile, kind = _choose_stream(devices[0], options.kind)
        queue = rs.frame_queue(1)
        sensor.open(profile)
    except RuntimeError as error:
        raise InputError(_why_not_started(error)) from error
    try:
        sensor.start(queue)
        clock = _Clock()
        for index in count():
            found, frame = queue.try_wait_for_frame(_SILENCE_MS)
            if not found:
                raise InputError("The RealSense camera stopped sending. Plug it in again.")
            yield replace(_to_frame(frame, kind, options), index=index, time=clock.seconds(frame))
    except RuntimeError as error:
        raise InputError(_why_not_started(error)) from error
    finally:
        _release(sensor)


def recording_frames(path: Path, options: ReadOptions) -> Generator[Frame, None, None]:
    """Every frame of the recording's depth stream, or of its colour stream if it has no other."""
    rs = _library()
    try:
        playback = rs.context().load_device(str(path))
        _, profile, kind = _choose_stream(playback, options.kind)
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
        clock, index = _Clock(), 0
        while True:
            stopped = playback.current_status() == rs.playback_status.stopped
            found, frames = pipeline.try_wait_for_frames(_POLL_MS)
            if found:
                frame = _to_frame(frames[0], kind, options)
                yield replace(frame, path=str(path), index=index, time=clock.seconds(frames[0]))
                index += 1
            elif stopped:
                break
    finally:
        pipeline.stop()
    if index == 0:
        raise InputError("the recording holds no frames")


class _Clock:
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


def _library() -> Any:
    try:
        import pyrealsense2
    except ImportError as error:
        if sys.platform == "darwin":
            remedy = "It has no macOS wheel: build it from librealsense, or use Linux or Windows."
        elif "libusb" in str(error):
            remedy = "It can't load without libusb: install the system package libusb-1.0-0."
        else:
            remedy = "Install it with: pip install pyrealsense2"
        raise UnusableCamera(f"RealSense cameras and recordings need pyrealsense2. {remedy}") from error
    return pyrealsense2


def _cameras() -> Any:
    """Asked first, since starting a stream with no camera blocks for many seconds."""
    return _library().context().query_devices()


def _choose_stream(device: Any, asked: Kind | None) -> tuple[Any, Any, Kind]:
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


def _to_frame(frame: Any, kind: Kind, options: ReadOptions) -> Frame:
    video = frame.as_video_frame()
    pixels = np.array(video.get_data())  # a copy: the library reuses its buffers
    if kind == "colour":
        pixels = pixels.view(np.uint8).reshape(video.get_height(), video.get_width(), -1)
        pixels = to_bgr(pixels, frame.get_profile().format().name.upper())
    return to_frame(pixels, ReadOptions(kind, options.near or "dark"))


def _release(sensor: Any) -> None:
    for step in (sensor.stop, sensor.close):
        with suppress(RuntimeError):  # it was unplugged, or never started
            step()


def _why_not_started(error: RuntimeError) -> str:
    cause = " ".join(str(error).split())
    if "permission" in cause.lower() or "access" in cause.lower():
        remedy = "Allow access to it (on Linux, install librealsense's udev rules), and plug it in again."
    else:
        remedy = "Close other programs that use it, such as the RealSense Viewer, or plug it in again."
    return f"The RealSense camera can't be started ({cause}). {remedy}"
