"""What every finder gives to the classifier."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

PATCH_SIZE = 64


@dataclass(frozen=True, eq=False)
class Hand:
    """A hand that was found in a frame."""

    patch: np.ndarray  # float32, PATCH_SIZE square, fingers up; from 0, the background, to 1, the nearest
    box: tuple[int, int, int, int]  # x, y, width, height in the frame's pixels
    outline: np.ndarray  # (n, 2) x and y of a polygon around the hand, in the frame's pixels
    angle: float  # from wrist to knuckles, in radians clockwise from up
    centre: tuple[float, float]  # x and y of the palm's centre, in the frame's pixels
    stages: dict[str, np.ndarray] = field(default_factory=dict)  # BGR pictures by title, when asked for
    flipped: bool = False  # the patch is a mirror image of what the frame shows
    track: object = None  # for the finder alone, which gets it back with the next frame of a stream


class Hands(list[Hand]):
    """The hands of one frame, likeliest first."""

    def __init__(
        self,
        hands: Iterable[Hand] = (),
        *,
        message: str | None = None,
        track: object = None,
        doubtful: Iterable[Hand] = (),
    ) -> None:
        super().__init__(hands)
        self.message = message  # tells the user why there is no hand, such as "too dark"
        self.track = track  # like `Hand.track`, for what a finder must remember with no hand too
        self.doubtful = list(doubtful)  # where there is no hand, what may yet be one in an unusual shape

    def or_doubtful(self) -> "Hands":
        return Hands(self.doubtful, track=self.track) if self.doubtful else self
