"""What a user may choose about a training. The rest is found by cross-validation."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

from gesture.errors import InputError
from gesture.training.folds import FoldCount

MOST_FOLDS = 100


@dataclass(frozen=True)
class TrainOptions:
    """Raises InputError for a value that can't be meant."""

    C: float | None = None
    gamma: float | None = None
    folds: FoldCount | None = None  # of the accuracy's cross-validation

    def __post_init__(self) -> None:
        for name, value in (("C", self.C), ("gamma", self.gamma)):
            if value is not None and not (isinstance(value, Real) and 0 < value < math.inf):
                raise InputError(f"{name} must be a number above 0, got {value!r}")
        is_count = isinstance(self.folds, Integral) and self.folds in range(2, MOST_FOLDS + 1)
        if not is_count and self.folds not in (None, "person"):
            raise InputError(
                f'folds must be a number from 2 to {MOST_FOLDS}, or "person", got {self.folds!r}'
            )


SEARCHED = TrainOptions()
