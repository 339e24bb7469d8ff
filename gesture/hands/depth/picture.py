"""Pictures of a frame and of this finder's stages."""

import cv2
import numpy as np

from gesture.hands.colour_map import coloured_depth
from gesture.hands.depth.cutter import Cutout
from gesture.hands.depth.surface import Surface

_MARK = (255, 255, 255)
_OUTLINE = (120, 220, 60)


def surface_picture(surface: Surface) -> np.ndarray:
    depth = np.where(surface.is_valid(surface.pixels), surface.pixels, 0)
    return coloured_depth(depth, surface.quantiles, surface.near == "bright")


def stages(cutout: Cutout, outline: np.ndarray) -> dict[str, np.ndarray]:
    picture, palm = surface_picture(cutout.surface), cutout.palm
    silhouette = cv2.warpAffine(cutout.drawing[0], cutout.crop.crop_to_frame(), picture.shape[1::-1])
    inside = silhouette[..., None] > 0.5
    region = np.where(inside, picture, picture // 4)
    thickness = max(1, round(palm.radius / 16))
    centre = round(palm.x), round(palm.y)
    tip = np.rint(centre - 2 * palm.axes[:, 1]).astype(int).tolist()
    cv2.polylines(region, [np.rint(outline).astype(np.int32)], True, _OUTLINE, thickness, cv2.LINE_AA)
    cv2.circle(region, centre, round(palm.radius), _MARK, thickness, cv2.LINE_AA)
    cv2.arrowedLine(region, centre, tip, _MARK, thickness, cv2.LINE_AA, tipLength=0.2)
    return {"Foreground": picture * inside, "Hand region": region}
