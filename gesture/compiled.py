"""Compiles with numba, and keeps the result wherever that is possible."""

from collections.abc import Callable
from typing import Any

from numba import njit  # noqa: TID251


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit` that releases the GIL, cached beside the source or else in the user's cache folder."""

    def decorate(function: Callable[..., Any]) -> Any:
        try:
            return njit(cache=True, nogil=True, **options)(function)
        except RuntimeError:  # neither can be written to, so each run compiles anew
            return njit(nogil=True, **options)(function)

    return decorate
