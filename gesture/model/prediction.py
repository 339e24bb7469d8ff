"""The answer for one hand, or for a frame without any."""

from collections.abc import Iterable, Mapping
from dataclasses import InitVar, dataclass, field, replace
from numbers import Real
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from gesture.errors import InputError

Status = Literal["ok", "unknown", "no_hand", "error"]

OTHER = "other"  # a hand that shows no gesture
NONE = "none"  # no hand
DEFAULT_MIN_CONFIDENCE = 0.5
MOST_HANDS = 2

if TYPE_CHECKING:
    import numpy as np

    _Value = TypeVar("_Value")
    Attribute = Annotated[_Value, "no field"]
else:
    Attribute = InitVar  # It is passed like a field, but `asdict`, `==` and `repr` leave it out.


@dataclass(frozen=True, kw_only=True)
class Prediction:
    """What a frame shows. `dataclasses.asdict` gives the record that `gesture classify` prints."""

    path: str | None = None
    frame: int | None = None  # index in a recording
    status: Status
    label: str | None = None  # None unless the status is "ok"
    confidence: float | None = None  # probability of the most probable class
    probabilities: dict[str, float] = field(default_factory=dict)
    box: tuple[int, int, int, int] | None = None  # x, y, width, height
    message: str | None = None

    centre: Attribute[tuple[float, float] | None] = None  # x and y of the palm's centre
    angle: Attribute[float | None] = None  # from wrist to knuckles, in radians clockwise from up
    outline: Attribute["np.ndarray | None"] = None  # (n, 2) x and y of a polygon around the hand
    joints: Attribute["np.ndarray | None"] = None  # (21, 3) x, y and distance; None in depth
    side: Attribute[Literal["left", "right"] | None] = None  # the person's own
    track: Attribute[int | None] = None  # stays with a hand through a stream

    def __post_init__(self, *values: Any) -> None:
        vars(self).update(zip(("centre", "angle", "outline", "joints", "side", "track"), values, strict=True))


@dataclass(frozen=True, kw_only=True)
class HandPrediction(Prediction):
    """A prediction where two hands may count, as `gesture classify --hands 2` prints it."""

    hand: int | None = None  # 1 for the leftmost in the frame; None without a hand


def numbered(predictions: Iterable[Prediction]) -> list[HandPrediction]:
    """The predictions of one frame, from left to right."""
    ordered = sorted(predictions, key=lambda each: each.box[0] + each.box[2] / 2 if each.box else 0)
    return [
        replace(HandPrediction(**vars(each)), hand=number if each.box else None)
        for number, each in enumerate(ordered, 1)
    ]


def check_hands(hands: int) -> None:
    if isinstance(hands, bool | float) or hands not in range(1, MOST_HANDS + 1):
        raise InputError(f"hands must be 1 or 2, got {hands!r}")


def check_min_confidence(min_confidence: float) -> None:
    if not isinstance(min_confidence, Real) or not 0 <= min_confidence <= 1:
        raise InputError(f"min_confidence must be between 0 and 1, got {min_confidence}")


def accepted_label(
    probabilities: Mapping[str, float], min_confidence: float = DEFAULT_MIN_CONFIDENCE
) -> str | None:
    """The most probable class, if it is a gesture and probable enough."""
    best = max(probabilities, key=probabilities.__getitem__, default=OTHER)
    return best if best != OTHER and probabilities[best] >= min_confidence else None
