"""TIFF, which no one library reads in full.

tifffile knows every layout and type of pixel, but has no LZW or JPEG. OpenCV has those, but misreads
planes, alpha beside grey and half floats. FFmpeg reads most of what is left.
"""

import logging
import mmap
from collections.abc import Generator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from gesture.errors import InputError
from gesture.sources.limits import MAX_STILL_BYTES, check_bytes, check_size
from gesture.sources.pixels.arrays import picture_frame
from gesture.sources.quiet import quiet_opencv
from gesture.sources.readers.ffmpeg import read_picture
from gesture.sources.readers.images import DAMAGED, upright
from gesture.sources.readers.stack import Stack, are_depth_frames

STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_GREY, _RGB = 1, 2  # photometric interpretations
_ORIENTATION = 274

logging.getLogger("tifffile").addHandler(logging.NullHandler())  # or it prints a line for each damaged tag


@contextmanager
def open_tiff(path: Path) -> Iterator[Stack]:
    import tifffile

    with path.open("rb") as file:
        with _damage_named():
            tiff = tifffile.TiffFile(file)
            first: Any = tiff.pages.first
            check_size(first.imagewidth, first.imagelength)
            check_bytes(first.nbytes, MAX_STILL_BYTES, "one frame")
            pages = _frame_pages(tiff)
            planes = _planes_as_frames(first) if len(pages) == 1 and tiff.is_shaped else None

        def pictures() -> Generator[np.ndarray, None, None]:
            if planes is not None:
                yield from planes
                return
            for number in pages:
                with _damage_named():
                    pixels = _pixels(path, tiff.pages.get(number), number)
                yield pixels

        yield Stack(len(pages if planes is None else planes), pictures, picture_frame)


@contextmanager
def _damage_named() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except Exception as error:  # each codec fails in its own way
        raise InputError(DAMAGED) from error


def _frame_pages(tiff: Any) -> list[int]:
    """The pages that are like the first, which leaves out previews."""
    first = tiff.pages.first
    pages = [number for number, page in enumerate(tiff.pages) if page.shape == first.shape]
    described = tiff.is_imagej or (tiff.is_shaped and len(tiff.shaped_metadata) == 1)
    if described and len(pages) * first.size < _stated_size(tiff):
        raise InputError("the stack has fewer pages than it says: it is cut off, or ImageJ's of over 4 GB")
    return pages


def _stated_size(tiff: Any) -> int:
    if tiff.is_imagej:
        return tiff.imagej_metadata.get("images", 1) * tiff.pages.first.size
    return int(np.prod(tiff.shaped_metadata[0]["shape"]))


def _planes_as_frames(page: Any) -> np.ndarray | None:
    """tifffile saves a stack of three or four frames as the planes of one RGB picture."""
    if page.axes == "SYX" and _tifffile_reads(page) and are_depth_frames(planes := page.asarray()):
        return planes
    return None


def _pixels(path: Path, page: Any, number: int) -> np.ndarray:
    if _tifffile_reads(page):
        pixels = page.asarray()
        pixels = np.moveaxis(pixels, 0, 2) if page.axes == "SYX" else pixels
        if pixels.ndim == 3:
            pixels = pixels[..., 2::-1] if pixels.shape[2] >= 3 else pixels[..., 0]
        return upright(pixels, page.tags.valueof(_ORIENTATION, 1))
    coding = f"{page.dtype}, {getattr(page.compression, 'name', 'unknown')} compression"
    refusal = f"{DAMAGED}, or is a TIFF that can't be read ({coding}): save it without compression"
    is_plain = page.axes != "SYX" and page.samplesperpixel != 2 and page.dtype != np.float16
    if is_plain or page.dtype == np.uint8:
        if (pixels := _by_opencv(path, number)) is not None:
            return pixels
    elif number == 0 and page.dtype == np.uint16:
        return upright(read_picture(path, refusal), page.tags.valueof(_ORIENTATION, 1))
    raise InputError(refusal)


def _tifffile_reads(page: Any) -> bool:
    from tifffile import TIFF

    return (
        page.photometric in (_GREY, _RGB)
        and page.bitspersample in (8, 16, 32, 64)
        and page.compression in TIFF.DECOMPRESSORS
        and page.predictor in TIFF.UNPREDICTORS
    )


def _by_opencv(path: Path, number: int) -> np.ndarray | None:
    flags = cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR
    # Mapped anew for each page, so that only that page's bytes are ever in memory.
    with path.open("rb") as file, quiet_opencv(), suppress(cv2.error):
        content = np.frombuffer(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), np.uint8)
        found, pages = cv2.imdecodemulti(content, flags, None, (number, number + 1))
        return pages[0] if found else None
    return None
