"""From files, folders, videos, cameras and arrays to frames."""

from gesture.sources.archives import extract_zip
from gesture.sources.arrays import stream_frames, to_frame
from gesture.sources.files import read_frame, read_frames, write_frame
from gesture.sources.folders import LabelledFile, labelled_files, walk
from gesture.sources.streams import open_stream

__all__ = [
    "LabelledFile",
    "extract_zip",
    "labelled_files",
    "open_stream",
    "read_frame",
    "read_frames",
    "stream_frames",
    "to_frame",
    "walk",
    "write_frame",
]
