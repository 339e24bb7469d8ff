"""Random examples made in parallel, and the same for any number of workers."""

from collections.abc import Callable
from typing import TypeVar

import cv2
import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

T = TypeVar("T")

_CHUNK = 250


def generate(
    make: Callable[[np.random.Generator], list[T]], count: int, seed: list[int], title: str
) -> list[T]:
    """All that `count` calls of `make` return."""
    chunks = Parallel(n_jobs=-1, return_as="generator")(
        delayed(_chunk)(make, min(_CHUNK, count - start), [*seed, start]) for start in range(0, count, _CHUNK)
    )
    return [item for chunk in tqdm(chunks, title, -(-count // _CHUNK), disable=None) for item in chunk]


def _chunk(make: Callable[[np.random.Generator], list[T]], count: int, seed: list[int]) -> list[T]:
    cv2.setNumThreads(1)
    rng = np.random.default_rng(seed)
    return [item for _ in range(count) for item in make(rng)]
