"""Which frames a classifier has learnt from, so that none of them passes for a test of it.

A frame is known by a digest of its pixels, which survives renaming and lossless saving, and its near-copies
by a fingerprint. Neither gives a picture of anyone back. docs/model-format.md defines both.
"""

import base64
import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod
from typing import Any, Self

import numpy as np

from gesture.model.classifier import Classifier
from gesture.model.fingerprint import SHAPE, CopyIndex
from gesture.sources.frame import Frame

REPORT_KEY = "training"  # in the validation figures of every classifier that a user has taught
_SEEN_KEY = "seen"
_DIGEST_BYTES = 8


def digest(frame: Frame) -> bytes:
    # Depths that were saved again as another type of number are the same frame.
    pixels = np.ascontiguousarray(frame.pixels, "<f4" if frame.kind == "depth" else np.uint8)
    return hashlib.sha256(pixels.data).digest()[:_DIGEST_BYTES]


@dataclass(frozen=True)
class SeenFrames:
    digests: frozenset[bytes] = frozenset()
    complete: bool = True  # False if it, or a base of it, was taught by a release that kept no record
    fingerprints: frozenset[bytes] = frozenset()  # release 0.2.0 kept none

    @classmethod
    def of(cls, classifier: Classifier | None) -> Self:
        """The shipped classifiers have seen no frame of any user."""
        if classifier is None or REPORT_KEY not in classifier.validation:
            return cls()
        try:
            record = classifier.validation[_SEEN_KEY]
            digests = _unpacked(record["digests"], _DIGEST_BYTES)
            prints = _unpacked(record.get("fingerprints", ""), prod(SHAPE))
            return cls(digests, record["complete"] is True, prints)
        except (KeyError, TypeError, ValueError):
            return cls(complete=False)

    def has_near_copies(self, queries: Sequence[np.ndarray]) -> np.ndarray:
        """For each result of `fingerprints`, whether one of these frames is nearly the same."""
        return self._index.first_copies(queries) >= 0

    @cached_property
    def _index(self) -> CopyIndex:
        return CopyIndex(np.frombuffer(b"".join(sorted(self.fingerprints)), np.uint8))

    def including(self, digests: Iterable[bytes], prints: Iterable[np.ndarray]) -> Self:
        """`prints` are results of `fingerprints`."""
        fingerprints = self.fingerprints.union(each[0].tobytes() for each in prints)
        return type(self)(self.digests.union(filter(None, digests)), self.complete, fingerprints)

    def as_validation(self) -> dict[str, Any]:
        record = {"digests": _packed(self.digests), "fingerprints": _packed(self.fingerprints)}
        return {_SEEN_KEY: record | {"complete": self.complete}}


def _packed(hashes: frozenset[bytes]) -> str:
    return base64.b64encode(b"".join(sorted(hashes))).decode()


def _unpacked(text: str, length: int) -> frozenset[bytes]:
    joined = base64.b64decode(text, validate=True)
    if len(joined) % length:
        raise ValueError("cut short")
    return frozenset(joined[at : at + length] for at in range(0, len(joined), length))
