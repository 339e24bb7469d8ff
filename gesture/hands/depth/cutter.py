"""Cuts a hand out: the cutter says whether a crop holds one, places it better, and draws it clean."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gesture.hands.depth.channels import cutter_channels
from gesture.hands.depth.network import Network
from gesture.hands.depth.palm import FROM_CROP_PALM, MIRRORED_CORRECTION, Palm
from gesture.hands.depth.surface import Surface

NO_HAND, HAND, INVERTED_HAND = range(3)  # the last is a hand read with the wrong polarity
# The cutter draws well from a crop that misses by less: palm radii, the log of the size, and radians.
_WELL_PLACED = (0.25, 0.07, 0.25)
_MOST_PASSES = 4
_HOPELESS = -7  # log odds; a crop less likely than this to hold a hand is not placed again
# The cutter draws a hand crisply, and a blur where it guesses.
_USUAL_BLUR = 0.08
_BLUR_COST = 30  # in log odds
# A frame has few places for a large palm, so a large one is seldom there by chance.
_USUAL_SIZE = 0.1  # a radius, over the frame's mean side
_MOST_MISSING = 0.6  # share of a hand
HOLE_COST = 4  # in log odds; shadows often have the shape of a hand


@dataclass(frozen=True, eq=False)
class Cutout:
    surface: Surface
    crop: Palm  # where the cutter looked
    palm: Palm  # where it saw the palm
    verdict: np.ndarray  # the probability of `NO_HAND`, `HAND` and `INVERTED_HAND`
    extras: np.ndarray  # what else the patch version's cutter says of the crop
    drawing: np.ndarray  # from 0 to 1 in the crop: silhouette, relief, and the patch version's own maps
    channels: np.ndarray  # what the cutter was shown
    prior: float  # the log odds of a hand here, before the cutter looked

    @property
    def presence(self) -> float:
        return float(self.verdict[HAND])

    @cached_property
    def score(self) -> float:
        """The log odds that this is a hand."""
        silhouette = self.drawing[0].ravel()
        blur = 1 - float(silhouette @ silhouette / (silhouette.sum() + 1))
        odds = math.log((self.presence + 1e-6) / (1 - self.presence + 1e-6))
        size = math.log(self.palm.radius**2 / (self.surface.pixels.size * _USUAL_SIZE**2))
        doubt = _BLUR_COST * max(blur - _USUAL_BLUR, 0) + HOLE_COST * self.is_hole
        return self.prior + odds + min(max(size, -1.5), 2) - doubt

    def is_well_placed(self, slack: float) -> bool:
        right, down, growth, cos, sin = self.crop.correction(self.palm).tolist()
        misses = math.hypot(right, down), abs(growth), abs(math.atan2(sin, cos))
        return all(miss < slack * most for miss, most in zip(misses, _WELL_PLACED, strict=True))

    @property
    def prominence(self) -> float:
        return self.palm.prominence(float(FROM_CROP_PALM[self.drawing[0] > 0.5].max(initial=0)) / 3)

    @cached_property
    def is_hole(self) -> bool:
        """Whether the sensor gave no depth for most of the hand."""
        return self.lies_on(self.channels[1])

    def lies_on(self, mask: np.ndarray) -> bool:
        """Whether a mask of the crop holds most of the hand."""
        silhouette = self.drawing[0].ravel()
        return bool(silhouette @ mask.ravel() > _MOST_MISSING * silhouette.sum())


def cut_out(surface: Surface, palm: Palm, cutter: Network, prior: float = 0.0, slack: float = 1.0) -> Cutout:
    """Moves the crop after the hand until it is well placed, or misses by less than `slack` times as much."""
    for _ in range(_MOST_PASSES):
        cutout = cut_once(surface, palm, cutter, prior)
        if cutout.score < _HOPELESS or cutout.is_well_placed(slack):
            break
        palm = cutout.palm
    return cutout


def cut_once(
    surface: Surface, crop: Palm, cutter: Network, prior: float = 0.0, mirror: bool = False
) -> Cutout:
    channels, columns = cutter_channels(surface, crop), slice(None, None, -1 if mirror else 1)
    (drawing,), (verdict,) = cutter(np.ascontiguousarray(channels[None, ..., columns]))
    odds = np.exp(verdict[:3] - verdict[:3].max())
    palm = crop.corrected(verdict[3:8] * (MIRRORED_CORRECTION if mirror else 1))
    drawing = 0.5 + 0.5 * np.tanh(drawing[..., columns] / 2)
    return Cutout(surface, crop, palm, odds / odds.sum(), verdict[8:], drawing, channels, prior)
