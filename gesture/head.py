"""The part of a model that names the hands of one kind of frame."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gesture.features import describe
from gesture.hands.hand import Hand
from gesture.prediction import OTHER
from svm import SVC


def as_stored(values: np.ndarray) -> np.ndarray:
    """Rounded to the half precision of a model file, so that saving changes no answer."""
    return np.ascontiguousarray(values, dtype=np.float16).astype(np.float32)


@dataclass(eq=False)
class Projection:
    """Shortens HOG rows to their coordinates along a few axes."""

    mean: np.ndarray  # (HOG values,)
    basis: np.ndarray  # (axes, HOG values)

    def __post_init__(self) -> None:
        self.mean, self.basis = as_stored(self.mean), as_stored(self.basis)

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        return (rows - self.mean) @ self.basis.T


@dataclass(eq=False)
class Head:
    """An SVM with probabilities, and how to make its features from a hand."""

    svm: SVC
    patch_version: int
    validation: dict[str, Any] = field(default_factory=dict)  # anything that JSON holds
    projection: Projection | None = None

    def __post_init__(self) -> None:
        arrays = self.svm.to_arrays()
        self.svm = SVC.from_arrays(arrays | {"support_vectors": as_stored(arrays["support_vectors"])})

    @property
    def labels(self) -> list[str]:
        """Every class, `other` too, in the order of the probabilities."""
        return self.svm.classes_.tolist()

    @property
    def gestures(self) -> list[str]:
        return [label for label in self.labels if label != OTHER]

    def probabilities(self, hand: Hand) -> dict[str, float]:
        return dict(zip(self.labels, self.probability_rows([hand])[0].tolist(), strict=True))

    def probability_rows(self, hands: Sequence[Hand]) -> np.ndarray:
        """Shaped (hands, labels)."""
        rows = describe(np.array([hand.patch for hand in hands]))
        return self.svm.predict_proba(self.projection(rows) if self.projection else rows)
