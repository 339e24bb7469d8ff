"""A hand of random build, set before a camera."""

from dataclasses import dataclass

import numpy as np

from gesture.render.capsules import Camera, moved
from gesture.render.hand_model import PALM_CENTRE, PALM_RADIUS, forearm_capsules, hand_capsules
from gesture.render.poses import FREE_THUMBS, Pose
from gesture.render.skeleton import KNUCKLES, WRIST, landmarks
from gesture.render.stance import Stance, View, random_stance

_FINGERS_PULL = 0.35  # on the hand's direction, each, beside the palm's 1
_THUMB_PULL = 0.5  # of a thumb that is raised alone


@dataclass(frozen=True, eq=False)
class Truth:
    """Where a rendered hand is. Lengths are in pixels."""

    x: float
    y: float
    radius: float  # of the palm
    angle: float  # radians clockwise from up
    joints: np.ndarray  # (21, 2)

    def shows(self, pose: Pose) -> bool:
        """Whether `pose` can be made out from here: what is raised stands clear of what is not."""
        reach = np.linalg.norm(self.joints[1:] - (self.x, self.y), axis=1).reshape(5, 4) / self.radius
        thumb, fingers = reach[0, 3], reach[1:]
        if pose.thumb in FREE_THUMBS and thumb < 1.6:
            return False
        folded = fingers[~pose.raised].max(initial=1)
        return not pose.raised.any() or bool(fingers[pose.raised, 3].mean() > folded + 0.5)


@dataclass(frozen=True, eq=False)
class PlacedHand:
    """In the camera's space."""

    truth: Truth
    capsules: np.ndarray
    palm: np.ndarray
    wrist: np.ndarray
    stance: Stance
    size: float  # 1 is an adult's
    extension: np.ndarray  # (5,) from the wrist to each tip, in palm radii

    def in_space(self, points: np.ndarray) -> np.ndarray:
        """`points` of the skeleton's space."""
        return self.wrist + points @ self.stance.turn.T * self.size

    def forearm(self, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """Its capsules and its elbow."""
        capsules, elbow = forearm_capsules(self.stance.to_elbow, rng)
        return moved(capsules, self.stance.turn, self.wrist, self.size), self.in_space(elbow)


def place_hand(
    pose: Pose, view: View, camera: Camera, palm: np.ndarray, size: float, rng: np.random.Generator
) -> PlacedHand:
    stance = random_stance(view, palm, rng)
    wrist = palm - stance.turn @ PALM_CENTRE * size
    joints = landmarks(pose.strained(stance.strain), rng)
    capsules = moved(hand_capsules(joints, rng), stance.turn, wrist, size)
    pixels = camera.project(wrist + joints @ stance.turn.T * size)
    x, y = camera.project(palm)
    truth = Truth(x, y, PALM_RADIUS * size * camera.focal / palm[2], _direction(pose, joints, pixels), pixels)
    extension = np.linalg.norm(joints[4::4], axis=1) / PALM_RADIUS
    return PlacedHand(truth, capsules, palm, wrist, stance, size, extension)


def _direction(pose: Pose, joints: np.ndarray, pixels: np.ndarray) -> float:
    """Straight fingers or a lone thumb count too: in a steep view, wrist and knuckles all but coincide."""
    lengths = np.linalg.norm(np.diff(joints[5:].reshape(4, 4, 3), axis=1), axis=2).sum(axis=1)
    straightness = np.linalg.norm(joints[8::4] - joints[KNUCKLES], axis=1) / lengths
    weights = _FINGERS_PULL * np.clip((straightness - 0.8) / 0.15, 0, 1)
    knuckles = pixels[KNUCKLES].mean(axis=0)
    pull = weights @ (pixels[8::4] - pixels[KNUCKLES])
    if pose.form == "thumb":
        pull += _THUMB_PULL * (pixels[4] - knuckles)
    x, y = knuckles - pixels[WRIST] + pull
    return float(np.arctan2(x, -y))
