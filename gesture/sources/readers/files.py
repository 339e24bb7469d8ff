"""From one file to its frames, and back."""

import io
import stat
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from gesture.errors import InputError, reason
from gesture.remedies import OPEN_RECORDING
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.limits import check_bytes
from gesture.sources.pixels.arrays import AS_FOUND
from gesture.sources.pixels.kinds import looks_like_depth
from gesture.sources.readers.ffmpeg import opened
from gesture.sources.readers.formats import Recording, Stacked, Still, format_of
from gesture.sources.readers.reading_mark import with_mark_of
from gesture.writing.atomic import write_whole


def is_recording(path: Path) -> bool:
    """Whether a file holds many frames: a video, a camera's recording or a stack."""
    return isinstance(format_of(path), Recording) or stated_frames(path) > 1


def stated_frames(path: Path) -> int:
    """The length of a stack or video by its header, or 1 if that doesn't say."""
    with suppress(InputError), _errors_named():
        if isinstance(form := format_of(path), Stacked) and _readable_size(path):
            with form.open(path) as stack:
                return stack.count
        if isinstance(form, Recording) and _readable_size(path):
            with opened(path, "no video") as video:
                return min((track.frames for track in video.streams.video), default=0) or 1
    return 1


def read_frames(path: str | Path, options: ReadOptions = AS_FOUND) -> Generator[Frame, None, None]:
    """Every frame of a still, a stack or a recording. An InputError gives the cause, without the path."""
    path = Path(path)
    options = with_mark_of(path, options)
    if isinstance(form := format_of(path), Still):
        yield read_frame(path, options)
        return
    _readable_size(path)
    with _errors_named():
        if isinstance(form, Recording):
            yield from form.read(path, options)
            return
        with form.open(path) as stack:
            for frame in stack.frames(options) if stack.count > 1 else [stack.only_frame(options)]:
                yield replace(frame, path=str(path))


def read_frame(path: str | Path, options: ReadOptions = AS_FOUND) -> Frame:
    """The frame in a still. An InputError gives the cause, without the path."""
    path = Path(path)
    options = with_mark_of(path, options)
    size = _readable_size(path)
    if isinstance(form := format_of(path), Recording):
        raise InputError(f"a recording holds many frames: {OPEN_RECORDING}")
    with _errors_named():
        if isinstance(form, Stacked):
            with form.open(path) as stack:
                if stack.count > 1:
                    raise InputError(f"a stack holds {stack.count:,} frames: {OPEN_RECORDING}")
                frame = stack.only_frame(options)
        else:
            if form.limit:
                check_bytes(size, *form.limit)
            frame = form.read(path, options)
    return replace(frame, path=str(path))


def write_frame(frame: Frame, stem: Path) -> Path:
    """Save `frame` without loss, so that it reads back the same. Returns `stem` with the suffix chosen."""
    pixels = frame.pixels
    if frame.kind == "depth" and not _survives_as_png(pixels):
        np.save(saved := io.BytesIO(), pixels, allow_pickle=False)
        suffix, content = ".npy", saved.getvalue()
    else:
        suffix, content = ".png", cv2.imencode(".png", pixels)[1].tobytes()
    write_whole(path := stem.with_name(stem.name + suffix), content)
    return path


def _survives_as_png(depth: np.ndarray) -> bool:
    return depth.dtype == np.uint16 or (depth.dtype == np.uint8 and looks_like_depth(depth))


def _readable_size(path: Path) -> int:
    with _errors_named():
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            next(path.iterdir(), None)  # a folder that can't be listed gives its own reason
            raise InputError("a folder, not a file")
        if not stat.S_ISREG(status.st_mode):
            raise InputError("not a regular file")
        path.open("rb").close()
    if status.st_size == 0:
        raise InputError("the file is empty")
    return status.st_size


@contextmanager
def _errors_named() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(reason(error)) from error
