"""From a pose to the 21 joints of a hand of random proportions.

Millimetres, wrist at the origin, x towards the thumb, y towards the knuckles, z out of the palm.
Joints are in MediaPipe's order: the wrist, then four for each of thumb, index, middle, ring and little.
"""

import numpy as np

from gesture.render.poses import Pose

WRIST = 0
KNUCKLES = [5, 9, 13, 17]

_KNUCKLE_PLACES = np.array([[24.0, 88, 0], [3, 91, -2], [-16, 86, 0], [-33, 77, 4]])
_FINGER_BONES = np.array([[42.0, 24, 17], [46, 27, 18], [43, 26, 18], [34, 19, 16]])
_THUMB_BASE = np.array([19.0, 20, 7])
_THUMB_BONES = np.array([44.0, 32, 23])


def landmarks(pose: Pose, rng: np.random.Generator) -> np.ndarray:
    """The (21, 3) joints of an adult's hand, about 185 mm long, in `pose`."""
    palm = np.array([rng.normal(1, 0.055), rng.normal(1, 0.035), 1])
    knuckles = _KNUCKLE_PLACES * palm + rng.normal(0, 1.2, (4, 3))
    bend = np.cumsum(pose.flexion, axis=1)
    # The palm cups as the outer fingers close.
    knuckles[2:, 2] += np.sin(bend[2:, 0]) * rng.uniform(0, 1) * np.array([6, 12])
    bones = _FINGER_BONES * rng.normal(1.03, 0.07) * rng.normal(1, 0.03, (4, 1))
    sideways = np.sin(pose.spread)[:, None]
    folded_in = np.where(np.cos(bend) < 0, np.abs(np.cos(bend)), np.cos(bend))
    directions = np.stack(
        [sideways * folded_in, np.cos(pose.spread)[:, None] * np.cos(bend), np.sin(bend)], axis=-1
    )
    if pose.thumb == "ring":  # The index rolls in its knuckle, so that it bends towards the thumb.
        directions[0] = directions[0] @ rotation(1, np.radians(rng.uniform(0, 50))).T
    steps = np.concatenate([knuckles[:, None], directions * bones[..., None]], axis=1)
    fingers = np.cumsum(steps, axis=1)
    fingers[:, 2:, 2] = np.maximum(fingers[:, 2:, 2], np.where(bend[:, 1:] > np.pi / 2, 17, -np.inf))
    thumb = _thumb(pose, _THUMB_BASE * palm, fingers, rng)
    return np.concatenate([np.zeros((1, 3)), thumb, fingers.reshape(16, 3)])


def rotation(axis: int, angle: float) -> np.ndarray:
    """The matrix that turns column vectors by `angle` radians about axis 0, 1 or 2."""
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrix = np.eye(3)
    matrix[first, first] = matrix[second, second] = np.cos(angle)
    matrix[second, first] = np.sin(angle)
    matrix[first, second] = -np.sin(angle)
    return matrix


def unit(vector: np.ndarray) -> np.ndarray:
    return vector / np.sqrt(vector @ vector)


def _heading(outward: float, lifted: float) -> np.ndarray:
    """The direction `outward` degrees from the fingers to the thumb's side, `lifted` off the palm."""
    outward, lifted = np.radians([outward, lifted])
    return np.array([np.sin(outward) * np.cos(lifted), np.cos(outward) * np.cos(lifted), np.sin(lifted)])


def _thumb(pose: Pose, base: np.ndarray, fingers: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    bones = _THUMB_BONES * rng.normal(0.97, 0.07)
    if pose.thumb in ("out", "reaching", "beside", "opposed", "alongside", "raised", "hitched"):
        # Ranges in degrees: first bone outward, first bone lifted, each later bone's turn outward.
        outward, lifted, turn = rng.uniform(
            *{
                "out": ((36, -5, -9), (70, 38, 19)),
                "reaching": ((38, 30, -18), (85, 72, 18)),
                "beside": ((18, 12, -18), (30, 35, -6)),
                "alongside": ((22, 0, -20), (36, 25, -4)),
                "raised": ((32, -15, -10), (58, 30, 14)),
                "hitched": ((22, 10, 4), (60, 55, 30)),
                "opposed": ((5, 42, -18), (35, 68, 0)),
            }[pose.thumb]
        )
        # A hitched thumb starts before the palm, and arches towards the back of the hand.
        lifts = 1 - rng.uniform(0.1, 0.95) * np.arange(3) if pose.thumb == "hitched" else 0.92 ** np.arange(3)
        steps = [bones[i] * _heading(outward + i * turn, lifted * lifts[i]) for i in range(3)]
        return np.cumsum([base, *steps], axis=0)
    finger = fingers[pose.thumb_finger]
    if pose.thumb == "ring":
        joint = base + bones[0] * _heading(rng.uniform(28, 52), rng.uniform(18, 42))
        return np.array([base, joint, *_reach(joint, finger[3] + rng.normal((2, -9, 2), 3), *bones[1:])])
    if pose.thumb == "across":
        target = rng.uniform((-28, 36, 16), (16, 80, 42))
    elif pose.thumb == "touching":
        target = finger[3] + np.array([2, -8, 5]) + rng.normal(0, 3, 3)
    else:
        along = rng.uniform(0.3, 1.1)
        target = finger[1] + along * (finger[2] - finger[1]) + np.array([0, -5, 14]) + rng.normal(0, 5, 3)
    reach_over = np.clip((20 - target[0]) / 45, 0, 1)
    joint = base + bones[0] * _heading(rng.uniform(12, 36) - 32 * reach_over, rng.uniform(22, 48))
    return np.array([base, joint, *_reach(joint, target, bones[1], bones[2])])


def _reach(start: np.ndarray, target: np.ndarray, first: float, second: float) -> list[np.ndarray]:
    """The joint and tip of two bones that get as near `target` as they can, bent away from the palm."""
    line = unit(target - start)
    span = np.clip(np.linalg.norm(target - start), 0.66 * (first + second), 0.995 * (first + second))
    along = (first**2 - second**2 + span**2) / (2 * span)
    away = np.array([0.7, 0.3, 0.6])
    away = unit(away - line * (away @ line))
    return [start + along * line + np.sqrt(first**2 - along**2) * away, start + span * line]
