"""What is refused before it is decoded."""

from gesture.errors import InputError

MAX_PIXELS = 80_000_000
MAX_STILL_BYTES = 500_000_000
MAX_TEXT_BYTES = 64_000_000
MAX_ZIP_BYTES = 2_000_000_000  # unpacked
MAX_ZIP_FILES = 50_000
MIN_SIDE = 16


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise InputError(
            f"{width}×{height} pixels is past the limit of {MAX_PIXELS // 10**6} megapixels: scale it down"
        )
    if min(width, height) < MIN_SIDE:
        raise InputError(f"{width}×{height} is too small for a frame: each side needs {MIN_SIDE} pixels")


def check_bytes(size: int, limit: int, what: str) -> None:
    if size > limit:
        megabytes = -(-size // 10**6)  # rounded up, so that it never reads as the limit itself
        raise InputError(f"{megabytes:,} MB is past the limit of {limit / 1e6:,.0f} MB for {what}")
