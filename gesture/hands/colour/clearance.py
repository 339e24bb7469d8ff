"""Tells fingers that are held out from fingers that lie on a face or on the other hand."""

import cv2
import numpy as np

from gesture.hands.colour.landmarks import KNUCKLES

_TIPS = np.array([8, 12, 16, 20])
_CHAINS = [[0, *range(base, base + 4)] for base in (1, *KNUCKLES)] + [KNUCKLES]
# These are in palms: the mean distance from the wrist to a knuckle.
_RAISED = 1.35  # from the wrist to a fingertip
_SPREAD = 0.55  # between neighbouring fingertips; fingers that rest on something lie closer
# These are pixels of the crop.
_SIDE, _PALM, _FINGER_WIDTH, _RING_WIDTH = 96, 24, 10, 24
# Skin keeps its hue in light and shade, so brightness counts for less. The unit is the log of a ratio.
_TO_TONE = np.array([[0, -1, 1], [1, -1, 0], [0.1, 0.1, 0.1]], np.float32)
_SAME_TONE = 0.16
_MOST_SKIN = 0.03  # share of the ring around the fingers


def fingers_stand_clear(bgr: np.ndarray, joints: np.ndarray) -> bool:
    """Whether fingers are raised, and are spread wide or have nothing of their own colour beside them."""
    reach = np.linalg.norm(joints - joints[0], axis=1)
    palm = max(float(reach[KNUCKLES].mean()), 1e-9)
    tips = _TIPS[reach[_TIPS] > _RAISED * palm]
    if len(tips) > 1 and np.linalg.norm(np.diff(joints[tips, :2], axis=0), axis=1).mean() > _SPREAD * palm:
        return True
    return len(tips) > 0 and _skin_around(bgr, joints[:, :2], tips, _PALM / palm) <= _MOST_SKIN


def _skin_around(bgr: np.ndarray, joints: np.ndarray, tips: np.ndarray, scale: float) -> float:
    shift = _SIDE / 2 - scale * joints[9]
    crop = cv2.warpAffine(bgr, np.column_stack([scale * np.eye(2), shift]), (_SIDE, _SIDE))
    tones = np.log(cv2.GaussianBlur(crop, (3, 3), 0) + np.float32(8)) @ _TO_TONE.T
    pixels = np.rint(joints * scale + shift).astype(np.int32)

    def along(lines: list[np.ndarray], width: int) -> np.ndarray:
        return cv2.polylines(np.zeros((_SIDE, _SIDE), np.uint8), lines, False, 1, width) > 0

    own = np.median(tones[along([pixels[tip - 3 : tip + 1] for tip in tips], 1)], axis=0)
    near = along([pixels[tip - 2 : tip + 1] for tip in tips], _RING_WIDTH)
    ring = tones[near & ~along([pixels[chain] for chain in _CHAINS], _FINGER_WIDTH)]
    return np.count_nonzero(np.linalg.norm(ring - own, axis=1) < _SAME_TONE) / max(len(ring), 1)
