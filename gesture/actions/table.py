"""Reads values from one table of a TOML file, and notes what is wrong with them."""

import math
import os
import sys
from collections.abc import Callable, Collection
from difflib import get_close_matches
from typing import Any, TypeVar

from gesture.errors import InputError
from gesture.urls import masked

Value = TypeVar("Value")

_TOP_KEYS = ("arm", "armed_for")


class Table:
    """No message quotes a value that may be a password, or more of a URL than its host."""

    def __init__(
        self, place: str, values: dict[str, Any], keys: Collection[str], problems: list[str]
    ) -> None:
        self.place, self._problems = place, problems
        self._values = {key.replace("-", "_"): value for key, value in values.items()}  # as in a flag's name
        self.unknown = [key for key in self._values if key not in keys]
        for key in self.unknown:
            if key in _TOP_KEYS:  # TOML gives a key to the section above it
                self.problem(f"{key} goes at the top of the file, before any [section]")
                continue
            like = get_close_matches(key, keys, 1)
            hint = f"did you mean {like[0]}?" if like else f"the keys here are {', '.join(keys)}"
            self.problem(f"unknown key {masked(key)!r}; {hint}")

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def problem(self, message: str) -> None:
        self._problems.append(f"{self.place}: {message}" if self.place else message)

    def get(self, key: str, convert: Callable[[Any], Value]) -> Value | None:
        """None if the key is missing, or if `convert` raises InputError."""
        try:
            return convert(self._values[key]) if key in self._values else None
        except InputError as error:
            self.problem(masked(str(error) if str(error).startswith(key) else f"{key}: {error}"))
            return None


def text(value: object) -> str:
    if not isinstance(value, str) or "\0" in value:
        raise InputError("must be text in quotes")
    return value


def word(value: object) -> str:
    """Text, or a whole number that stands for it."""
    return str(value) if type(value) is int else text(value)


def listed(value: object, example: str) -> list[Any]:
    if not isinstance(value, list) or not value:
        raise InputError(f"must be a list, such as {example}")
    return value


def from_home(path: str) -> str:
    return os.path.expanduser(path)  # noqa: PTH111 (Path drops a leading "./", and raises for an unknown user)


def flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise InputError("must be true or false, without quotes")
    return value


def seconds(least: float, most: float = math.inf) -> Callable[[Any], float]:
    def convert(value: Any) -> float:
        if type(value) not in (int, float) or not least <= value <= min(most, sys.float_info.max):
            limits = f"{least:g} or more" if most == math.inf else f"from {least:g} to {most:g}"
            raise InputError(f"must be a number of seconds, {limits}, without quotes")
        return value

    return convert


def one_of(choices: Collection[str]) -> Callable[[Any], str]:
    def convert(value: Any) -> str:
        if text(value) not in choices:
            raise InputError(f"must be {' or '.join(choices)}")
        return value

    return convert
