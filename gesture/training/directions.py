"""The directions in which each gesture was taught."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gesture.model.directions import Directions, turns_between
from gesture.model.pointing import pointing
from gesture.model.prediction import OTHER
from gesture.training.samples import Sample

_STEP = 5  # degrees
# A hand that was found wrongly points anywhere, so a direction needs a few samples near it.
_NEAR = 25  # degrees
_LEAST_SHARE, _ALWAYS_ENOUGH = 0.1, 5


def fit_directions(samples: Sequence[Sample], chosen: np.ndarray, mirror: bool) -> dict[str, Directions]:
    """For each gesture among the samples numbered in `chosen`."""
    directions = {}
    for label in sorted({samples[index].label for index in chosen} - {OTHER}):
        hands = [samples[index].hand for index in chosen if samples[index].label == label]
        strays = min(int(_LEAST_SHARE * len(hands)), _ALWAYS_ENOUGH - 1)
        degrees = _STEP * np.rint([pointing(hand) / _STEP for hand in hands]).astype(int)
        degrees = np.abs(degrees) if mirror else degrees
        distinct = np.unique(degrees)
        support = (turns_between(distinct, degrees) <= _NEAR).sum(axis=1)
        kept = distinct[support > min(strays, support.max() - 1)]
        directions[label] = Directions(tuple(np.union1d(kept, -kept if mirror else kept).tolist()))
        if facings := sorted(round(float(hand.facing), 2) for hand in hands if hand.facing is not None):
            strays = min(strays, (len(facings) - 1) // 2)
            directions[label] = replace(directions[label], facing=(facings[strays], facings[-1 - strays]))
    return directions


def joined(old: Directions, new: Directions) -> Directions:
    """Those of a gesture that was taught again."""
    facing = min(old.facing[0], new.facing[0]), max(old.facing[1], new.facing[1])
    return replace(old, degrees=tuple(sorted({*old.degrees, *new.degrees})), facing=facing)
