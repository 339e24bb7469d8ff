"""Image files. Pillow reads the header, so that limits hold before OpenCV decodes a pixel."""

import io
import logging
import warnings
from contextlib import suppress

import cv2
import numpy as np
from PIL import Image, UnidentifiedImageError

from gesture.errors import InputError
from gesture.sources.limits import MAX_PIXELS, check_size
from gesture.sources.quiet import quiet_opencv
from gesture.sources.unsupported import UNSUPPORTED

_FORMATS = ("PNG", "JPEG", "BMP", "PPM", "GIF", "WEBP", "AVIF", "JPEG2000")
_TIFF_STARTS = (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+")
_HEIC_BRANDS = (b"ftypheic", b"ftypheix", b"ftyphevc", b"ftypmif1", b"ftypmsf1")
_DAMAGED = "the image is cut off or damaged"

# Our own limit is lower than the one that Pillow warns of, and has a better message.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning, module="PIL")
logging.getLogger("tifffile").addHandler(logging.NullHandler())  # or it prints a line for each damaged tag


def decode_image(content: bytes) -> np.ndarray:
    """Grey or BGR pixels in the file's own bit depth, upright by its EXIF tag."""
    try:
        width, height, count = _tiff_header(content) if content.startswith(_TIFF_STARTS) else _header(content)
    except UnidentifiedImageError:
        if content[4:12] in _HEIC_BRANDS:  # phones and chat programs often name these .jpg
            raise InputError(UNSUPPORTED[".heic"]) from None
        raise InputError("not an image in a supported format, or its header is damaged") from None
    except Image.DecompressionBombError:
        raise InputError(f"past the limit of {MAX_PIXELS // 10**6} megapixels: scale it down") from None
    except Exception as error:  # each format's parser fails in its own way
        raise InputError(_DAMAGED) from error
    check_size(width, height)
    if count > 1:
        raise InputError(f"holds {count} pictures: save each as a file of its own, or all as a video")
    pixels = _decode(content)
    if pixels is None:
        raise InputError(f"{_DAMAGED}, or its pixels are of a type that OpenCV can't read")
    return pixels


def _header(content: bytes) -> tuple[int, int, int]:
    """Width, height and number of pictures."""
    with Image.open(io.BytesIO(content), formats=_FORMATS) as image:
        # A phone's JPEG may carry a preview or a gain map as a further picture.
        count = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
        if image.format == "PNG" and image.width * image.height <= MAX_PIXELS:
            image.verify()  # libpng would print its own complaint
        return image.width, image.height, count


def _tiff_header(content: bytes) -> tuple[int, int, int]:
    import tifffile  # Pillow doesn't know TIFFs of 64-bit floats, which is what NumPy users save

    with tifffile.TiffFile(io.BytesIO(content)) as tiff:
        page = tiff.pages.first
        return page.imagewidth, page.imagelength, len(tiff.series[0].pages)


def _decode(content: bytes) -> np.ndarray | None:
    with quiet_opencv(), suppress(cv2.error):
        return cv2.imdecode(np.frombuffer(content, np.uint8), cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR)
    return None
