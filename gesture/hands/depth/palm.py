"""Where a hand is, and the upright crop around it."""

import math

import numpy as np

from gesture.hands.finder import Circle

CROP_SIZE = 64
CROP_RADIUS = CROP_SIZE / 6.2  # the palm's, in the crop's pixels
CROP_PALM = np.array([CROP_SIZE / 2 - 0.5, CROP_SIZE / 2 - 0.5 + 0.6 * CROP_RADIUS])  # fingers need the room
FROM_CROP_PALM = np.hypot(*np.indices((CROP_SIZE, CROP_SIZE)) - CROP_PALM[::-1, None, None]) / CROP_RADIUS
MIRRORED_CORRECTION = np.array([-1, 1, 1, 1, -1])  # what mirroring the crop does to a `Palm.correction`


class Palm(Circle):
    """A palm, and the crop around it. Its sums are in plain floats, which are quicker than small arrays."""

    def crop_to_frame(self) -> np.ndarray:
        """The affine map from the crop's pixels to the frame's."""
        cos, sin = (self.radius * turn(self.angle) / CROP_RADIUS for turn in (math.cos, math.sin))
        x, y = CROP_PALM.tolist()
        return np.array([[cos, -sin, self.x - (cos * x - sin * y)], [sin, cos, self.y - (sin * x + cos * y)]])

    def prominence(self, openness: float) -> float:
        """How much it looks shown to the camera: an open, raised, near hand goes before one that rests.

        `openness` is the distance of the farthest fingertip, in three radii.
        """
        return (1 + max(openness, 0)) * (1 + 0.12 * math.cos(self.angle)) * self.radius**0.25

    def correction(self, other: "Palm") -> np.ndarray:
        """`other` from here: right and down in radii, the log of its size, cosine and sine of its turn."""
        shift = _turned((other.x - self.x) / self.radius, (other.y - self.y) / self.radius, -self.angle)
        turn = other.angle - self.angle
        return np.array([*shift, math.log(other.radius / self.radius), math.cos(turn), math.sin(turn)])

    def corrected(self, correction: np.ndarray) -> "Palm":
        right, down, growth, cos, sin = correction.tolist()
        x, y = _turned(right * self.radius, down * self.radius, self.angle)
        angle = math.remainder(self.angle + math.atan2(sin, cos), math.tau)
        return Palm(self.x + x, self.y + y, self.radius * math.exp(growth), angle)

    def halfway_to(self, other: "Palm") -> "Palm":
        return self.corrected((self.correction(other) + (0, 0, 0, 1, 0)) / 2)

    def mapped(self, matrix: np.ndarray) -> "Palm":
        """Under an affine map that keeps shapes, and may mirror them."""
        x, y = (matrix @ (self.x, self.y, 1)).tolist()
        right, down = (matrix[:, :2] @ _turned(0, -self.radius, self.angle)).tolist()
        return Palm(x, y, math.hypot(right, down), math.atan2(right, -down))


def _turned(x: float, y: float, angle: float) -> tuple[float, float]:
    cos, sin = math.cos(angle), math.sin(angle)
    return cos * x - sin * y, sin * x + cos * y
