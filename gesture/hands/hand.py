"""What both routes hand to the classifier."""

from dataclasses import dataclass, field

import numpy as np

PATCH_SIZE = 64


@dataclass(frozen=True, eq=False)
class Hand:
    """A hand that was found in a frame."""

    patch: (
        np.ndarray
    )  # float32, PATCH_SIZE square, fingers up; 0 is background, nearer is brighter, at most 1
    box: tuple[int, int, int, int]  # x, y, width, height in the frame's pixels
    outline: np.ndarray  # (n, 2) x and y of a polygon around the hand, in the frame's pixels
    angle: float  # from wrist to knuckles, in radians clockwise from up
    stages: dict[str, np.ndarray] = field(default_factory=dict)  # BGR pictures by title, when asked for
    flipped: bool = False  # the patch is a mirror image of what the frame shows
