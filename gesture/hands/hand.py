"""What every finder gives to the classifier."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

PATCH_SIZE = 64

Box = tuple[int, int, int, int]  # x, y, width and height in the frame's pixels
Side = Literal["left", "right"]


@dataclass(frozen=True, eq=False)
class Hand:
    """A hand that was found in a frame. Places are in the frame's pixels."""

    patch: np.ndarray  # float32, PATCH_SIZE square, fingers up; from 0, the background, to 1, the nearest
    box: Box
    outline: np.ndarray  # (n, 2) x and y of a polygon around the hand
    angle: float  # from wrist to knuckles, in radians clockwise from up
    centre: tuple[float, float]  # x and y of the palm's centre
    flipped: bool = False  # The patch is a mirror image of what the frame shows.
    doubtful: bool = False  # The finder hardly takes it for a hand.
    joints: np.ndarray | None = None  # (21, 3) x, y and distance
    side: Side | None = None  # the person's own, if the frame is no mirror image
    # The cosine between the palm's normal and the way to the camera: 1 for a palm, 0 edge on, -1 for a back.
    # Depth doesn't tell a palm from a back, so there it is never negative.
    facing: float | None = None

    @property
    def lean(self) -> float:
        """How far it points from up, to either side, in degrees from 0 to 180."""
        return abs(math.degrees(math.remainder(self.angle, math.tau)))
