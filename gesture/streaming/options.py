"""What a user may choose about held gestures. The command line, Python and the Live page all pass these."""

import csv
import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import NamedTuple, Self

from gesture.errors import InputError
from gesture.model.prediction import DEFAULT_MIN_CONFIDENCE, check_hands, check_min_confidence

DEFAULT_HOLD = 0.4  # seconds
_ROUNDING = 1e-6


class Zone(NamedTuple):
    """A rectangle in fractions of the frame, from its top left corner."""

    x: float
    y: float
    width: float
    height: float

    def holds(self, x: float, y: float) -> bool:
        return self.x <= x <= self.x + self.width and self.y <= y <= self.y + self.height


@dataclass(frozen=True, kw_only=True)
class WatchOptions:
    """Raises InputError for a value that can't be meant. `only` and `zone` may be text with commas."""

    hands: int = 1
    hold: float = DEFAULT_HOLD  # seconds
    min_confidence: float = DEFAULT_MIN_CONFIDENCE
    only: Collection[str | int] | str | None = None  # becomes a frozenset of labels
    zone: Sequence[float] | str | None = None  # becomes a Zone, which must hold the palm's centre
    raised: bool = True  # only gestures that are shown to the camera
    rotate: int = 0  # degrees clockwise that stand the frames upright
    mirrored: bool = False  # The frames are a mirror image.
    moves: bool = False  # swipes, and the steps of slides and dials

    def __post_init__(self) -> None:
        check_hands(self.hands)
        check_min_confidence(self.min_confidence)
        if not _is_number(self.hold) or not 0 <= self.hold < math.inf:
            raise InputError(f"hold must be a number of seconds, 0 or more, got {self.hold!r}")
        for name in ("raised", "mirrored", "moves"):
            if getattr(self, name) not in (True, False):
                raise InputError(f"{name} must be true or false, got {getattr(self, name)!r}")
        if self.rotate not in (0, 90, 180, 270):
            raise InputError(f"rotate must be 90, 180 or 270 degrees, got {self.rotate!r}")
        if self.only is not None:
            object.__setattr__(self, "only", _labels(self.only))
        if self.zone is not None:
            object.__setattr__(self, "zone", _zone(self.zone))

    def naming(self, labels: Collection[str]) -> Self:
        """Joins the parts of `only` that are no gestures, where they spell one that has a comma in it."""
        if self.only is None:
            return self
        only = set(self.only)
        for label in labels:
            parts = {part.strip() for part in label.split(",")} - {""}
            if parts <= set(self.only) and not parts.issubset(labels):
                only = only - parts | {label}
        return replace(self, only=only)


def _is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def _labels(given: Collection[str | int] | str) -> frozenset[str]:
    parts = given
    if isinstance(given, str):
        parts = [part for row in csv.reader(given.splitlines(), skipinitialspace=True) for part in row]
    labels = frozenset(str(part).strip() for part in (parts if isinstance(parts, Collection) else [parts]))
    if not labels - {""}:
        raise InputError("only must name at least one gesture")
    return labels - {""}


def _zone(given: Sequence[float] | str) -> Zone:
    try:
        zone = Zone(*map(float, given.split(",") if isinstance(given, str) else given))
    except (TypeError, ValueError):
        raise InputError(f"zone must be four numbers, X,Y,W,H, got {given!r}") from None
    sides = ((zone.x, zone.width), (zone.y, zone.height))
    if not all(start >= 0 and length > 0 and start + length <= 1 + _ROUNDING for start, length in sides):
        raise InputError(
            f"zone is in fractions of the frame, and must lie within it, as 0.5,0,0.5,1 does; got {given!r}"
        )
    return zone


DEFAULTS = WatchOptions()
