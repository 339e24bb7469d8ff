"""Cuts a hand out: the cutter says whether a crop holds one, places it better, and draws it clean."""

import math
from dataclasses import dataclass

import numpy as np

from gesture.hands.depth.channels import cutter_channels
from gesture.hands.depth.network import Network
from gesture.hands.depth.palm import CROP_PALM, CROP_RADIUS, Palm
from gesture.hands.depth.surface import Surface

NO_HAND, HAND, INVERTED_HAND = range(3)  # the last is a hand read with the wrong polarity
# The cutter draws well from a crop that misses by less: palm radii, the log of the size, and radians.
_WELL_PLACED = (0.35, 0.2, 0.45)
_MOST_PASSES = 3
_HOPELESS = 0.05  # a crop less likely than this to hold a hand is not placed again


@dataclass(frozen=True, eq=False)
class Cutout:
    surface: Surface
    crop: Palm  # where the cutter looked
    palm: Palm  # where it saw the palm
    verdict: np.ndarray  # the probability of `NO_HAND`, `HAND` and `INVERTED_HAND`
    drawing: np.ndarray  # from 0 to 1 in the crop: silhouette, relief, the fingers' ridges and the thumb's
    channels: np.ndarray  # what the cutter was shown

    @property
    def presence(self) -> float:
        return float(self.verdict[HAND])

    @property
    def is_well_placed(self) -> bool:
        right, down, growth, cos, sin = self.crop.correction(self.palm).tolist()
        misses = math.hypot(right, down), abs(growth), abs(math.atan2(sin, cos))
        return all(miss < most for miss, most in zip(misses, _WELL_PLACED, strict=True))

    @property
    def prominence(self) -> float:
        offsets = np.argwhere(self.drawing[0] > 0.5)[:, ::-1] - CROP_PALM
        return self.palm.prominence(np.hypot(*offsets.T).max(initial=0) / (3 * CROP_RADIUS))

    @property
    def missing_share(self) -> float:
        """Of the silhouette, where the sensor gave no depth."""
        silhouette = self.drawing[0].ravel()
        return float(silhouette @ self.channels[1].ravel() / (silhouette.sum() + 1))


def cut_out(surface: Surface, palm: Palm, cutter: Network) -> Cutout:
    """Moves the crop after the hand until it is well placed."""
    for _ in range(_MOST_PASSES):
        cutout = cut_once(surface, palm, cutter)
        if cutout.presence < _HOPELESS or cutout.is_well_placed:
            break
        palm = cutout.palm
    return cutout


def cut_once(surface: Surface, crop: Palm, cutter: Network) -> Cutout:
    channels = cutter_channels(surface, crop)
    (drawing,), (verdict,) = cutter(channels[None])
    odds = np.exp(verdict[:3] - verdict[:3].max())
    palm = crop.corrected(verdict[3:8])
    return Cutout(surface, crop, palm, odds / odds.sum(), 0.5 + 0.5 * np.tanh(drawing / 2), channels)
