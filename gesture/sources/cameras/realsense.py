"""RealSense cameras."""

from collections.abc import Generator
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

from gesture.errors import InputError
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.readers.realsense import Clock, choose_stream, context, frame_of, library

_SILENCE_MS = 5000  # after this long with no frame, a camera is gone
_NOT_FOUND = (
    "No RealSense camera was found. Plug it into a USB 3 port. An L515, SR300 or SR305 is not seen by "
    "pyrealsense2 2.55 and later: for those, use Python 3.11 and pip install pyrealsense2==2.54.2.5684"
)


def camera_frames(options: ReadOptions) -> Generator[Frame, None, None]:
    """The first camera's newest frames. A slow reader skips some, and never lags."""
    rs = library()
    try:
        devices = _cameras()
        if len(devices) == 0:
            raise InputError(_NOT_FOUND)
        sensor, profile, kind = choose_stream(devices[0], options.kind)
        queue = rs.frame_queue(1)
        sensor.open(profile)
    except RuntimeError as error:
        raise InputError(_why_not_started(error)) from error
    try:
        sensor.start(queue)
        clock = Clock()
        for index in count():
            found, frame = queue.try_wait_for_frame(_SILENCE_MS)
            if not found:
                raise InputError("The RealSense camera stopped sending. Plug it in again.")
            yield replace(frame_of(frame, kind, options), index=index, time=clock.seconds(frame))
    except RuntimeError as error:
        raise InputError(_why_not_started(error)) from error
    finally:
        _release(sensor)


def _cameras() -> Any:
    """Asked first, since starting a stream with no camera blocks for many seconds."""
    with context() as shared:
        return shared.query_devices()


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
