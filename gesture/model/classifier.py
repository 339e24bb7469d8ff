"""The part of a model that names the hands of one kind of frame."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gesture.hands.hand import Hand
from gesture.model.hog import hog_features
from gesture.model.novelty import NoveltyDetector, outlines_of
from gesture.model.prediction import OTHER
from svm import SVC

DIRECTION_COLUMNS = 4

_SIDEWAYS = np.radians(115)  # from up: the furthest that a hand still points sideways
_HANGING_SHARE = 0.2  # of a gesture's samples


def hangs(hand: Hand) -> bool:
    """Whether it points down, rather than up or sideways."""
    return bool(np.cos(hand.angle) < np.cos(_SIDEWAYS))


def taught_hanging(labels: Sequence[str], hands: Sequence[Hand]) -> frozenset[str]:
    """The gestures that these samples show pointing down."""
    totals = Counter(labels)
    hanging = Counter(label for label, hand in zip(labels, hands, strict=True) if hangs(hand))
    often = frozenset(label for label, count in hanging.items() if count >= _HANGING_SHARE * totals[label])
    return often - {OTHER}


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


def direction_rows(angles: np.ndarray, flipped: np.ndarray) -> np.ndarray:
    """Where the patch's up and its right point in the frame, as rows of length 1.

    Up alone is not enough: the knuckles point the same way whether a thumb is up or down.
    """
    side = np.where(flipped, -1, 1)
    sin, cos = np.sin(angles), np.cos(angles)
    return np.column_stack([sin, cos, side * cos, -side * sin]) / np.sqrt(2)


def with_direction(shapes: np.ndarray, directions: np.ndarray, weight: float) -> np.ndarray:
    """The SVM's features. At weight 0 they have no columns for the direction."""
    return np.hstack([shapes, weight * directions], dtype=np.float32) if weight else shapes


@dataclass(eq=False)
class Classifier:
    """An SVM with probabilities, and how to make its features from a hand."""

    svm: SVC
    patch_version: int
    validation: dict[str, Any] = field(default_factory=dict)  # figures for people, as JSON holds them
    projection: Projection | None = None
    direction_weight: float = 0.0  # 0: a gesture is the same in every direction
    novelty: Mapping[str, NoveltyDetector] = field(default_factory=dict)  # for labels that a user taught
    hanging: frozenset[str] = frozenset()  # the gestures that were taught pointing down
    takes_doubtful: bool = False  # whether it learnt from hands that the finder doubts

    def __post_init__(self) -> None:
        arrays = self.svm.to_arrays()
        self.svm = SVC.from_arrays(arrays | {"support_vectors": as_stored(arrays["support_vectors"])})

    @property
    def labels(self) -> list[str]:
        """Every class, `other` too, in the order of the probabilities."""
        labels = self.svm.classes_.tolist()
        return [*labels, OTHER] if self.novelty and OTHER not in labels else labels

    @property
    def gestures(self) -> list[str]:
        return [label for label in self.labels if label != OTHER]

    def probabilities(self, hands: Sequence[Hand]) -> list[dict[str, float]]:
        labels = self.labels
        return [dict(zip(labels, row, strict=True)) for row in self.probability_rows(hands).tolist()]

    def probability_rows(self, hands: Sequence[Hand]) -> np.ndarray:
        """Shaped (hands, labels)."""
        patches = np.array([hand.patch for hand in hands])
        shapes = hog_features(patches)
        if self.projection is not None:
            shapes = self.projection(shapes)
        directions = direction_rows(*np.transpose([(hand.angle, hand.flipped) for hand in hands]))
        known = self.svm.predict_proba(with_direction(shapes, directions, self.direction_weight))
        if not self.novelty:
            return known
        labels, outlines = self.labels, outlines_of(patches)
        probabilities = np.zeros((len(hands), len(labels)))
        probabilities[:, : known.shape[1]] = known
        for label, detector in sorted(self.novelty.items()):
            novel = known[:, labels.index(label)] * (1 - detector.inlier_score(outlines))
            probabilities[:, labels.index(label)] -= novel
            probabilities[:, labels.index(OTHER)] += novel
        return probabilities
