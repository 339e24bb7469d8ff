"""From one file to its frames, and back."""

import stat
from collections.abc import Generator
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from gesture.errors import InputError
from gesture.sources import suffixes
from gesture.sources.arrays import AS_FOUND, matrix_frame, picture_frame
from gesture.sources.binary import read_headerless, read_npy
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.images import decode_image
from gesture.sources.kinds import looks_like_depth
from gesture.sources.limits import MAX_STILL_BYTES, MAX_TEXT_BYTES, check_bytes
from gesture.sources.realsense import recording_frames
from gesture.sources.text import read_storage, read_table
from gesture.sources.video import video_frames


def is_recording(path: Path) -> bool:
    return path.suffix.lower() in suffixes.RECORDINGS


def read_frames(path: str | Path, options: ReadOptions = AS_FOUND) -> Generator[Frame, None, None]:
    """Every frame of a still, a video or a recording. An InputError gives the cause, without the path."""
    path = Path(path)
    if not is_recording(path):
        yield read_frame(path, options)
        return
    _readable_size(path)
    read = video_frames if path.suffix.lower() in suffixes.VIDEOS else recording_frames
    yield from read(path, options)


def read_frame(path: str | Path, options: ReadOptions = AS_FOUND) -> Frame:
    """The frame in a still. An InputError gives the cause, without the path."""
    path = Path(path)
    size = _readable_size(path)
    if is_recording(path):
        raise InputError("a recording holds many frames: classify or watch it instead")
    try:
        frame = _still(path, size, options)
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


def _still(path: Path, size: int, options: ReadOptions) -> Frame:
    suffix = path.suffix.lower()
    if suffix in suffixes.UNSUPPORTED:
        raise InputError(suffixes.UNSUPPORTED[suffix])
    if suffix == ".zip":
        raise InputError("a zip archive: unpack it, and give the folder")
    if suffix in suffixes.TABLES | suffixes.OPENCV_STORAGE:
        check_bytes(size, MAX_TEXT_BYTES, "a frame saved as text")
        matrix = read_table(path, options.size) if suffix in suffixes.TABLES else read_storage(path)
        return matrix_frame(matrix, options)
    check_bytes(size, MAX_STILL_BYTES, "one frame")
    if suffix == ".npy":
        return matrix_frame(read_npy(path), options)
    if suffix in suffixes.HEADERLESS or (options.size and suffix not in suffixes.IMAGES):
        return picture_frame(read_headerless(path, options.size), options)
    return picture_frame(decode_image(path.read_bytes()), options)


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
