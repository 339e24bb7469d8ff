"""OpenEXR, in which scanners and renderers give depth a channel of any name."""

import io
import re
from pathlib import Path

import numpy as np

from gesture.errors import InputError
from gesture.sources.frame import Frame, ReadOptions
from gesture.sources.limits import check_size
from gesture.sources.pixels.arrays import picture_frame
from gesture.sources.readers.isolated import read_isolated

_DEPTH = re.compile(r"^z$|depth", re.IGNORECASE)


def exr_frame(path: Path, options: ReadOptions) -> Frame:
    channels = read_isolated("not an OpenEXR image, or cut off or damaged", _channels, path.read_bytes())
    names = [name for name in channels if name.rpartition(".")[2] != "A"]
    depths = [name for name in names if _DEPTH.search(name)]
    if {*"RGB"} <= channels.keys() and not (depths and options.kind == "depth"):
        return picture_frame(np.dstack([channels[name] for name in "BGR"]), options)
    if not (found := depths or [name for name in names if name == "Y" or len(names) == 1]):
        raise InputError(f"none of its channels ({', '.join(names)[:80]}) is depth: save that alone, or as Z")
    return picture_frame(channels[found[0]], options)


def _channels(content: bytes) -> dict[str, np.ndarray]:
    import OpenEXR

    for part in OpenEXR.File(io.BytesIO(content), header_only=True).parts:
        first, last = part.header["dataWindow"]
        check_size(*(int(end) - int(start) + 1 for start, end in zip(first, last, strict=True)))
    channels = OpenEXR.File(io.BytesIO(content), separate_channels=True).channels()
    return {name: channel.pixels for name, channel in channels.items()}
