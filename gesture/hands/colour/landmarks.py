"""Google's hand-landmark network (Zhang et al., 2020), which places 21 joints in a square."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from gesture.hands.colour.download import LANDMARK_NETWORK
from gesture.hands.colour.network import Network, Square, heading

_SIZE = 224
_DEPTH_UNIT = 0.4  # the network's z, in units of its x and y, is divided by this
_METRIC_SHARE = 0.3
_PALM_AND_FIRST_BONES = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]
_WRIST_AND_KNUCKLES = [0, 0, 0, 5, 9, 13, 17]  # weighted so that their mean is the palm's centre

_network = Network(LANDMARK_NETWORK, _SIZE, outputs=4, border=cv2.BORDER_REPLICATE)


@dataclass(frozen=True, eq=False)
class Landmarks:
    """The wrist, then four joints for each of thumb, index, middle, ring and little."""

    joints: np.ndarray  # (21, 3) x, y and distance, in the frame's pixels
    solid: np.ndarray  # (21, 3) the best guess at the shape in space, in any unit
    presence: float  # the network's belief that this is a hand
    palm_score: float = 0.0  # the detector's belief in its palm, if it looked

    @cached_property
    def centre(self) -> tuple[float, float]:
        """Of the palm."""
        x, y = self.joints[_WRIST_AND_KNUCKLES, :2].mean(axis=0).tolist()
        return x, y

    @cached_property
    def angle(self) -> float:
        """From wrist to knuckles, in radians clockwise from up."""
        return heading(self.joints[0], self.joints[[5, 9, 9, 13]].mean(axis=0))

    @cached_property
    def size(self) -> float:
        """The palm's size in pixels, whichever way it is turned and whatever the fingers do."""
        return float(np.linalg.norm(self.joints[[5, 9, 13, 17]] - self.joints[0], axis=1).mean())

    @property
    def thumb_on_left(self) -> bool:
        """As the frame shows it, once the knuckles are turned up."""
        thumbwards = self.joints[[2, 5], :2].mean(axis=0) - self.joints[17, :2]
        return bool(thumbwards @ (math.cos(self.angle), math.sin(self.angle)) < 0)

    def square(self) -> Square:
        """Where to look for this hand again, framed as the network was trained to see it."""
        axes = Square(np.zeros(2), 1, self.angle).axes
        upright = self.joints[_PALM_AND_FIRST_BONES, :2] @ axes.T
        low, high = upright.min(axis=0), upright.max(axis=0)
        centre = (low + high) / 2 - (0, 0.1 * (high - low)[1])
        return Square(centre @ axes, 2 * float((high - low).max()), self.angle)


def read_landmarks(bgr: np.ndarray, square: Square) -> Landmarks:
    seen, presence, _, metric = _network(bgr, square)
    seen = seen.reshape(21, 3) / (_SIZE, _SIZE, _SIZE * _DEPTH_UNIT)
    joints = np.column_stack([square.to_frame(seen[:, :2]), seen[:, 2] * square.side])
    # The joints as seen are the more exact, but the metric ones stay a hand's shape when it is edge-on.
    solid = (1 - _METRIC_SHARE) * _standardised(seen) + _METRIC_SHARE * _standardised(metric.reshape(21, 3))
    return Landmarks(joints, solid, float(presence[0]))


def _standardised(joints: np.ndarray) -> np.ndarray:
    centred = joints - joints.mean(axis=0)
    return centred / max(float(np.linalg.norm(centred[:, :2])), 1e-9)
