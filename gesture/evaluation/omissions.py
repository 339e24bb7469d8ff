"""The files that a run was given and left out, which its figures must not hide."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from gesture.sources.datasets.gather import Inputs


@dataclass(frozen=True)
class Omissions:
    notes: list[str] = field(default_factory=list)  # whole sentences
    unlabelled: list[str] = field(default_factory=list)
    passed_over: list[str] = field(default_factory=list)
    given: tuple[Path, ...] = ()  # the local paths that the names begin with

    @classmethod
    def of(cls, inputs: Inputs, given: Iterable[Path] = ()) -> Self:
        notes = [f"{line}." for line in inputs.lines]
        return cls(notes, inputs.unlabelled, inputs.passed_over, tuple(given))

    @property
    def files(self) -> dict[str, list[str]]:
        """By the reason."""
        reasons = {"for want of a label": self.unlabelled, "as no frames": self.passed_over}
        return {reason: names for reason, names in reasons.items() if names}

    def record(self) -> dict[str, list[str]]:
        return {"unlabelled": self.unlabelled, "passed_over": self.passed_over}

    def shareable(self) -> Self:
        """Without the folders above those that were given, which may name the user."""
        parents = {path.parent for path in self.given if path.is_absolute() and path.parent.name}
        above = sorted((f"{parent}{os.sep}" for parent in parents), reverse=True)

        def short(lines: list[str]) -> list[str]:
            for folder in above:
                lines = [line.replace(folder, "") for line in lines]
            return lines

        return replace(
            self,
            notes=short(self.notes),
            unlabelled=short(self.unlabelled),
            passed_over=short(self.passed_over),
        )
