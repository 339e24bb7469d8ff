"""Rendered skeletons as the landmark network would report them: seen from somewhere, and a little wrong."""

from dataclasses import replace

import numpy as np

from gesture.render.poses import FORMS, Pose
from gesture.render.skeleton import landmarks, rotation

_ALONG_FINGER = np.array([0.25, 0.6, 0.85, 1.0])[:, None]  # errors grow from knuckle to tip
_RING_YAW = 35  # degrees; people turn a ring so that one can see through it
_FINGERS_HIDDEN = 0.35  # of raised thumbs; behind the back of the hand, fingers are reported half open
_SQUASHED = 0.12  # of pictures, which were resized to another shape


def reported_joints(pose: Pose, rng: np.random.Generator) -> np.ndarray:
    """The (21, 3) joints of a hand in `pose`, with the network's habits and errors."""
    joints = _habits(landmarks(_relaxed(pose, rng), rng), rng)
    return _misread(_seen(joints, rng), rng)


def reported_sign(pose: Pose, rng: np.random.Generator) -> np.ndarray:
    """The same among signs, which differ in finer things than digits do. Many hands are read more exactly."""
    flexion = pose.flexion.copy()
    if pose.form == "fist":  # The index may be reported higher than the rest.
        flexion[:, 0] *= (rng.uniform(0.7, 1.3), 1.2, 1.25, 1.3)
    elif pose.form == "thumb" and rng.random() < _FINGERS_HIDDEN:
        flexion *= rng.uniform(0.6, 1)
    joints = _habits(landmarks(_relaxed(replace(pose, flexion=flexion), rng), rng), rng)
    fingers, folded = (
        joints[5:].reshape(4, 4, 3),
        np.array([state == "f" for state in FORMS[pose.form].fingers]),
    )
    # Folded fingers are reported short, and the outer ones close to the palm.
    short = rng.uniform(0.7, 1.05)
    scales = np.column_stack([[1] * 4, [short] * 4, short * np.linspace(1, rng.uniform(0.3, 1), 4)])[:, None]
    fingers[folded] = (fingers[:, :1] + (fingers - fingers[:, :1]) * scales)[folded]
    if not pose.raised[0] and pose.raised[1]:  # An index that is lowered alone is reported short.
        joints[6:9] = joints[5] + (joints[6:9] - joints[5]) * (1, rng.uniform(0.3, 1), 1)
    if pose.thumb == "ring":  # A ring is seldom reported closed: the thumb runs on past the index.
        joints[3:5] += rng.uniform(0.2, 1) * np.array([[6, -8, 0], [24, -14, 0]])
    seen = _seen(joints, rng, _RING_YAW * (pose.thumb == "ring"))
    if rng.random() < _SQUASHED:
        turn = rotation(2, rng.uniform(0, np.pi))
        seen = (seen @ turn) * (rng.uniform(1, 1.7), 1, 1) @ turn.T
    return seen + rng.uniform(0.35, 1.1) * (_misread(seen.copy(), rng) - seen)


def _relaxed(pose: Pose, rng: np.random.Generator) -> Pose:
    """The network reports knuckles as less bent than they are, and fingers as nearer each other."""
    flexion = pose.flexion * (rng.uniform(0.6, 1.05), rng.uniform(0.95, 1.15), 1)
    return replace(pose, flexion=flexion, spread=pose.spread * rng.uniform(0.55, 1.15))


def _habits(joints: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The network marks the skin and not the bones: the wrist wanders, and the thumb starts further out."""
    joints[0] += rng.normal(0, (4, 6, 4))
    joints[1] += rng.uniform(0, 1) * np.array([10, -5, 5])
    joints[2] += rng.uniform(0, 1) * np.array([8, -5, -5])
    joints[2:5] += rng.normal(0, (5, 7, 4)) * _ALONG_FINGER[1:] + (0, 5, 0)
    joints[:, 0] *= rng.normal(0.97, 0.1)
    joints[17:, 1] -= rng.uniform(0, 9)
    return joints


def _seen(joints: np.ndarray, rng: np.random.Generator, usual_yaw: float = 0) -> np.ndarray:
    """From the front or the back, in perspective."""
    yaw = rng.normal(usual_yaw, 28) + 180 * (rng.random() < 0.25)
    joints = (joints - joints[9]) @ (
        rotation(0, np.radians(rng.normal(0, 20))) @ rotation(1, np.radians(yaw))
    ).T
    distance = rng.uniform(300, 900)
    joints[:, :2] *= distance / (distance - joints[:, 2:])
    return joints


def _misread(joints: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Distance is only guessed from one picture, so it is flattened and errs most."""
    doubt = rng.uniform(0.4, 1.6)
    joints[:, 2] *= rng.uniform(0.5, 1.15)
    joints[:, 2] += joints[:, :2] @ rng.normal(0, (0.25, 0.15))
    joints[1:] += (rng.normal(0, (3, 4, 7), (5, 1, 3)) * _ALONG_FINGER).reshape(20, 3) * doubt
    return joints + rng.normal(0, (1.5, 1.8, 2.5), (21, 3)) * doubt
