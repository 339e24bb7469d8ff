"""Proposes palms, from the detector's heat maps of the frame at several sizes."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from gesture.hands.depth.channels import detector_channels
from gesture.hands.depth.network import Network
from gesture.hands.depth.palm import Palm
from gesture.hands.depth.surface import Surface

STRIDE = 8
RADII = (2.6, 13.5)  # of the palms that it learnt, in the pixels that it is shown
_FINEST = 1.25  # pixels of the frame in one of those; a smaller palm could not be read
_CLOSE_RADIUS, _CLOSE_SIDE = 20, 120  # pixels, in a closer look
_CROP_RADII = 3.4  # along the mean side of a tight crop
_LEAST_HEAT = 0.06
_MOST_PEAKS = 6
_NEIGHBOURS = np.ones((3, 3), np.uint8)


@dataclass(frozen=True)
class Proposal:
    palm: Palm
    heat: float  # from 0 to 1
    openness: float  # the farthest fingertip, in three palm radii

    @property
    def log_odds(self) -> float:
        return math.log((self.heat + 0.02) / (1.02 - self.heat))

    @property
    def promise(self) -> float:
        return self.heat * self.palm.prominence(self.openness)


def cell_palm(row: int, column: int) -> Palm:
    """What the outputs at one cell of the heat map correct."""
    return Palm((column + 0.5) * STRIDE - 0.5, (row + 0.5) * STRIDE - 0.5, STRIDE, 0)


def propose(surface: Surface, detector: Network, area: int) -> list[Proposal]:
    """With the frame resampled to about `area` pixels."""
    height, width = surface.pixels.shape
    # A strip of a frame is padded to one cell, so its length alone must fit the area.
    pixel = max(math.sqrt(height * width / area), max(height, width) * STRIDE / area, _FINEST)
    size = tuple(STRIDE * max(1, math.ceil(side / pixel / STRIDE - 0.25)) for side in (width, height))
    margins = (np.array([width, height]) - 1 - pixel * (np.array(size) - 1)) / 2
    return _proposals(surface, detector, np.column_stack([pixel * np.eye(2), margins]), (size[0], size[1]))


def propose_within(surface: Surface, detector: Network, palm: Palm) -> list[Proposal]:
    """Smaller palms around `palm`. Seen coarsely, a body passes for a hand, and hides the one before it."""
    pixel = palm.radius / _CLOSE_RADIUS
    if pixel < _FINEST:
        return []
    to_frame = np.column_stack([pixel * np.eye(2), np.array([palm.x, palm.y]) - pixel * _CLOSE_SIDE / 2])
    return _proposals(surface, detector, to_frame, (_CLOSE_SIDE, _CLOSE_SIDE))


def propose_whole(surface: Surface) -> list[Proposal]:
    """A hand that fills the frame, as in a tight crop. With no arm around it, the heat map may miss it."""
    height, width = surface.pixels.shape
    radius = math.sqrt(height * width) / _CROP_RADII
    if radius < RADII[0] * _FINEST or max(height, width) > 3 * min(height, width):
        return []
    return [Proposal(Palm(width / 2, height / 2, radius, 0), heat=0, openness=1)]


def _proposals(
    surface: Surface, detector: Network, to_frame: np.ndarray, size: tuple[int, int]
) -> list[Proposal]:
    maps = detector(detector_channels(surface, to_frame, size)[None])[0][0]
    heat = 0.5 + 0.5 * np.tanh(maps[0] / 2)
    peaks = np.argwhere((heat >= cv2.dilate(heat, _NEIGHBOURS)) & (heat > _LEAST_HEAT)).tolist()
    peaks = sorted(peaks, key=lambda peak: -heat[peak[0], peak[1]])[:_MOST_PEAKS]
    return [
        Proposal(
            cell_palm(row, column).corrected(maps[1:6, row, column]).mapped(to_frame),
            float(heat[row, column]),
            float(maps[6, row, column]),
        )
        for row, column in peaks
    ]
