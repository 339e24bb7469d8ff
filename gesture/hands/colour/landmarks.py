"""Google's hand-landmark network (Zhang et al., 2020), which places 21 joints in a square."""

from dataclasses import dataclass

import cv2
import numpy as np

from gesture.hands.colour.download import LANDMARK_NETWORK
from gesture.hands.colour.network import Network, Square, heading

_SIZE = 224
_DEPTH_UNIT = 0.4  # the network's z, in units of its x and y, is divided by this
_PALM_AND_FIRST_BONES = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]

_network = Network(LANDMARK_NETWORK, _SIZE, cv2.BORDER_REPLICATE)


@dataclass(frozen=True, eq=False)
class Landmarks:
    """The wrist, then four joints for each of thumb, index, middle, ring and little."""

    joints: np.ndarray  # (21, 3) x, y and distance, in the frame's pixels
    presence: float  # the network's belief that this is a hand
    world: np.ndarray
    right: float

    @property
    def angle(self) -> float:
        """From wrist to knuckles, in radians clockwise from up."""
        return heading(self.joints[0], self.joints[[5, 9, 9, 13]].mean(axis=0))

    @property
    def size(self) -> float:
        """The palm's size in pixels, whichever way it is turned and whatever the fingers do."""
        return float(np.linalg.norm(self.joints[[5, 9, 13, 17]] - self.joints[0], axis=1).mean())

    def square(self) -> Square:
        """Where to look for this hand again, framed as the network was trained to see it."""
        axes = Square(np.zeros(2), 1, self.angle).axes
        upright = self.joints[_PALM_AND_FIRST_BONES, :2] @ axes.T
        low, high = upright.min(axis=0), upright.max(axis=0)
        centre = (low + high) / 2 - (0, 0.1 * (high - low)[1])
        return Square(centre @ axes, 2 * float((high - low).max()), self.angle)


def read_landmarks(bgr: np.ndarray, square: Square) -> Landmarks:
    places, presence, right, world = _network(bgr, square)
    places = places.reshape(21, 3).astype(np.float64) / _SIZE
    joints = np.column_stack([square.to_frame(places[:, :2]), places[:, 2] * square.side / _DEPTH_UNIT])
    world = world.reshape(21, 3) * 1000.0
    world[:, :2] = world[:, :2] @ square.axes
    return Landmarks(joints, float(presence[0]), world, float(right[0]))
