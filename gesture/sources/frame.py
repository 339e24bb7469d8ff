"""What every source yields and every route takes."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

Kind = Literal["depth", "colour"]
Near = Literal["dark", "bright"]


@dataclass(frozen=True)
class ReadOptions:
    """Overrules how frames are read. None leaves the choice to the reader."""

    kind: Kind | None = None
    near: Near | None = None
    size: tuple[int, int] | None = None  # width and height of a headerless file


@dataclass(frozen=True, eq=False)
class Frame:
    """One picture: a 2-D array of depths in any unit, as stored, or an 8-bit BGR image."""

    pixels: np.ndarray
    kind: Kind
    near: Near | None = None  # None: the hand finder decides
    path: str | None = None
    index: int | None = None  # place in a recording
    time: float | None = None  # seconds since the stream began
