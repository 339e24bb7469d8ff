"""From 21 joints to a patch: the hand turned to face the camera, thumb on the right, and drawn as relief."""

import math

import numpy as np
from numba import njit

from gesture.hands.hand import PATCH_SIZE

KNUCKLES = [5, 9, 13, 17]
PALM_BONES = [(0, 1), (0, 5), (0, 9), (0, 13), (0, 17), (1, 5), (5, 9), (9, 13), (13, 17)]
FINGER_BONES = [(joint, joint + 1) for base in (1, 5, 9, 13, 17) for joint in range(base, base + 3)]

# Lengths are in palms: the mean distance from the wrist to a knuckle.
_BONES = np.array(PALM_BONES + FINGER_BONES)
_RADII = np.array([0.13] * len(PALM_BONES) + [0.085] * len(FINGER_BONES))
_PIXELS_PER_PALM = 27.0
_WRIST_PIXEL = np.array([28.0, 60.0, 0.0])


def facing(joints: np.ndarray) -> np.ndarray:
    """`joints` in palms from the wrist: x towards the thumb, y towards the knuckles, z out of the palm."""
    joints = joints - joints[0]
    knuckles = joints[KNUCKLES]
    up = _unit(knuckles.mean(axis=0))
    across = np.array([3, 1, -1, -3]) @ knuckles
    across = _unit(across - up * (across @ up))
    turned = joints @ np.array([across, up, np.cross(across, up)]).T
    # Fingers and thumb bend to the palm's side, whichever hand this is.
    if turned[:, 2].sum() < 0:
        turned[:, 2] *= -1
    return turned / max(np.linalg.norm(knuckles, axis=1).mean(), 1e-9)


def draw_patch(joints: np.ndarray) -> np.ndarray:
    """The patch of (21, 3) `joints` in any unit, place and direction, of either hand."""
    pixels = facing(joints) * (1, -1, 1) * _PIXELS_PER_PALM + _WRIST_PIXEL
    return _draw(pixels[_BONES], _RADII * _PIXELS_PER_PALM, PATCH_SIZE)


def _unit(vector: np.ndarray) -> np.ndarray:
    return vector / max(math.sqrt(vector @ vector), 1e-9)


@njit(cache=True, nogil=True)
def _draw(bones: np.ndarray, radii: np.ndarray, size: int) -> np.ndarray:
    patch = np.zeros((size, size), np.float32)
    for bone in range(len(bones)):
        x0, y0, z0 = bones[bone, 0]
        dx, dy, dz = bones[bone, 1] - bones[bone, 0]
        radius = radii[bone]
        for y in range(max(0, int(min(y0, y0 + dy) - radius)), min(size, int(max(y0, y0 + dy) + radius) + 2)):
            for x in range(
                max(0, int(min(x0, x0 + dx) - radius)), min(size, int(max(x0, x0 + dx) + radius) + 2)
            ):
                along = min(max(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy + 1e-9), 0.0), 1.0)
                miss2 = (x - x0 - along * dx) ** 2 + (y - y0 - along * dy) ** 2
                cover = min(radius + 0.5 - math.sqrt(miss2), 1.0)
                if cover > 0:
                    height = z0 + along * dz + math.sqrt(max(radius * radius - miss2, 0.0))
                    brightness = min(max(0.35 + height / 36, 0.15), 1.0)
                    patch[y, x] += cover * max(brightness - patch[y, x], 0.0)
    return patch
