"""Pictures of depth frames and of the depth route's stages."""

import math

import cv2
import numpy as np

from gesture.hands.depth_v1.cutout import Cutout, offsets_at
from gesture.hands.depth_v1.palm import Palm
from gesture.hands.depth_v1.surface import Surface, read_surface
from gesture.sources.frame import Near

_MARK = (255, 255, 255)
_OUTLINE = (120, 220, 60)


def depth_picture(pixels: np.ndarray, near: Near | None = None) -> np.ndarray:
    """BGR, coloured by rank so that any unit and range shows well: low values are bright, unless near is."""
    return _coloured(read_surface(pixels), near == "bright")


def stages(surface: Surface, palm: Palm, cutout: Cutout) -> dict[str, np.ndarray]:
    picture = _coloured(surface, palm.millimetre < 0)
    offsets = offsets_at(surface, palm, np.eye(2, 3), surface.depth.shape)
    foreground = cv2.medianBlur(cv2.inRange(offsets, *cutout.band), 3)
    outline = np.rint(cutout.outline).astype(np.int32)
    inside = cv2.fillPoly(np.zeros_like(foreground), [outline], 255)
    # Whatever is as near as the hand but not joined to it is background too.
    _, parts = cv2.connectedComponents(cv2.bitwise_or(foreground, inside))
    foreground[parts != parts[inside > 0].max(initial=0)] = 0

    region = np.where(inside[..., None], picture, picture // 4)
    thickness = max(1, round(palm.radius / 16))
    centre = round(palm.x), round(palm.y)
    tip = (
        round(palm.x + 2 * palm.radius * math.sin(palm.angle)),
        round(palm.y - 2 * palm.radius * math.cos(palm.angle)),
    )
    cv2.polylines(region, [outline], True, _OUTLINE, thickness, cv2.LINE_AA)
    cv2.circle(region, centre, round(palm.radius), _MARK, thickness, cv2.LINE_AA)
    cv2.arrowedLine(region, centre, tip, _MARK, thickness, cv2.LINE_AA, tipLength=0.2)
    return {"Foreground": cv2.bitwise_and(picture, picture, mask=foreground), "Hand region": region}


def _coloured(surface: Surface, high_is_near: bool) -> np.ndarray:
    if surface.survey.size == 0:
        return np.zeros((*surface.depth.shape, 3), np.uint8)
    shares = np.linspace(0, 1, 24)
    # Squaring spends more of the colours on what is near.
    ranks = 1 - shares[::-1] ** 2 if high_is_near else shares**2
    shades = np.interp(
        surface.depth, np.quantile(surface.survey, ranks), shares if high_is_near else 1 - shares
    )
    picture = cv2.applyColorMap((35 + 205 * shades).astype(np.uint8), cv2.COLORMAP_MAGMA)
    picture[surface.depth == 0] = 0
    return picture
