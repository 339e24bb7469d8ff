"""Proposes palms, from the detector's heat maps of a view at several sizes."""

import math
from collections.abc import Iterable, Sequence

import cv2
import numpy as np

from gesture.hands.depth.channels import detector_channels
from gesture.hands.depth.network import Network
from gesture.hands.depth.palm import Palm
from gesture.hands.depth.surface import Surface
from gesture.hands.finder import Circle, Proposal, View

STRIDE = 8
RADII = (2.6, 13.5)  # of the palms that it learnt, in the pixels that it is shown
_FINEST = 1.25  # pixels of the frame in one of those; a smaller palm could not be read
_CLOSE_RADIUS, _CLOSE_SIDE = 20, 120  # pixels, in a closer look
_CROP_RADII = 3.4  # along the mean side of a tight crop
_LEAST_HEAT = 0.06
_MOST_PEAKS = 6
_NEIGHBOURS = np.ones((3, 3), np.uint8)

# The centre of what the detector is shown, the frame's pixels in one of its own, and its width and height.
_Window = tuple[float, float, float, int, int]


def cell_palm(row: int, column: int) -> Palm:
    """The palm that the outputs at one cell of the heat map correct."""
    return Palm((column + 0.5) * STRIDE - 0.5, (row + 0.5) * STRIDE - 0.5, STRIDE, 0)


def propose(surface: Surface, detector: Network, areas: Sequence[int], view: View) -> list[Proposal]:
    """The palms in the part of the frame that `view` shows, resampled to each of `areas`, in pixels."""
    (left, right), (top, bottom) = (
        (max(middle - view.side / 2, 0), min(middle + view.side / 2, length))
        for middle, length in zip((view.x, view.y), surface.pixels.shape[::-1], strict=True)
    )
    width, height = right - left, bottom - top
    # A hand's size goes by the frame's height, so a frame wider than 4:3 needs more pixels.
    widening = min(max(0.75 * width / height, 1.0), 2.0)
    windows = []
    for area in (round(area * widening) for area in areas):
        # A strip of a frame is padded to one cell, so its length alone must fit the area.
        pixel = max(math.sqrt(height * width / area), max(height, width) * STRIDE / area, _FINEST)
        columns, rows = (STRIDE * max(1, math.ceil(side / pixel / STRIDE - 0.25)) for side in (width, height))
        windows.append(((left + right - 1) / 2, (top + bottom - 1) / 2, pixel, columns, rows))
    return _proposals(surface, detector, windows)


def propose_within(surface: Surface, detector: Network, palm: Circle) -> list[Proposal]:
    """Smaller palms around `palm`. Seen coarsely, a body passes for a hand, and hides the one before it."""
    pixel = palm.radius / _CLOSE_RADIUS
    window = (palm.x - pixel / 2, palm.y - pixel / 2, pixel, _CLOSE_SIDE, _CLOSE_SIDE)
    return _proposals(surface, detector, [window])[:3] if pixel >= _FINEST else []


def propose_whole(surface: Surface) -> list[Proposal]:
    """A hand that fills the frame, as in a tight crop. With no arm around it, the heat map may miss it."""
    height, width = surface.pixels.shape
    radius = math.sqrt(height * width) / _CROP_RADII
    if radius < RADII[0] * _FINEST or max(height, width) > 3 * min(height, width):
        return []
    return [Proposal(Palm(width / 2, height / 2, radius, 0), surface.near)]


def _proposals(surface: Surface, detector: Network, windows: Iterable[_Window]) -> list[Proposal]:
    """The peaks of each window's heat map, ordered by their heat and by how plainly they are shown."""
    promises = {}
    for x, y, pixel, columns, rows in windows:
        left, top = x - pixel * (columns - 1) / 2, y - pixel * (rows - 1) / 2
        to_frame = np.array([[pixel, 0, left], [0, pixel, top]])
        maps = detector(detector_channels(surface, to_frame, (columns, rows))[None])[0][0]
        heat = 0.5 + 0.5 * np.tanh(maps[0] / 2)
        ys, xs = np.nonzero((heat >= cv2.dilate(heat, _NEIGHBOURS)) & (heat > _LEAST_HEAT))
        peaks = sorted(zip(heat[ys, xs].tolist(), ys.tolist(), xs.tolist(), strict=True), reverse=True)
        for score, row, column in peaks[:_MOST_PEAKS]:
            seen = cell_palm(row, column).corrected(maps[1:6, row, column])
            palm = Palm(left + pixel * seen.x, top + pixel * seen.y, pixel * seen.radius, seen.angle)
            promises[Proposal(palm, surface.near, score)] = score * palm.prominence(
                float(maps[6, row, column])
            )
    return sorted(promises, key=promises.__getitem__, reverse=True)
