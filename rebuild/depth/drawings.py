"""What the cutter should draw of a rendered hand."""

import numpy as np

from gesture.render.capsules import Camera, draw_capsules
from gesture.render.hand_model import FINGER_BONES
from gesture.render.placement import PlacedHand
from gesture.render.poses import FREE_THUMBS, Pose
from gesture.render.surroundings import FAR

DRAWN_RADIUS = 13  # of the palm, in pixels
DRAWN_SIDE = 100
_RELIEF = 45.0  # mm that take half of the relief's range
_STRAIGHT, _BENT = np.radians([40, 70])  # of a finger's two outer joints together


def true_drawing(hand: PlacedHand, camera: Camera) -> np.ndarray:
    """Bytes along the last axis: the silhouette, the relief, and a bit for each finger, hidden or not."""
    layers = np.full((1 + len(FINGER_BONES), camera.height, camera.width), FAR, np.float32)
    for layer, bones in zip(layers, (slice(None), *FINGER_BONES), strict=True):
        draw_capsules(layer, hand.capsules[bones], camera)
    silhouette, offsets = layers[0] < FAR, layers[0] - hand.palm[2]
    relief = np.rint(255 * (0.5 - 0.5 * offsets / (_RELIEF + np.abs(offsets))) * silhouette)
    fingers = sum((layer < FAR).view(np.uint8) << bit for bit, layer in enumerate(layers[1:]))
    return np.dstack([255 * silhouette, relief, fingers]).astype(np.uint8)


def finger_states(pose: Pose) -> np.ndarray:
    """From 0 to 1: whether the thumb is out, how straight each finger is, and whether two are crossed."""
    straight = np.interp(pose.flexion[:, 1:].sum(axis=1), (_STRAIGHT, _BENT), (1, 0))
    return np.array([pose.thumb in FREE_THUMBS, *straight, pose.form == "crossed"], np.float32)
