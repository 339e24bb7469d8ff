"""The table of file formats. A new format is a reader and a row."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from gesture.errors import InputError
from gesture.remedies import OPEN_TABLE, OPEN_ZIP
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.limits import MAX_STILL_BYTES, MAX_TEXT_BYTES, check_bytes
from gesture.sources.pixels.arrays import matrix_frame, picture_frame
from gesture.sources.readers import tiff
from gesture.sources.readers.array_files import holds_npz_frames, open_mat, open_npy, open_npz
from gesture.sources.readers.exr import exr_frame
from gesture.sources.readers.headerless import headerless_frame, is_metadata
from gesture.sources.readers.images import decode_image
from gesture.sources.readers.label_table import is_label_table
from gesture.sources.readers.realsense import recording_frames
from gesture.sources.readers.stack import Stack
from gesture.sources.readers.text import holds_storage, holds_table, read_storage, read_table
from gesture.sources.readers.unsupported import UNSUPPORTED
from gesture.sources.readers.video import video_frames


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
    is_frame: Callable[[Path], bool] = lambda path: True


@dataclass(frozen=True)
class Stacked:
    """A format whose header tells whether the file holds one frame or many."""

    open: Callable[[Path], AbstractContextManager[Stack]]
    is_frame: Callable[[Path], bool] = lambda path: True


Format = Still | Recording | Stacked


def _starts_as_tiff(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in tiff.STARTS


def _is_transport_stream(path: Path) -> bool:
    """Rather than TypeScript: each packet of 188 bytes begins with a G."""
    if not path.is_file():
        return True
    with path.open("rb") as file:
        return file.read(3 * 188)[::188] == b"GGG"


def _image(path: Path, options: ReadOptions) -> Frame:
    if not _starts_as_tiff(path):
        return picture_frame(decode_image(path.read_bytes()), options)
    with tiff.open_tiff(path) as stack:
        if stack.count > 1:
            raise InputError(f"a TIFF of {stack.count} pictures: give it the suffix .tif")
        return stack.only_frame(options)


def _open_tiff(path: Path) -> AbstractContextManager[Stack]:
    if _starts_as_tiff(path):
        return tiff.open_tiff(path)
    check_bytes(path.stat().st_size, MAX_STILL_BYTES, "one frame")
    return nullcontext(Stack(1, lambda: (decode_image(path.read_bytes()) for _ in range(1)), picture_frame))


def _table(path: Path, options: ReadOptions) -> Frame:
    if is_metadata(path):
        raise InputError("this is the metadata of a RealSense snapshot: give the .raw that was saved with it")
    if is_label_table(path):
        raise InputError(f"a table of labels is no frame: {OPEN_TABLE}")
    return matrix_frame(read_table(path, options.size), options)


def _holds_matrix(path: Path) -> bool:
    """A table with a column for each of many labels is nearly all numbers too."""
    return holds_table(path) and not is_label_table(path)


def _opencv_storage(path: Path, options: ReadOptions) -> Frame:
    return matrix_frame(read_storage(path), options)


def _unlisted(path: Path, options: ReadOptions) -> Frame:
    return headerless_frame(path, options) if options.size else _image(path, options)


def _zip(path: Path, options: ReadOptions) -> NoReturn:
    raise InputError(f"a zip archive holds many files: {OPEN_ZIP}")


def _unsupported(path: Path, options: ReadOptions) -> NoReturn:
    raise InputError(UNSUPPORTED[path.suffix.lower()])


def _rows(suffixes: str, form: Format) -> dict[str, Format]:
    return dict.fromkeys(suffixes.split(), form)


_TEXT_LIMIT = (MAX_TEXT_BYTES, "a frame saved as text")
_UNLISTED = Still(_unlisted, is_frame=lambda path: False)

FORMATS: dict[str, Format] = {
    **_rows(".avif .bmp .gif .jfif .jp2 .jpe .jpeg .jpg .png .webp", Still(_image)),
    **_rows(".pfm .pgm .pnm .ppm", Still(_image)),
    **_rows(".tif .tiff", Stacked(_open_tiff)),
    ".exr": Still(exr_frame),
    **_rows(".bin .raw", Still(headerless_frame)),
    ".npy": Stacked(open_npy),
    ".npz": Stacked(open_npz, holds_npz_frames),
    ".mat": Stacked(open_mat),
    **_rows(".csv .tsv .txt", Still(_table, _TEXT_LIMIT, _holds_matrix)),
    **_rows(".xml .yaml .yml", Still(_opencv_storage, _TEXT_LIMIT, holds_storage)),
    **_rows(".avi .m4v .mkv .mov .mp4 .mpeg .mpg .webm .wmv .y4m", Recording(video_frames)),
    **_rows(".3g2 .3gp .asf .dv .flv .m2ts .mts .mxf .nut .ogv .vob", Recording(video_frames)),
    **_rows(".264 .265 .h264 .h265 .hevc .ivf .m2v .mjpeg .mjpg", Recording(video_frames)),
    ".ts": Recording(video_frames, _is_transport_stream),
    **_rows(".bag .db3", Recording(recording_frames)),
    ".zip": Still(_zip, None, lambda path: False),
    **dict.fromkeys(UNSUPPORTED, Still(_unsupported, None)),
}


def format_of(path: Path) -> Format:
    """By its suffix. A file with any other is read only if the user names it."""
    return FORMATS.get(path.suffix.lower(), _UNLISTED)
