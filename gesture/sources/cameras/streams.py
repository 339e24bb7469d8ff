"""Opens what `gesture watch` names: a video, a recording, a camera's number or URL, or "realsense"."""

import os
import re
import threading
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from pathlib import Path

from gesture.errors import InputError
from gesture.sources.cameras import realsense, webcam
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.pixels.arrays import AS_FOUND
from gesture.sources.readers.files import is_recording, read_frames
from gesture.urls import CAMERA_SCHEMES, shown

_owned: set[str] = set()
_owned_lock = threading.Lock()


def _realsense(name: str, options: ReadOptions) -> Iterator[Frame]:
    with _owning("The RealSense camera"):
        yield from realsense.camera_frames(options)


def _webcam(name: str, options: ReadOptions) -> Iterator[Frame]:
    with _owning(f"Camera {int(name)}"):
        yield from webcam.camera_frames(int(name), options)


def _network(name: str, options: ReadOptions) -> Iterator[Frame]:
    from gesture.sources.cameras import network  # PyAV takes a while to load

    return network.camera_frames(name, options)


_NUMBERED = "://"  # stands for the scheme of a camera that is named by its number; no name has it

# The table of cameras: a scheme, as in "scheme://address" or alone, and what opens the source's whole name.
CAMERAS: dict[str, Callable[[str, ReadOptions], Iterator[Frame]]] = {
    _NUMBERED: _webcam,
    "realsense": _realsense,
    **dict.fromkeys(CAMERA_SCHEMES, _network),
}


def _scheme(name: str) -> str:
    return _NUMBERED if name.isdecimal() and len(name) <= 2 else name.partition("://")[0].lower()


def is_camera(source: str) -> bool:
    return _scheme(source) in CAMERAS


def is_url(source: str) -> bool:
    return CAMERAS.get(_scheme(source)) is _network


def open_stream(source: str | Path, options: ReadOptions = AS_FOUND) -> Generator[Frame, None, None]:
    """Timed frames. The device opens at the first `next`, and closing the generator frees it."""
    name = str(source)
    may_hold_secret = re.search(r"://|:.*@|\?", name) and not os.path.lexists(name)
    if open_camera := CAMERAS.get(_scheme(name)):
        yield from open_camera(name, options)
    elif not may_hold_secret and is_recording(Path(name)):
        try:
            yield from read_frames(name, options)
        except InputError as error:
            raise InputError(f"{Path(name).name}: {error}") from error
    else:
        raise InputError(
            f"{shown(name) if may_hold_secret else name}: not a video, a .bag or .db3 recording, "
            'a camera\'s number, "realsense", or a URL that starts with rtsp://, rtsps://, http:// or https://'
        )


@contextmanager
def _owning(camera: str) -> Iterator[None]:
    """One reader a camera within this program; between programs, the driver sees to it."""
    with _owned_lock:
        if camera in _owned:
            raise InputError(f"{camera} is in use in another tab or stream. Stop it there first.")
        _owned.add(camera)
    try:
        yield
    finally:
        _owned.remove(camera)
