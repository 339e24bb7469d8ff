"""The answer for one hand, or for a frame without any."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

Status = Literal["ok", "unknown", "no_hand", "error"]

OTHER = "other"  # a hand that shows no gesture
NONE = "none"  # no hand
DEFAULT_MIN_CONFIDENCE = 0.5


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


def accepted_label(
    probabilities: Mapping[str, float], min_confidence: float = DEFAULT_MIN_CONFIDENCE
) -> str | None:
    """The most probable class, if it is a gesture and probable enough."""
    best = max(probabilities, key=probabilities.__getitem__, default=OTHER)
    return best if best != OTHER and probabilities[best] >= min_confidence else None
