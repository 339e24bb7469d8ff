"""From landmarks to a `Hand`: its outline, and the pictures of its stages."""

import cv2
import numpy as np

from gesture.hands.colour.landmarks import FINGER_BONES, PALM_BONES, Landmarks
from gesture.hands.colour.network import Picture
from gesture.hands.hand import Hand

_MASK_SIZE = 160
_FINGER_WIDTH = 0.24  # in palms
_PALM_JOINTS = [0, 1, 2, 5, 9, 13, 17]
_BONES = np.array(PALM_BONES + FINGER_BONES)
_INK = (120, 220, 60)


def to_hand(landmarks: Landmarks, patch: np.ndarray, frame_shape: tuple[int, ...]) -> Hand:
    outline = np.minimum(np.maximum(_outline(landmarks), 0), (frame_shape[1] - 1, frame_shape[0] - 1))
    x, y, width, height = cv2.boundingRect(outline.astype(np.int32))
    return Hand(
        patch=patch,
        box=(x, y, width, height),
        outline=outline,
        angle=landmarks.angle,
        centre=landmarks.centre,
        flipped=landmarks.thumb_on_left,
        joints=landmarks.joints,
        side=landmarks.side,
        facing=landmarks.facing,
    )


def _outline(landmarks: Landmarks) -> np.ndarray:
    points, finger = landmarks.joints[:, :2], _FINGER_WIDTH * landmarks.size
    corner = points.min(axis=0) - finger
    scale = _MASK_SIZE / max((points.max(axis=0) + finger - corner).max(), 1.0)
    pixels = np.rint((points - corner) * scale).astype(np.int32)
    mask = np.zeros((_MASK_SIZE, _MASK_SIZE), np.uint8)
    cv2.fillConvexPoly(mask, cv2.convexHull(pixels[_PALM_JOINTS]), 1)
    cv2.polylines(mask, list(pixels[_BONES]), False, 1, max(1, round(finger * scale)))
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.approxPolyDP(max(contours, key=len), 0.8, True)[:, 0] / scale + corner


def stages(picture: Picture, landmarks: Landmarks) -> dict[str, np.ndarray]:
    size = 256
    square = landmarks.square()
    region = picture.cut(square, size, cv2.BORDER_CONSTANT)
    points = (landmarks.joints[:, :2] - square.centre) @ square.axes.T / square.side + 0.5
    pixels = np.rint(points * size).astype(np.int32)
    skeleton = region // 2
    cv2.polylines(skeleton, list(pixels[_BONES]), False, _INK, 2, cv2.LINE_AA)
    for x, y in pixels.tolist():
        cv2.circle(skeleton, (x, y), 3, (255, 255, 255), cv2.FILLED, cv2.LINE_AA)
    return {"Hand region": region, "Landmarks": skeleton}
