"""How far from its samples a hand may lie and still be given their label."""

import numpy as np

from gesture.model.novelty import NoveltyDetector, outline_distances
from gesture.model.prediction import OTHER
from gesture.training.augment import Examples
from svm.model_selection import Split

LEAST_RADIUS = 1.9  # one steady take says little of the next; one more finger is a little further than this
HELD_OUT_QUANTILE, HELD_OUT_FACTOR = 0.9, 1.5
MOST_COMPARED = 200


def fit_novelty_detectors(examples: Examples, splits: list[Split]) -> dict[str, NoveltyDetector]:
    """A gesture that was shown in many ways gets more room than one that was shown in one."""
    least = max(LEAST_RADIUS, HELD_OUT_FACTOR * _held_out_distance(examples, splits))
    novelty = {}
    for label in sorted(set(examples.labels.tolist()) - {OTHER}):
        own = examples.labels == label
        variety = _typical_distance(examples.outlines[own & examples.is_original])
        novelty[label] = NoveltyDetector(examples.outlines[own], max(least, variety))
    return novelty


def _held_out_distance(examples: Examples, splits: list[Split]) -> float:
    """How near most held-out hands come to a training hand."""
    distances = []
    for split in splits:
        taught = examples.outlines[np.isin(examples.sample, split.training)]
        held = np.isin(examples.sample, split.validation) & examples.is_original & (examples.labels != OTHER)
        distances += outline_distances(_few(examples.outlines[held]), taught).min(axis=1).tolist()
    return float(np.quantile(distances or [0], HELD_OUT_QUANTILE))


def _typical_distance(outlines: np.ndarray) -> float:
    few = _few(outlines)
    return float(np.median(outline_distances(few, few)[np.triu_indices(len(few), 1)].tolist() or [0]))


def _few(outlines: np.ndarray) -> np.ndarray:
    return outlines[:: 1 + len(outlines) // MOST_COMPARED]
