"""Headerless frames, such as the RealSense Viewer's .raw."""

import csv
import re
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from gesture.errors import InputError
from gesture.remedies import GIVE_SIZE
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.limits import check_size
from gesture.sources.pixels.arrays import picture_frame
from gesture.sources.readers.decoding import read_text
from gesture.sources.readers.unsupported import infrared_error

METADATA = "_metadata.csv"
_COLOUR_ORDERS = {"RGB8": cv2.COLOR_RGB2BGR, "RGBA8": cv2.COLOR_RGBA2BGR, "YUYV": cv2.COLOR_YUV2BGR_YUYV}
_TYPE_BY_BYTES = {1: "u1", 2: "<u2", 3: "3u1", 4: "<f4", 8: "<f8"}
_TYPE_BY_FORMAT = {"YUYV": "2u1", "RGBA8": "4u1", "BGRA8": "4u1"}


def headerless_frame(path: Path, options: ReadOptions) -> Frame:
    metadata = _viewer_metadata(metadata_path(path))
    pixels = _pixels(path, options.size, metadata)
    stream = metadata.get("Type", "").lower()
    if options.kind is None and stream.startswith("color"):
        options = replace(options, kind="colour")  # even in 16 bits of grey
    if options.kind is None and (
        stream.startswith(("infrared", "fisheye")) or metadata.get("Format") == "Y16"
    ):
        if pixels.dtype != np.uint8:
            raise infrared_error()
        options = replace(options, kind="colour")  # the projector's dots would pass for the speckle of depth
    if options.kind is None and stream.startswith("confidence"):
        raise InputError("this is the camera's map of confidence: use the depth that was saved with it")
    return picture_frame(pixels, options)


def _pixels(path: Path, size: tuple[int, int] | None, metadata: dict[str, str]) -> np.ndarray:
    """Bare pixels, row by row. The length of the file tells their type."""
    width, height = size or _viewer_size(path, metadata)
    check_size(width, height)
    length = path.stat().st_size
    per_pixel, rest = divmod(length, width * height)
    stated = metadata.get("Bytes per pixel", str(per_pixel))
    if rest or per_pixel not in _TYPE_BY_BYTES or stated != str(per_pixel):
        raise InputError(f"{length:,} bytes are no {width}×{height} frame: it is cut off, or of another size")
    pixel_format = metadata.get("Format", "")
    dtype = np.dtype(_TYPE_BY_FORMAT.get(pixel_format, _TYPE_BY_BYTES[per_pixel]))
    if dtype.itemsize != per_pixel:
        raise InputError(f"{length:,} bytes are no {width}×{height} frame in {pixel_format}")
    pixels = np.fromfile(path, dtype).reshape(height, width, *dtype.shape)
    return to_bgr(pixels, pixel_format)


def to_bgr(pixels: np.ndarray, realsense_format: str) -> np.ndarray:
    """Colour in OpenCV's order, from one of RealSense's formats. Any other format passes as it is."""
    order = _COLOUR_ORDERS.get(realsense_format)
    return pixels if order is None else cv2.cvtColor(pixels, order)


def metadata_path(path: Path) -> Path:
    return path.parent / f"{path.stem}{METADATA}"


def is_metadata(path: Path) -> bool:
    """Whether a file is what the RealSense Viewer saves beside a snapshot."""
    return "Resolution x" in _viewer_metadata(path)


def _viewer_metadata(sidecar: Path) -> dict[str, str]:
    if not sidecar.is_file():
        return {}
    lines = read_text(sidecar, 65536).splitlines()
    rows = csv.reader(re.sub("[;\t]", ",", line) for line in lines)
    return {row[0].strip(): row[1].strip() for row in rows if len(row) > 1}


def _viewer_size(path: Path, metadata: dict[str, str]) -> tuple[int, int]:
    try:
        return int(metadata["Resolution x"]), int(metadata["Resolution y"])
    except (KeyError, ValueError):
        sidecar = metadata_path(path)
        cause = "gives no resolution" if sidecar.is_file() else "is not beside it"
        raise InputError(f"its size is unknown, as {sidecar.name} {cause}: {GIVE_SIZE}") from None
