"""From files, folders, videos, cameras and arrays to frames."""

from importlib import import_module
from typing import TYPE_CHECKING

# Imported on first use: `gesture --help` needs `sources.frame`, and should not wait for OpenCV.
_HOMES = {
    "open_stream": "cameras.streams",
    "read_frame": "readers.files",
    "read_frames": "readers.files",
    "to_frame": "pixels.arrays",
    "walk": "datasets.folders",
    "write_frame": "readers.files",
}

if TYPE_CHECKING:
    from gesture.sources.cameras.streams import open_stream as open_stream
    from gesture.sources.datasets.folders import walk as walk
    from gesture.sources.pixels.arrays import to_frame as to_frame
    from gesture.sources.readers.files import read_frame as read_frame
    from gesture.sources.readers.files import read_frames as read_frames
    from gesture.sources.readers.files import write_frame as write_frame
else:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
