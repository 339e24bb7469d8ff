"""Compiles with numba, and keeps the result wherever that is possible."""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any


@contextmanager
def _without_scipy() -> Iterator[None]:
    """This thread can't import SciPy meanwhile, unless it is loaded already.

    numba looks for its BLAS as it starts, which takes as long again as numba itself. Without it, only a
    compiled `np.convolve` or `np.correlate` is slower: all else looks again when it needs it.
    """
    thread = threading.get_ident()

    class Refusal:
        def find_spec(self, name: str, *_: Any) -> None:
            if name == "scipy" and threading.get_ident() == thread:
                raise ModuleNotFoundError(name)

    sys.meta_path.insert(0, refusal := Refusal())
    try:
        yield
    finally:
        sys.meta_path.remove(refusal)


with _without_scipy():
    import numba.np.arraymath  # noqa: F401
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
