"""Colour patch version 1: 21 joints turned to face the camera, thumb on the right, and drawn as relief.

Stored models depend on every number here: a change needs a new patch version.
"""

import math

import cv2
import numpy as np

from gesture.compiled import compiled
from gesture.hands.colour.finder import ColourFinder
from gesture.hands.colour.landmarks import FINGER_BONES, KNUCKLES, PALM_BONES
from gesture.hands.hand import PATCH_SIZE
from gesture.sources.frame import Frame

_KNUCKLE_SPAN = 0.66  # of a usual hand, in palms: the mean distance from the wrist to a knuckle
_PIXELS_PER_PALM = 26.0
_WRIST_PIXEL = np.array([28.0, 60.0, 0.0])
_BONES = np.array(PALM_BONES + FINGER_BONES)
# Thin, bright fingers on a dim palm keep folded fingers apart, and so one fist from another.
_RADII = np.array([4.0] * len(PALM_BONES) + [2.6] * len(FINGER_BONES))
_BRIGHTNESS = np.array([0.35] * len(PALM_BONES) + [0.5] * len(FINGER_BONES))
_BRIGHTNESS_PER_PIXEL = 0.02
_BLUR = 0.7


def finder(frame: Frame, variant: str | None = None) -> ColourFinder:
    return ColourFinder(frame, variant, draw_patch)


def draw_patch(joints: np.ndarray) -> np.ndarray:
    """The patch of (21, 3) `joints` in any unit, place and direction, of either hand."""
    pixels = _facing(joints) * (1, -1, 1) * _PIXELS_PER_PALM + _WRIST_PIXEL
    return cv2.GaussianBlur(_draw(pixels[_BONES], _RADII, _BRIGHTNESS, PATCH_SIZE), (5, 5), _BLUR)


def _facing(joints: np.ndarray) -> np.ndarray:
    """In palms from the wrist: x towards the thumb, y towards the knuckles, z through the palm."""
    joints = joints - joints[0]
    knuckles = joints[KNUCKLES]
    up = _unit(knuckles.mean(axis=0))
    across = np.array([3, 1, -1, -3]) @ knuckles
    across = _unit(across - up * (across @ up))
    through = across[[1, 2, 0]] * up[[2, 0, 1]] - across[[2, 0, 1]] * up[[1, 2, 0]]  # np.cross, quicker
    turned = joints @ np.array([across, up, through]).T
    turned /= max(np.linalg.norm(knuckles, axis=1).mean(), 1e-9)
    # A hand seen edge-on is reported too narrow, and its fingers would merge.
    span = max(turned[KNUCKLES[0], 0] - turned[KNUCKLES[-1], 0], 1e-9)
    turned[:, 0] *= min(max(_KNUCKLE_SPAN / span, 0.7), 2.5) ** 0.7
    return turned


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / max(math.sqrt(vector @ vector), 1e-9)


@compiled()
def _draw(bones: np.ndarray, radii: np.ndarray, brightness: np.ndarray, size: int) -> np.ndarray:
    patch = np.zeros((size, size), np.float32)
    for bone in range(len(bones)):
        (x0, y0, z0), (x1, y1, z1) = bones[bone, 0], bones[bone, 1]
        dx, dy, radius = x1 - x0, y1 - y0, radii[bone]
        for y in range(max(0, int(min(y0, y1) - radius)), min(size, int(max(y0, y1) + radius) + 1)):
            for x in range(max(0, int(min(x0, x1) - radius)), min(size, int(max(x0, x1) + radius) + 1)):
                along = min(max(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy + 1e-9), 0.0), 1.0)
                inside = 1 - ((x - x0 - along * dx) ** 2 + (y - y0 - along * dy) ** 2) / radius**2
                if inside > 0:
                    # Fingers bend to one side of the palm only, so which side that is need not be known.
                    height = abs(z0 + along * (z1 - z0))
                    crest = min(brightness[bone] + _BRIGHTNESS_PER_PIXEL * height, 1.0)
                    patch[y, x] = max(patch[y, x], crest * math.sqrt(math.sqrt(inside)))
    return patch
