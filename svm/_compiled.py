"""Compiles with numba, and keeps the result wherever that is possible."""

import os
from collections.abc import Callable
from typing import Any

from numba import njit  # noqa: TID251


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit` that releases the GIL, cached beside the source or else in the user's cache folder."""

    def decorate(function: Callable[..., Any]) -> Any:
        # For a user whom the system doesn't know, numba would make a folder "~" in the working directory.
        cache = os.path.expanduser("~") != "~" or "NUMBA_CACHE_DIR" in os.environ  # noqa: PTH111
        try:
            return njit(cache=cache, nogil=True, **options)(function)
        except RuntimeError:  # neither can be written to, so each run compiles anew
            return njit(nogil=True, **options)(function)

    return decorate
