"""Depth patch version 2: surface -> detector -> cutter -> refinement -> patch.

The networks only find the hand and draw it clean, in any shape. HOG and the SVM name it.
"""

from collections.abc import Sequence

import cv2
import numpy as np

from gesture.hands.depth.cutter import HOLE_COST, Cutout
from gesture.hands.depth.network import load_networks
from gesture.hands.depth.patch import draw_patch
from gesture.hands.depth.picture import stages
from gesture.hands.depth.refinement import refined
from gesture.hands.depth.search import PRESENT
from gesture.hands.depth.tracking import Track, follow
from gesture.hands.hand import Hand, Hands
from gesture.sources.frame import Frame

TOO_CLOSE = "the sensor gives no depth where the hand is; it is probably too close, so move it back"


def find(frame: Frame, *, limit: int = 1, previous: Sequence[Hand] = (), explain: bool = False) -> Hands:
    track = getattr(previous, "track", None)
    before, networks = track if isinstance(track, Track) else Track(), load_networks()
    cutouts, track = follow(frame, before, networks, limit)
    hands = [
        _hand(cutout if before.palms else refined(cutout, networks.cutter), explain)
        for cutout in cutouts
        if not cutout.is_hole
    ]
    if cutouts and not hands and cutouts[0].score > PRESENT - HOLE_COST:
        return Hands(message=TOO_CLOSE, track=track)
    if cutouts and cutouts[0].score <= PRESENT:
        return Hands(track=track, doubtful=hands)
    return Hands(hands, track=track)


def _hand(cutout: Cutout, explain: bool) -> Hand:
    silhouette, palm = cutout.drawing[0], cutout.palm
    mask = (silhouette >= silhouette.max() / 2).view(np.uint8)
    contour = max(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
    outline = cv2.transform(contour.astype(float), cutout.crop.crop_to_frame())[:, 0]
    outline = np.clip(outline, 0, np.array(cutout.surface.pixels.shape[::-1]) - 1)
    left, top, width, height = cv2.boundingRect(np.rint(outline).astype(np.int32))
    return Hand(
        draw_patch(cutout),
        (left, top, width, height),
        outline,
        palm.angle,
        (palm.x, palm.y),
        stages(cutout, outline) if explain else {},
    )
