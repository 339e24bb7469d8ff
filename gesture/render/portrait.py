"""A shaded picture of a hand shape, to show users what the shipped model knows."""

import cv2
import numpy as np

from gesture.render.capsules import Camera, draw_capsules, moved
from gesture.render.hand_model import hand_capsules
from gesture.render.poses import named_pose
from gesture.render.skeleton import landmarks, rotation

_SKIN = np.array([190, 205, 232])
_SUPERSAMPLE = 3
_RING_YAW = 0.65  # radians, so that one sees through the ring


def hand_picture(form: str, size: int = 160) -> np.ndarray:
    """A BGR picture of `FORMS[form]` with its palm to the viewer, on black."""
    rng = np.random.default_rng(4)
    camera = Camera(size * _SUPERSAMPLE, size * _SUPERSAMPLE, 4.2 * size * _SUPERSAMPLE)
    pose = named_pose(form, rng)
    capsules = hand_capsules(landmarks(pose, rng), rng)
    turn = np.diag([1.0, -1, -1]) @ rotation(1, _RING_YAW * (pose.thumb == "ring"))
    depth = np.full((camera.height, camera.width), 1100, np.float32)
    draw_capsules(depth, moved(capsules, turn, np.array([-12, 90, 1000])), camera)
    covered = depth < 1100
    smooth = cv2.bilateralFilter(depth, 0, 6, 2 * _SUPERSAMPLE)
    slope_y, slope_x = np.gradient(smooth * camera.focal / 1000)
    light = (1 - 0.4 * slope_x - 0.5 * slope_y) / np.sqrt(1.41 * (1 + slope_x**2 + slope_y**2))
    shade = covered * (0.4 + 0.6 * np.clip(light, 0, 1))
    picture = (shade[..., None] * _SKIN).astype(np.uint8)
    return cv2.resize(picture, (size, size), interpolation=cv2.INTER_AREA)
