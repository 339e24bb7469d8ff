"""Depth patch version 1: surface -> proposals -> rings -> palm -> cutout -> patch.

Frozen, with its weights: the models that learnt from it must keep their answers.
"""

from collections.abc import Sequence

import numpy as np

from gesture.hands.depth_v1.cutout import cut_out
from gesture.hands.depth_v1.network import shipped_networks
from gesture.hands.depth_v1.palm import find_palm
from gesture.hands.depth_v1.patch import draw_patch
from gesture.hands.depth_v1.picture import stages
from gesture.hands.depth_v1.surface import read_surface
from gesture.hands.hand import Hand, Hands
from gesture.sources.frame import Frame, Near


def find(frame: Frame, *, limit: int = 1, previous: Sequence[Hand] = (), explain: bool = False) -> Hands:
    """One hand at most, searched for anew in every frame."""
    hand = find_depth_hand(frame.pixels, frame.near, explain=explain)
    return Hands([hand] if hand else [])


def find_depth_hand(pixels: np.ndarray, near: Near | None = None, *, explain: bool = False) -> Hand | None:
    """The likeliest hand in a 2-D array of depths in any unit."""
    surface = read_surface(pixels)
    palm = find_palm(surface, near, shipped_networks())
    cutout = cut_out(surface, palm) if palm else None
    if palm is None or cutout is None:
        return None
    outline = np.clip(cutout.outline, 0, np.array(pixels.shape[::-1]) - 1)
    (left, top), (right, bottom) = np.rint([outline.min(axis=0), outline.max(axis=0)]).astype(int).tolist()
    return Hand(
        draw_patch(cutout, palm.radius),
        (left, top, right - left + 1, bottom - top + 1),
        outline,
        palm.angle,
        (float(palm.x), float(palm.y)),
        stages(surface, palm, cutout) if explain else {},
    )
