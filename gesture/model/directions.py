"""The directions in which a gesture holds. A patch is turned upright, so the SVM doesn't see them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gesture.hands.hand import Hand
from gesture.model.pointing import pointing
from gesture.model.prediction import OTHER

# These are part of the model format.
_REACH = 50  # degrees from the nearest direction, where a gesture keeps half its probability
_FADE = 16  # At 40° it keeps 97%, and at 60° 5%.
_FACING_SLACK = math.radians(30)


@dataclass(frozen=True)
class Directions:
    """How one gesture is held."""

    degrees: tuple[int, ...]  # where it points, clockwise from up
    facing: tuple[float, float] = (-1.0, 1.0)  # the least and the most `Hand.facing`
    binding: bool = True  # It is not this gesture in any other direction.
    shows: bool = True  # A hand that is held so is meant, and need not be upright with its palm forward.
    shape_of: str | None = None  # another gesture, from which it may differ in direction alone

    def nearness(self, degrees: np.ndarray | float) -> np.ndarray:
        """From 0 to 1, for each of `degrees`."""
        return 1 / (1 + (turns_between(degrees, self.degrees).min(axis=-1) / _REACH) ** _FADE)

    def include(self, hand: Hand) -> bool:
        """Whether the hand points, and its palm is turned, in one of these ways."""
        if hand.facing is not None:
            most, least, turn = np.arccos(np.clip([*self.facing, hand.facing], -1, 1))
            if not least - _FACING_SLACK <= turn <= most + _FACING_SLACK:
                return False
        return bool(self.nearness(pointing(hand)) >= 0.5)


def turns_between(degrees: np.ndarray | float, others: np.ndarray | Sequence[int]) -> np.ndarray:
    """From 0 to 180, with a last axis for `others`."""
    return np.abs((np.subtract.outer(degrees, others) + 180) % 360 - 180)


def directed(
    probabilities: np.ndarray, labels: list[str], directions: Mapping[str, Directions], hands: Sequence[Hand]
) -> np.ndarray:
    """`probabilities`, shaped (hands, labels), once each gesture is held to its directions.

    What a gesture loses goes to those of its shape that the direction allows, and else to `other`.
    """
    binding = {label: own for label, own in directions.items() if own.binding}
    if not binding:
        return probabilities
    degrees = np.array([pointing(hand) for hand in hands])
    nearness, shapes = np.ones_like(probabilities), np.arange(len(labels))
    for label, own in binding.items():
        nearness[:, labels.index(label)] = own.nearness(degrees)
        shapes[labels.index(label)] = labels.index(own.shape_of or label)
    # Shaped (hands, giver, taker).
    shares = nearness[:, None] * ((shapes[:, None] == shapes) & ~np.eye(len(labels), dtype=bool))
    shares /= np.maximum(shares.sum(axis=2, keepdims=True), 1)
    shares[..., labels.index(OTHER)] = np.maximum(1 - shares.sum(axis=2), 0)
    return probabilities * nearness + np.einsum("hg,hgt->ht", probabilities * (1 - nearness), shares)
