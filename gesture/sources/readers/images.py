"""Image files. Pillow reads the header, so that limits hold before OpenCV decodes a pixel."""

import io
import warnings
from contextlib import suppress

import cv2
import numpy as np
from PIL import Image, UnidentifiedImageError

from gesture.errors import InputError
from gesture.sources.limits import MAX_PIXELS, check_size
from gesture.sources.quiet import quiet_opencv
from gesture.sources.readers.unsupported import UNSUPPORTED

DAMAGED = "the image is cut off or damaged"
_FORMATS = ("PNG", "JPEG", "BMP", "PPM", "GIF", "WEBP", "AVIF", "JPEG2000")
_HEIC_BRANDS = (b"ftypheic", b"ftypheix", b"ftyphevc", b"ftypmif1", b"ftypmsf1")
_ORIENTATION = 0x0112

# Our own limit is lower than the one that Pillow warns of, and has a better message.
warnings.filterwarnings("ignore", category=Image.DecompressionBombWarning, module="PIL")


def decode_image(content: bytes) -> np.ndarray:
    """Grey or BGR pixels in the file's own bit depth, turned upright as the file says."""
    try:
        width, height, count, orientation = _header(content)
    except UnidentifiedImageError:
        if content[4:12] in _HEIC_BRANDS:  # phones and chat programs often name these .jpg
            raise InputError(UNSUPPORTED[".heic"]) from None
        raise InputError("not an image in a supported format, or its header is damaged") from None
    except Image.DecompressionBombError:
        raise InputError(f"past the limit of {MAX_PIXELS // 10**6} megapixels: scale it down") from None
    except Exception as error:  # each format's parser fails in its own way
        raise InputError(DAMAGED) from error
    check_size(width, height)
    if count > 1:
        raise InputError(f"holds {count} pictures: save each as a file of its own, or all as a video")
    flags = cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR | (cv2.IMREAD_IGNORE_ORIENTATION if orientation else 0)
    with quiet_opencv(), suppress(cv2.error):
        if (pixels := cv2.imdecode(np.frombuffer(content, np.uint8), flags)) is not None:
            return upright(pixels, orientation or 1)
    raise InputError(f"{DAMAGED}, or its pixels are of a type that OpenCV can't read")


def upright(pixels: np.ndarray, orientation: int) -> np.ndarray:
    """By EXIF's and TIFF's code for it, from 1 to 8."""
    if orientation in (5, 6, 7, 8):
        pixels = pixels.swapaxes(0, 1)
    rows, columns = (-1 if orientation in flipped else 1 for flipped in ((3, 4, 7, 8), (2, 3, 6, 7)))
    return np.ascontiguousarray(pixels[::rows, ::columns])


def _header(content: bytes) -> tuple[int, int, int, int | None]:
    """Width, height, the number of pictures, and the orientation unless OpenCV sees to it."""
    with Image.open(io.BytesIO(content), formats=_FORMATS) as image:
        # A phone's JPEG may carry a preview or a gain map as a further picture.
        count = 1 if image.format == "MPO" else getattr(image, "n_frames", 1)
        if image.format == "PNG" and image.width * image.height <= MAX_PIXELS:
            image.verify()  # libpng would print its own complaint
        # AVIF has boxes of its own for rotation and mirroring, which Pillow shows as EXIF.
        orientation = image.getexif().get(_ORIENTATION, 1) if image.format == "AVIF" else None
        return image.width, image.height, count, orientation
