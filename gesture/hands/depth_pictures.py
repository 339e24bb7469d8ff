"""Depth as colours, and the picture of a found hand, for the stages of both depth finders."""

import math

import cv2
import numpy as np

from gesture.hands.finder import Circle

_MARK = (255, 255, 255)
_OUTLINE = (120, 220, 60)


def coloured_depth(depth: np.ndarray, valid_depths: np.ndarray, high_is_near: bool) -> np.ndarray:
    """BGR, by rank among a sample of `valid_depths`, so that any unit shows well. Near is bright, 0 black."""
    if valid_depths.size == 0:
        return np.zeros((*depth.shape, 3), np.uint8)
    shares = np.linspace(0, 1, 24)
    # Squaring spends more of the colours on what is near.
    ranks = 1 - shares[::-1] ** 2 if high_is_near else shares**2
    shades = np.interp(depth, np.quantile(valid_depths, ranks), shares if high_is_near else 1 - shares)
    picture = cv2.applyColorMap((35 + 205 * shades).astype(np.uint8), cv2.COLORMAP_MAGMA)
    picture[depth == 0] = 0
    return picture


def hand_region(picture: np.ndarray, inside: np.ndarray, outline: np.ndarray, palm: Circle) -> np.ndarray:
    """The picture, dimmed but for `inside`, with the hand's outline, its palm and where it points."""
    region, thickness = np.where(inside[..., None], picture, picture // 4), max(1, round(palm.radius / 16))
    centre, length = (round(palm.x), round(palm.y)), 2 * palm.radius
    tip = round(palm.x + length * math.sin(palm.angle)), round(palm.y - length * math.cos(palm.angle))
    cv2.polylines(region, [np.rint(outline).astype(np.int32)], True, _OUTLINE, thickness, cv2.LINE_AA)
    cv2.circle(region, centre, round(palm.radius), _MARK, thickness, cv2.LINE_AA)
    cv2.arrowedLine(region, centre, tip, _MARK, thickness, cv2.LINE_AA, tipLength=0.2)
    return region
