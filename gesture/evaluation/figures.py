"""An evaluation as Python's callers get it."""

import json
from dataclasses import dataclass, field, fields
from typing import Any, Self

from gesture.evaluation.result import Evaluation
from gesture.evaluation.text import text_report


@dataclass(frozen=True, kw_only=True)
class Figures:
    """The keys of `gesture evaluate --format json` in their order, which docs/evaluation.md explains.

    `str` gives the tables that the command prints by default.
    """

    total: int
    correct: int
    accuracy: float | None
    interval: list[float] | None
    labels: list[str]
    columns: list[str] = field(repr=False)
    confusion: list[list[int]] = field(repr=False)
    beside: dict[str, list[int]] = field(repr=False)
    false_alarms: int
    classes: list[dict[str, Any]] = field(repr=False)
    thresholds: list[dict[str, Any]] = field(repr=False)
    rendered: bool
    unknown_labels: dict[str, int]
    kinds: dict[str, dict[str, Any]] = field(repr=False)
    mistakes: list[dict[str, Any]] = field(repr=False)
    people: list[dict[str, Any]] = field(repr=False)
    seen: int | None
    unseen: dict[str, Any] | None = field(repr=False)
    splits: dict[str, dict[str, Any]] = field(repr=False)
    curves: list[dict[str, Any]] = field(repr=False)
    reliability: list[dict[str, Any]] = field(repr=False)
    left_out: dict[str, list[str]] = field(repr=False)
    _text: str = field(repr=False)

    @classmethod
    def of(cls, evaluation: Evaluation) -> Self:
        return cls(**_as_json(evaluation.record()), _text=text_report(evaluation))

    def to_dict(self) -> dict[str, Any]:
        """A copy, equal to the command's JSON."""
        return _as_json(
            {each.name: getattr(self, each.name) for each in fields(self) if each.name != "_text"}
        )

    def __str__(self) -> str:
        return self._text


def _as_json(record: dict[str, Any]) -> dict[str, Any]:
    return json.loads(json.dumps(record))
