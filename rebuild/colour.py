"""Builds the shipped colour classifier from rendered skeletons. It needs neither a photo nor the networks."""

from dataclasses import replace

import numpy as np

from gesture.hands import NEWEST_VERSIONS
from gesture.hands.colour.version_1 import draw_patch
from gesture.model.classifier import Classifier
from gesture.model.prediction import OTHER
from gesture.render.poses import Pose, Thumb, named_pose, random_pose
from rebuild.colour_hands import reported_joints
from rebuild.fitting import fit_classifier

# 3 has three forms, and `other` has many. 4 and 5 get more since a flat hand lies so close to them.
_SHARES = {"1": 0.108, "2": 0.108, "3": 0.189, "4": 0.12, "5": 0.15, OTHER: 0.325}
# Shares of `other`: shapes that the landmark network's errors bring close to a digit.
_NEAR_MISSES = {"horns": 0.055, "thumb+index": 0.018}
# A flat hand is the commonest shape of people who talk or sign, and how a few show a 5.
# These shares of `other` leave it in doubt, so that a stream enters it only if it is held for long.
_FLAT: dict[Thumb, float] = {"out": 0.016, "beside": 0.025}


def build(seed: int = 0, count: int = 45_000) -> Classifier:
    """A classifier fitted to `count` skeletons, with an eighth as many again to choose C and gamma."""
    rng = np.random.default_rng(seed)
    return fit_classifier(NEWEST_VERSIONS["colour"], *_patches(count, rng), *_patches(count // 8, rng))


def _patches(count: int, rng: np.random.Generator) -> tuple[np.ndarray, list[str]]:
    labels = rng.choice(list(_SHARES), count, p=list(_SHARES.values())).tolist()
    return np.array([draw_patch(reported_joints(_pose(label, rng), rng)) for label in labels]), labels


def _pose(label: str, rng: np.random.Generator) -> Pose:
    if label == OTHER:
        for thumb, share in _FLAT.items():
            if rng.random() < share:
                return replace(named_pose("flat", rng), thumb=thumb)
        for name, share in _NEAR_MISSES.items():
            if rng.random() < share:
                return named_pose(name, rng)
    return random_pose(label, rng)
