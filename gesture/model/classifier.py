"""The part of a model that names the hands of one kind of frame."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gesture.hands.hand import Hand
from gesture.model.directions import Directions, directed
from gesture.model.hog import hog_features
from gesture.model.novelty import NoveltyDetector, outlines_of
from gesture.model.prediction import OTHER
from svm import SVC

DIRECTION_COLUMNS = 4

_SIDEWAYS = np.radians(115)  # from up: the furthest that a hand still points sideways


def hangs(hand: Hand) -> bool:
    """Whether it points down, rather than up or sideways."""
    return bool(np.cos(hand.angle) < np.cos(_SIDEWAYS))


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
    hanging: frozenset[str] = frozenset()  # the gestures that an earlier release taught pointing down
    takes_doubtful: bool = False  # whether it learnt from hands that the finder doubts
    directions: Mapping[str, Directions] = field(default_factory=dict)

    def __post_init__(self) -> None:
        arrays = self.svm.to_arrays()
        self.svm = SVC.from_arrays(arrays | {"support_vectors": as_stored(arrays["support_vectors"])})

    @property
    def labels(self) -> list[str]:
        """Every class, `other` too, in the order of the probabilities."""
        labels = self.svm.classes_.tolist()
        more = [*sorted(self.directions), OTHER] if self.novelty or self.directions else []
        return list(dict.fromkeys(labels + more))

    @property
    def gestures(self) -> list[str]:
        return [label for label in self.labels if label != OTHER]

    @property
    def shipped_gestures(self) -> list[str]:
        """Those that it has from a shipped classifier, which alone has a projection and no outlines."""
        return [label for label in self.gestures if self.projection and label not in self.novelty]

    def taught_pose(self, label: str, hand: Hand) -> bool | None:
        """Whether `hand` is held as `label` was taught. None if it is simply shown upright, as a digit is."""
        own = self.directions.get(label)
        if own and own.shows and ((included := own.include(hand)) or own.binding):
            return included
        if label in self.novelty:  # An earlier release taught it, and noted only whether it points down.
            return label in self.hanging or not hangs(hand)
        return True if label in self.hanging and hangs(hand) else None

    def probabilities(self, hands: Sequence[Hand]) -> list[dict[str, float]]:
        labels = self.labels
        return [dict(zip(labels, row, strict=True)) for row in self.probability_rows(hands).tolist()]

    def probability_rows(self, hands: Sequence[Hand]) -> np.ndarray:
        """Shaped (hands, labels)."""
        *_, last = self.probability_steps(hands).values()
        return last

    def probability_steps(self, hands: Sequence[Hand]) -> dict[str, np.ndarray]:
        """The SVM's probabilities, then those after each rule that applies. `evaluation.why` words them."""
        labels = self.labels
        probabilities = self.svm_probabilities(hands)
        steps = {"svm": probabilities}
        if any(own.binding for own in self.directions.values()):
            steps["direction"] = probabilities = directed(probabilities, labels, self.directions, hands)
        if self.novelty:
            steps["outline"] = probabilities = probabilities.copy()
            outlines = outlines_of(np.array([hand.patch for hand in hands]))
            for label, detector in sorted(self.novelty.items()):
                novel = probabilities[:, labels.index(label)] * (1 - detector.inlier_score(outlines))
                probabilities[:, labels.index(label)] -= novel
                probabilities[:, labels.index(OTHER)] += novel
        return steps

    def svm_probabilities(self, hands: Sequence[Hand]) -> np.ndarray:
        """The SVM's own, shaped (hands, labels), with 0 for a label that is no class of it."""
        known = self.svm.predict_proba(self.features(hands))
        return np.hstack([known, np.zeros((len(hands), len(self.labels) - known.shape[1]), known.dtype)])

    def features(self, hands: Sequence[Hand]) -> np.ndarray:
        """The SVM's input, a row for each hand."""
        shapes = hog_features(np.array([hand.patch for hand in hands]))
        if self.projection is not None:
            shapes = self.projection(shapes)
        directions = direction_rows(*np.transpose([(hand.angle, hand.flipped) for hand in hands]))
        return with_direction(shapes, directions, self.direction_weight)
