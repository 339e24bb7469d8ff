"""Google's hand-landmark network (Zhang et al., 2020), which places 21 joints in a square."""

import math
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from gesture.hands.colour.download import LANDMARK_NETWORK
from gesture.hands.colour.network import Network, Picture, Square, heading
from gesture.hands.hand import Side

KNUCKLES = [5, 9, 13, 17]
PALM_BONES = [(0, 1), (0, 5), (0, 9), (0, 13), (0, 17), (1, 5), (5, 9), (9, 13), (13, 17)]
FINGER_BONES = [(joint, joint + 1) for base in (1, 5, 9, 13, 17) for joint in range(base, base + 3)]

_SIZE = 224
_DEPTH_UNIT = 0.4  # The network's z, in units of its x and y, is divided by this.
_METRIC_SHARE = 0.3
_SURE_SIDE = 0.8  # the network's probability of a left hand, or of a right one
_PALM_AND_FIRST_BONES = np.array([0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18])

_network = Network(LANDMARK_NETWORK, _SIZE, outputs=4, border=cv2.BORDER_REPLICATE)


def _mean_of(*joints: int) -> np.ndarray:
    """The weights that give the mean of these joints."""
    return np.bincount(joints, minlength=21) / len(joints)


_PALM_CENTRE = _mean_of(0, 0, 0, *KNUCKLES)
_MIDDLE_KNUCKLES = _mean_of(5, 9, 9, 13)
_THUMBWARDS = _mean_of(2, 5) - _mean_of(17)
_PALM_AXES = np.array([_mean_of(5, 5, 5, 9) - _mean_of(13, 17, 17, 17), _mean_of(*KNUCKLES) - _mean_of(0)])


@dataclass(frozen=True, eq=False)
class Landmarks:
    """The wrist, then four joints for each of thumb, index, middle, ring and little."""

    joints: np.ndarray  # (21, 3) x, y and distance, in the frame's pixels
    solid: np.ndarray  # (21, 3) the best guess at the shape in space, in any unit
    presence: float  # the network's confidence that this is a hand
    handedness: float  # its probability of a right hand, in a frame that is no mirror image

    @property
    def centre(self) -> tuple[float, float]:
        """The palm's centre, in the frame's pixels."""
        x, y, _ = (_PALM_CENTRE @ self.joints).tolist()
        return x, y

    @cached_property
    def angle(self) -> float:
        """The direction from wrist to knuckles, in radians clockwise from up."""
        return heading(self.joints[0].tolist(), (_MIDDLE_KNUCKLES @ self.joints).tolist())

    @cached_property
    def size(self) -> float:
        """The palm's size in pixels, whichever way it is turned and whatever the fingers do."""
        joints = self.joints.tolist()
        return sum(math.dist(joints[0], joints[knuckle]) for knuckle in KNUCKLES) / len(KNUCKLES)

    @property
    def side(self) -> Side | None:
        if max(self.handedness, 1 - self.handedness) < _SURE_SIDE:
            return None
        return "right" if self.handedness > 0.5 else "left"

    @property
    def facing(self) -> float:
        """As `Hand.facing`. A right palm and a left back have the same joints, so handedness decides."""
        (ax, ay, az), (ux, uy, uz) = (_PALM_AXES @ self.solid).tolist()
        normal = (ay * uz - az * uy, az * ux - ax * uz, ax * uy - ay * ux)
        return normal[2] / max(math.hypot(*normal), 1e-9) * (-1 if self.handedness > 0.5 else 1)

    @property
    def thumb_on_left(self) -> bool:
        """Whether the frame shows the thumb on the left, once the knuckles are turned up."""
        x, y, _ = (_THUMBWARDS @ self.joints).tolist()
        return x * math.cos(self.angle) + y * math.sin(self.angle) < 0

    def square(self) -> Square:
        """Where to look for this hand again, framed as the network was trained to see it."""
        axes = Square(np.zeros(2), 1, self.angle).axes
        across, along = (axes @ self.joints[_PALM_AND_FIRST_BONES, :2].T).tolist()
        width, height = max(across) - min(across), max(along) - min(along)
        centre = (min(across) + width / 2, min(along) + 0.4 * height)
        return Square(centre @ axes, 2 * max(width, height), self.angle)


def read_landmarks(picture: Picture, square: Square) -> Landmarks:
    seen, presence, handedness, metric = _network(picture, square)
    seen = seen.reshape(21, 3) / (_SIZE, _SIZE, _SIZE * _DEPTH_UNIT)
    joints = seen * square.side
    joints[:, :2] = square.to_frame(seen[:, :2])
    # The joints as seen are the more exact, but the metric ones stay a hand's shape when it is edge-on.
    solid = (1 - _METRIC_SHARE) * _standardised(seen) + _METRIC_SHARE * _standardised(metric.reshape(21, 3))
    return Landmarks(joints, solid, float(presence[0]), float(handedness[0]))


def _standardised(joints: np.ndarray) -> np.ndarray:
    centred = joints - joints.sum(axis=0) / len(joints)
    return centred / max(math.hypot(*centred[:, :2].ravel().tolist()), 1e-9)
