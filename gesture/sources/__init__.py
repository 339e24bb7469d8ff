"""From files, folders, videos, cameras and arrays to frames."""

from importlib import import_module
from typing import TYPE_CHECKING

# Imported on first use: `gesture --help` needs `sources.frame`, and should not wait for OpenCV.
_HOMES = {
    "LabelledFile": "folders",
    "extract_zip": "archives",
    "labelled_files": "folders",
    "open_stream": "streams",
    "read_frame": "files",
    "read_frames": "files",
    "stream_frames": "arrays",
    "to_frame": "arrays",
    "walk": "folders",
    "write_frame": "files",
}

if TYPE_CHECKING:
    from gesture.sources.archives import extract_zip as extract_zip
    from gesture.sources.arrays import stream_frames as stream_frames
    from gesture.sources.arrays import to_frame as to_frame
    from gesture.sources.files import read_frame as read_frame
    from gesture.sources.files import read_frames as read_frames
    from gesture.sources.files import write_frame as write_frame
    from gesture.sources.folders import LabelledFile as LabelledFile
    from gesture.sources.folders import labelled_files as labelled_files
    from gesture.sources.folders import walk as walk
    from gesture.sources.streams import open_stream as open_stream
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
