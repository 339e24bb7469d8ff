"""Pictures of this finder's stages."""

import math

import cv2
import numpy as np

from gesture.hands.colour_map import coloured_depth
from gesture.hands.depth_v1.cutout import Cutout, offsets_at
from gesture.hands.depth_v1.palm import Palm
from gesture.hands.depth_v1.surface import Surface

_MARK = (255, 255, 255)
_OUTLINE = (120, 220, 60)


def stages(surface: Surface, palm: Palm, cutout: Cutout) -> dict[str, np.ndarray]:
    picture = coloured_depth(surface.depth, surface.survey, palm.millimetre < 0)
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
