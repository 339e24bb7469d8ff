"""What a stream announces, and the records that `gesture watch` prints for it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import product
from typing import Any

from gesture.hands.hand import Box

# Directions are the person's own, as they face the camera.
SWIPES = ("swipe_left", "swipe_right")
MOVES = ("up", "down", "left", "right", "clockwise", "anticlockwise")

_DIGITS = frozenset("0123456789")


def _now() -> str:
    return datetime.now().astimezone().isoformat(timespec="milliseconds")


@dataclass(frozen=True)
class HeldGesture:
    """A gesture that was held, a step of its slide or dial, or a swipe."""

    time: float  # seconds since the stream began
    label: str
    confidence: float
    clock: str = field(default_factory=_now, compare=False)  # ISO 8601, with the local offset
    box: Box | None = None  # around both hands, if two show it
    hands: tuple[str, ...] | None = None  # each hand's label from left to right, if two may count
    move: str | None = None  # one of `MOVES` for a step

    def record(self) -> dict[str, Any]:
        record = {
            "time": round(self.time, 3),
            "label": self.label,
            "confidence": round(self.confidence, 4),
            "clock": self.clock,
            "box": self.box and list(self.box),
        }
        optional = {"hands": self.hands and list(self.hands), "move": self.move}
        return record | {field: value for field, value in optional.items() if value}


@dataclass(frozen=True)
class Release:
    """The end of a gesture that was announced."""

    time: float
    gesture: HeldGesture
    clock: str = field(default_factory=_now, compare=False)

    @property
    def label(self) -> str:
        return self.gesture.label

    def record(self) -> dict[str, Any]:
        return {
            "time": round(self.time, 3),
            "label": self.label,
            "released": True,
            "duration": round(self.time - self.gesture.time, 3),
            "clock": self.clock,
        }


def joint_label(labels: Sequence[str]) -> str:
    """What hands show together: the sum of digits, or else their labels joined by "+"."""
    return str(sum(map(int, labels))) if _DIGITS.issuperset(labels) else "+".join(labels)


def event_labels(gestures: Iterable[str], hands: int = 1, moves: bool = False) -> list[str]:
    """Every label that an event can have, given a model's gestures."""
    gestures = list(gestures)
    together = [joint_label(pair) for pair in product(gestures, repeat=2)] if hands > 1 else []
    return list(dict.fromkeys(gestures + together + list(SWIPES if moves else ())))
