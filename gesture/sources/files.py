"""From one file to its frames, and back."""

import stat
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from gesture.errors import InputError
from gesture.sources.arrays import AS_FOUND
from gesture.sources.formats import Recording, format_of
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.kinds import looks_like_depth
from gesture.sources.limits import check_bytes


def is_recording(path: Path) -> bool:
    return isinstance(format_of(path), Recording)


def read_frames(path: str | Path, options: ReadOptions = AS_FOUND) -> Generator[Frame, None, None]:
    """Every frame of a still, a video or a recording. An InputError gives the cause, without the path."""
    path = Path(path)
    if isinstance(form := format_of(path), Recording):
        _readable_size(path)
        yield from form.read(path, options)
    else:
        yield read_frame(path, options)


def read_frame(path: str | Path, options: ReadOptions = AS_FOUND) -> Frame:
    """The frame in a still. An InputError gives the cause, without the path."""
    path = Path(path)
    size = _readable_size(path)
    if isinstance(form := format_of(path), Recording):
        raise InputError("a recording holds many frames: classify or watch it instead")
    if form.limit:
        check_bytes(size, *form.limit)
    try:
        frame = form.read(path, options)
    except OSError as error:
        raise _unreadable(error) from error
    return replace(frame, path=str(path))


def write_frame(frame: Frame, stem: Path) -> Path:
    """Save `frame` without loss, so that it reads back the same. Returns `stem` with the suffix chosen."""
    pixels = frame.pixels
    if frame.kind == "depth" and not _survives_as_png(pixels):
        path = stem.with_name(f"{stem.name}.npy")
        np.save(path, pixels, allow_pickle=False)
    else:
        path = stem.with_name(f"{stem.name}.png")
        path.write_bytes(cv2.imencode(".png", pixels)[1].tobytes())
    return path


def _survives_as_png(depth: np.ndarray) -> bool:
    return depth.dtype == np.uint16 or (depth.dtype == np.uint8 and looks_like_depth(depth))


def _readable_size(path: Path) -> int:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            next(path.iterdir(), None)  # a folder that can't be listed gives its own reason
            raise InputError("a folder, not a file")
        if not stat.S_ISREG(status.st_mode):
            raise InputError("not a regular file")
        path.open("rb").close()
    except OSError as error:
        raise _unreadable(error) from error
    if status.st_size == 0:
        raise InputError("the file is empty")
    return status.st_size


def _unreadable(error: OSError) -> InputError:
    return InputError((error.strerror or str(error)).lower())
