"""Which frames a classifier has learnt from, so that none of them passes for a test of it.

A frame is known by a digest of its pixels, which survives renaming and lossless saving and can't be turned
back into a picture. docs/model-format.md defines it.
"""

import base64
import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from gesture.model.classifier import Classifier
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

    @classmethod
    def of(cls, classifier: Classifier | None) -> Self:
        """The shipped classifiers have seen no frame of any user."""
        if classifier is None or REPORT_KEY not in classifier.validation:
            return cls()
        try:
            record = classifier.validation[_SEEN_KEY]
            joined = base64.b64decode(record["digests"], validate=True)
            digests = (joined[at : at + _DIGEST_BYTES] for at in range(0, len(joined), _DIGEST_BYTES))
            return cls(frozenset(digests), record["complete"] is True)
        except (KeyError, TypeError, ValueError):
            return cls(complete=False)

    def including(self, digests: Iterable[bytes]) -> Self:
        return type(self)(self.digests.union(filter(None, digests)), self.complete)

    def as_validation(self) -> dict[str, Any]:
        joined = base64.b64encode(b"".join(sorted(self.digests))).decode()
        return {_SEEN_KEY: {"digests": joined, "complete": self.complete}}
