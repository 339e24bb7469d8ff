"""Opening a file with FFmpeg, through PyAV, and taking its pictures in their own bit depth."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING

import cv2
import numpy as np

from gesture.errors import InputError
from gesture.sources.limits import MAX_PIXELS, check_size

if TYPE_CHECKING:
    from av import VideoFormat, VideoFrame
    from av.container import InputContainer
    from av.video.reformatter import VideoReformatter

_NEARLY_SQUARE = 0.02  # An encoder that rounds the size of a frame declares a pixel aspect this close to 1.


@contextmanager
def opened(path: Path, refusal: str) -> Iterator[InputContainer]:
    import av  # on first use: it is slow to load, and on macOS it warns of OpenCV's own copy of FFmpeg

    # An open file and no protocols, so that neither its name nor its content can stand for an address.
    options = {"protocol_whitelist": "none", "max_pixels": str(MAX_PIXELS)}
    with path.open("rb") as file:
        try:
            container = av.open(file, "r", options=options, metadata_errors="replace")
        except (av.FFmpegError, OSError) as error:
            raise InputError(refusal) from error
        with container:
            yield container


def read_picture(path: Path, refusal: str) -> np.ndarray:
    """The pixels of a still that only FFmpeg can read."""
    import av
    from av.video.reformatter import VideoReformatter

    with opened(path, refusal) as container:
        try:
            frame = next(container.decode(video=0))
        except (av.FFmpegError, StopIteration, IndexError) as error:
            raise InputError(refusal) from error
        return pixels_of(frame, VideoReformatter())


def is_deep_grey(form: VideoFormat) -> bool:
    """Whether only depth would be stored like this. Ordinary video has up to 12 bits, and chroma."""
    bits = form.components[0].bits if form.components else 8
    return not form.is_rgb and (bits >= 16 or (bits > 8 and form.name.startswith("gray")))


def pixels_of(frame: VideoFrame, reformatter: VideoReformatter, aspect: Fraction | None = None) -> np.ndarray:
    """Grey or BGR, stretched and turned as by a player. Depth keeps its values, which FFmpeg would scale."""
    check_size(frame.width, frame.height)
    form = frame.format
    if is_deep_grey(form):
        pixels = _plane(frame, 0)
    elif form.name.startswith(("gbrpf", "gbrapf")):
        pixels = np.dstack([_plane(frame, number) for number in (1, 0, 2)])
    elif form.is_rgb and form.components[0].bits >= 16:
        pixels = reformatter.reformat(frame, format="rgb48le").to_ndarray()[..., ::-1]
    else:
        pixels = reformatter.reformat(frame, format="bgr24").to_ndarray()
    return np.ascontiguousarray(np.rot90(with_square_pixels(pixels, aspect), round(frame.rotation / 90)))


def with_square_pixels(pixels: np.ndarray, aspect: Fraction | None) -> np.ndarray:
    """`aspect` is a pixel's declared width over its height. The squeezed side is stretched."""
    if not aspect or abs(aspect - 1) < _NEARLY_SQUARE:
        return pixels
    height, width = pixels.shape[:2]
    size = round(width * max(aspect, 1)), round(height / min(aspect, 1))
    check_size(*size)
    # Values are repeated rather than blended, since they may be depths on either side of an edge.
    wide = pixels.astype(np.float32) if pixels.dtype == np.float16 else pixels
    return cv2.resize(wide, size, interpolation=cv2.INTER_NEAREST_EXACT)


def _plane(frame: VideoFrame, number: int) -> np.ndarray:
    form, plane = frame.format, frame.planes[number]
    is_float = "f16" in form.name or "f32" in form.name
    dtype = np.dtype(
        f"{'>' if form.is_big_endian else '<'}{'f' if is_float else 'u'}{4 if '32' in form.name else 2}"
    )
    step = 1 if form.is_planar else len(form.components)  # alpha may lie between the values
    rows = np.frombuffer(memoryview(plane), dtype, frame.height * plane.line_size // dtype.itemsize)  # type: ignore[arg-type]
    return rows.reshape(frame.height, -1)[:, : frame.width * step : step].astype(dtype.newbyteorder("="))
