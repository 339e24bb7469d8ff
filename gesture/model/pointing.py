"""Where a hand points: along what sticks out of it, or from wrist to knuckles if nothing does.

`Hand.angle` alone won't do. The knuckles point the same way whether a thumb is up or down, and no way at all
when they face the camera. Stored directions depend on the numbers here.
"""

import math

import cv2
import numpy as np

from gesture.hands.colour.landmarks import KNUCKLES
from gesture.hands.hand import Hand

_KNUCKLES_PULL = 0.1  # where an outstretched finger pulls with about 1
_FOLDED, _STRETCHED = 1.2, 1.6  # a fingertip's distance from the wrist, over its knuckle's
_TUCKED, _FREE = 0.3, 0.55  # the thumb's distance from the nearest joint of a finger, in palms
_MASK_SIDE = 48
# These are in radii of the largest circle that fits in the silhouette.
_THICK = 0.6  # The body of the hand holds a circle of this size, and a finger doesn't.
_BUMP = 0.3  # What stands out from the body by less is a knuckle.


def pointing(hand: Hand) -> float:
    """In degrees clockwise from up, from -180 to 180."""
    x, y = _pull_of_outline(hand.outline) if hand.joints is None else _pull_of_joints(hand.joints)
    right, up = x + _KNUCKLES_PULL * math.sin(hand.angle), _KNUCKLES_PULL * math.cos(hand.angle) - y
    return math.degrees(math.atan2(right, up))


def extension(joints: np.ndarray) -> np.ndarray:
    """How far the thumb and each finger stick out, from 0 to 1."""
    reach = np.linalg.norm(joints - joints[0], axis=1) + 1e-9
    gap = np.linalg.norm(joints[5:] - joints[4], axis=1).min() / reach[KNUCKLES].mean()
    fingers = np.interp(reach[8::4] / reach[KNUCKLES], (_FOLDED, _STRETCHED), (0, 1))
    return np.append(np.interp(gap, (_TUCKED, _FREE), (0, 1)), fingers)


def _pull_of_joints(joints: np.ndarray) -> np.ndarray:
    """The sum of the ways from the knuckles to each tip that sticks out, in palms."""
    palm = np.linalg.norm(joints[KNUCKLES] - joints[0], axis=1).mean() + 1e-9
    return extension(joints) @ (joints[4::4, :2] - joints[KNUCKLES, :2].mean(axis=0)) / palm


def _pull_of_outline(outline: np.ndarray) -> np.ndarray:
    """The same for a silhouette, whose fingers are what a morphological opening takes away."""
    corner = outline.min(axis=0)
    scale = (_MASK_SIDE - 4) / max(float((outline - corner).max()), 1)
    mask = np.zeros((_MASK_SIDE, _MASK_SIDE), np.uint8)
    cv2.fillPoly(mask, [np.rint((outline - corner) * scale + 2).astype(np.int32)], 1)
    inside = cv2.distanceTransform(mask, cv2.DIST_L2, 5)
    radius = float(inside.max())
    core = inside >= _THICK * radius
    beyond = cv2.distanceTransform((~core).view(np.uint8), cv2.DIST_L2, 5) / radius - _THICK - _BUMP
    tips, body = cv2.moments(mask * np.maximum(beyond, 0)), cv2.moments(core.view(np.uint8))
    pull = [tips[axis] - tips["m00"] * body[axis] / body["m00"] for axis in ("m10", "m01")]
    return 2 * np.array(pull) / radius**3
