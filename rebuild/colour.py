"""Builds the shipped colour classifier from rendered skeletons. It needs neither a photo nor the networks."""

from dataclasses import replace

import numpy as np

from gesture.hands import NEWEST_VERSIONS
from gesture.hands.colour.version_1 import draw_patch
from gesture.model.classifier import Classifier
from gesture.model.prediction import OTHER
from gesture.render.poses import Pose, Thumb, as_a_sign, half_hooked, named_pose, random_form, random_pose
from rebuild.colour_hands import reported_joints, reported_sign
from rebuild.fitting import fit_classifier
from rebuild.signs import label_among_signs, random_sign_form, with_directions

# 3 has three forms, and `other` has many. 4 and 5 get more since a flat hand lies so close to them.
_SHARES = {"1": 0.108, "2": 0.108, "3": 0.189, "4": 0.12, "5": 0.15, OTHER: 0.325}
# Shares of `other`: shapes that the landmark network's errors bring close to a digit.
_NEAR_MISSES = {"horns": 0.055, "thumb+index": 0.018}
# A flat hand is the commonest shape of people who talk or sign, and how a few show a 5.
# These shares of `other` leave it in doubt, so that a stream enters it only if it is held for long.
_FLAT: dict[Thumb, float] = {"out": 0.016, "beside": 0.025}
_NEARLY_CLOSED = ("grip", "half closed", "ring of fingers", "pinch")
_MORE_SIGNS = 0.3  # of the skeletons of the model `signs`


def build(seed: int = 0, count: int = 45_000) -> Classifier:
    """A classifier fitted to `count` skeletons, with an eighth as many again to choose C and gamma."""
    rng = np.random.default_rng(seed)
    return fit_classifier(NEWEST_VERSIONS["colour"], *_patches(count, rng), *_patches(count // 8, rng))


def build_signs(seed: int, count: int, vectors: int) -> Classifier:
    """The same for the model `signs`, with at most `vectors` support vectors."""
    rng = np.random.default_rng([seed, 5])
    training, validation = _sign_patches(count, rng), _sign_patches(count // 8, rng)
    return with_directions(fit_classifier(NEWEST_VERSIONS["colour"], *training, *validation, vectors))


def _sign_patches(count: int, rng: np.random.Generator) -> tuple[np.ndarray, list[str]]:
    labels = rng.choice(list(_SHARES), count, p=list(_SHARES.values())).tolist()
    poses = [_pose_among_signs(label, rng) for label in labels]
    patches = np.array([draw_patch(reported_sign(pose, rng)) for pose in poses])
    return patches, [label_among_signs(pose.form) or OTHER for pose in poses]


def _pose_among_signs(label: str, rng: np.random.Generator) -> Pose:
    form = random_sign_form(rng, usual=0.85) if rng.random() < _MORE_SIGNS else random_form(label, rng)
    if form in _NEARLY_CLOSED and rng.random() < 0.7:  # As many would leave every fist in doubt.
        form = "thumb" if rng.random() < 0.5 else "fist"
    if form == "ok":  # In a skeleton, a tight ring can't be told from a thumb that holds the index down.
        form = "middle+ring+little"
    pose = as_a_sign(named_pose(form, rng), rng)
    if form == "hook":  # One that lies lower is the index of a fist.
        return half_hooked(pose, rng)
    if form == "grip" and pose.thumb == "out":  # That would be a thumb raised from a loose fist.
        return replace(pose, thumb="opposed")
    if pose.thumb in ("out", "raised"):  # Any free thumb may lie in the palm's plane, or stand off it.
        return replace(pose, thumb="raised" if rng.random() < 0.45 else "out")
    return pose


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
