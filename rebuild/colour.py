"""Builds the shipped colour classifier from rendered skeletons. It needs neither a photo nor the networks."""

import numpy as np

from gesture.hands import NEWEST_VERSIONS
from gesture.hands.colour.relief import draw_patch
from gesture.model.classifier import Classifier
from gesture.model.prediction import OTHER
from gesture.render.poses import random_pose
from rebuild.colour_hands import reported_joints
from rebuild.fitting import fit_classifier

# 3 has three forms, and `other` has many.
_SHARES = {"1": 0.12, "2": 0.12, "3": 0.21, "4": 0.11, "5": 0.11, OTHER: 0.33}


def build(seed: int = 0, count: int = 30_000) -> Classifier:
    """A classifier fitted to `count` skeletons, with an eighth as many again to choose C and gamma."""
    rng = np.random.default_rng(seed)
    return fit_classifier(NEWEST_VERSIONS["colour"], *_patches(count, rng), *_patches(count // 8, rng))


def _patches(count: int, rng: np.random.Generator) -> tuple[np.ndarray, list[str]]:
    labels = rng.choice(list(_SHARES), count, p=list(_SHARES.values())).tolist()
    return np.array([draw_patch(reported_joints(random_pose(label, rng), rng)) for label in labels]), labels
