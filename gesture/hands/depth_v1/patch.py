"""Draws a cut-out hand as the patch that HOG describes."""

import cv2
import numpy as np

from gesture.hands.depth_v1.cutout import PIXELS_PER_RADIUS, Cutout
from gesture.hands.hand import PATCH_SIZE

# Standard deviations of a silhouette, across and along the hand.
_USUAL_SPREAD = np.array([0.72, 0.97]) * PIXELS_PER_RADIUS
_PATCH_SPREAD = np.array([9.8, 12.8])
_CENTROID = np.array([PATCH_SIZE / 2 - 0.5, 0.6 * PATCH_SIZE])
# How far a silhouette is stretched towards the usual spread. All the way, a fist would lose its size.
_EVENING = 0.6
_RELIEF = 45.0  # mm that take half of the patch's range of brightness


def draw_patch(cutout: Cutout, radius: float) -> np.ndarray:
    """The patch of a hand whose palm is `radius` pixels in the frame."""
    to_patch = _evening(cutout.mask)

    def warped(window: np.ndarray, sigma: float) -> np.ndarray:
        return cv2.warpAffine(cv2.GaussianBlur(window, (0, 0), sigma), to_patch, (PATCH_SIZE, PATCH_SIZE))

    # Normalised blurring carries the relief over holes and keeps the background out of it.
    relief = warped(cutout.offsets, 1.4) / (warped(cutout.seen.astype(np.float32), 1.4) + np.float32(1e-3))
    brightness = 0.65 - 0.35 * relief / (_RELIEF + np.abs(relief))
    # Few pixels across a hand leave stairs in its outline, which HOG would take for shape.
    cover = warped(cutout.mask.astype(np.float32), max(1.1, 0.45 * PIXELS_PER_RADIUS / radius))
    return np.clip(1.6 * cover - 0.3, 0, 1) * brightness


def _evening(mask: np.ndarray) -> np.ndarray:
    """The affine map that centres a silhouette, takes out its slant, and evens its height and width.

    A tilted hand is foreshortened and sheared; this undoes much of that, and of the finder's own error.
    """
    moments = cv2.moments(mask, binaryImage=True)
    x, y, xx, xy, yy = (moments[name] / moments["m00"] for name in ("m10", "m01", "mu20", "mu11", "mu02"))
    slant = xy / (yy + 9)
    spread = np.sqrt([xx - slant * xy + 9, yy + 9])
    across, along = _PATCH_SPREAD / _USUAL_SPREAD * (_USUAL_SPREAD / spread) ** _EVENING
    linear = np.array([[across, -slant * across], [0, along]])
    return np.column_stack([linear, _CENTROID - linear @ (x, y)])
