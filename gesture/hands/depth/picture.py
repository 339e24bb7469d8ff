"""Pictures of a frame and of this finder's stages."""

import cv2
import numpy as np

from gesture.hands.depth.cutter import Cutout
from gesture.hands.depth.surface import Surface
from gesture.hands.depth_pictures import coloured_depth, hand_region


def surface_picture(surface: Surface) -> np.ndarray:
    depth = np.where(surface.is_valid(surface.pixels), surface.pixels, 0)
    return coloured_depth(depth, surface.quantiles, surface.near == "bright")


def stages(cutout: Cutout, outline: np.ndarray) -> dict[str, np.ndarray]:
    picture = surface_picture(cutout.surface)
    inside = cv2.warpAffine(cutout.drawing[0], cutout.crop.crop_to_frame(), picture.shape[1::-1]) > 0.5
    region = hand_region(picture, inside, outline, cutout.palm)
    return {"Foreground": picture * inside[..., None], "Hand region": region}
