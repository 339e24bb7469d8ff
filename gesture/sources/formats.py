"""The table of file formats. A new format is a reader and a row."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from gesture.errors import InputError
from gesture.sources.arrays import matrix_frame, picture_frame
from gesture.sources.binary import read_headerless, read_npy
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.images import decode_image
from gesture.sources.limits import MAX_STILL_BYTES, MAX_TEXT_BYTES
from gesture.sources.realsense import recording_frames
from gesture.sources.text import holds_storage, holds_table, read_storage, read_table
from gesture.sources.unsupported import UNSUPPORTED
from gesture.sources.video import video_frames


@dataclass(frozen=True)
class Still:
    """A format of one frame a file."""

    read: Callable[[Path, ReadOptions], Frame]
    limit: tuple[int, str] | None = (MAX_STILL_BYTES, "one frame")  # bytes, and what the refusal calls it
    is_frame: Callable[[Path], bool] = lambda path: True  # whether a walk through a folder takes the file


@dataclass(frozen=True)
class Recording:
    """A format of many timed frames."""

    read: Callable[[Path, ReadOptions], Iterator[Frame]]


def _image(path: Path, options: ReadOptions) -> Frame:
    return picture_frame(decode_image(path.read_bytes()), options)


def _headerless(path: Path, options: ReadOptions) -> Frame:
    return picture_frame(read_headerless(path, options.size), options)


def _npy(path: Path, options: ReadOptions) -> Frame:
    return matrix_frame(read_npy(path), options)


def _table(path: Path, options: ReadOptions) -> Frame:
    return matrix_frame(read_table(path, options.size), options)


def _opencv_storage(path: Path, options: ReadOptions) -> Frame:
    return matrix_frame(read_storage(path), options)


def _unlisted(path: Path, options: ReadOptions) -> Frame:
    return _headerless(path, options) if options.size else _image(path, options)


def _refused(advice: str, *, is_frame: bool = True) -> Still:
    def refuse(path: Path, options: ReadOptions) -> NoReturn:
        raise InputError(advice)

    return Still(refuse, None, lambda path: is_frame)


def _rows(suffixes: str, form: Still | Recording) -> dict[str, Still | Recording]:
    return dict.fromkeys(suffixes.split(), form)


_TEXT_LIMIT = (MAX_TEXT_BYTES, "a frame saved as text")
_UNLISTED = Still(_unlisted, is_frame=lambda path: False)

FORMATS: dict[str, Still | Recording] = {
    **_rows(".avif .bmp .gif .jfif .jp2 .jpe .jpeg .jpg .png .tif .tiff .webp", Still(_image)),
    **_rows(".pfm .pgm .pnm .ppm", Still(_image)),
    **_rows(".bin .raw", Still(_headerless)),
    ".npy": Still(_npy),
    **_rows(".csv .tsv .txt", Still(_table, _TEXT_LIMIT, holds_table)),
    **_rows(".xml .yaml .yml", Still(_opencv_storage, _TEXT_LIMIT, holds_storage)),
    **_rows(".avi .m4v .mkv .mov .mp4 .mpeg .mpg .webm .wmv .y4m", Recording(video_frames)),
    **_rows(".bag .db3", Recording(recording_frames)),
    ".zip": _refused("a zip archive: unpack it, and give the folder", is_frame=False),
    **{suffix: _refused(advice) for suffix, advice in UNSUPPORTED.items()},
}


def format_of(path: Path) -> Still | Recording:
    """By its suffix. A file with any other is read only if the user names it."""
    return FORMATS.get(path.suffix.lower(), _UNLISTED)
