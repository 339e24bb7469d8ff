"""A process for libraries that crash on a damaged file, or complain of it on stdout, where our results go."""

import os
from collections.abc import Callable
from concurrent.futures import Executor
from functools import cache
from typing import TypeVar

from gesture.errors import InputError

_IDLE_SECONDS = 5  # then it leaves, and the next file starts another

Result = TypeVar("Result")


def read_isolated(damaged: str, read: Callable[..., Result], *arguments: object) -> Result:
    """`read(*arguments)`. A crash, and any error but an InputError, raises the message `damaged`."""
    from joblib.externals.loky import BrokenProcessPool

    try:
        return _process().submit(read, *arguments).result()
    except InputError:
        raise
    except Exception as error:
        if isinstance(error, BrokenProcessPool):
            _process.cache_clear()
        raise InputError(damaged) from error


@cache
def _process() -> Executor:
    from joblib.externals.loky import ProcessPoolExecutor

    return ProcessPoolExecutor(1, timeout=_IDLE_SECONDS, initializer=_silence)


def _silence() -> None:
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
