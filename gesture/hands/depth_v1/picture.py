"""Pictures of this finder's stages."""

import cv2
import numpy as np

from gesture.hands.depth_pictures import coloured_depth, hand_region
from gesture.hands.depth_v1.cutout import Cutout, offsets_at
from gesture.hands.depth_v1.palm import Palm
from gesture.hands.depth_v1.surface import Surface
from gesture.hands.finder import Circle


def stages(surface: Surface, palm: Palm, cutout: Cutout) -> dict[str, np.ndarray]:
    picture = coloured_depth(surface.depth, surface.survey, palm.millimetre < 0)
    offsets = offsets_at(surface, palm, np.eye(2, 3), surface.depth.shape)
    foreground = cv2.medianBlur(cv2.inRange(offsets, *cutout.band), 3)
    outline = np.rint(cutout.outline).astype(np.int32)
    inside = cv2.fillPoly(np.zeros_like(foreground), [outline], 255)
    # Whatever is as near as the hand but not joined to it is background too.
    _, parts = cv2.connectedComponents(cv2.bitwise_or(foreground, inside))
    foreground[parts != parts[inside > 0].max(initial=0)] = 0
    region = hand_region(picture, inside, outline, Circle(palm.x, palm.y, palm.radius, palm.angle))
    return {"Foreground": cv2.bitwise_and(picture, picture, mask=foreground), "Hand region": region}
