"""Rendered hands and frames to teach with."""

import shutil
from dataclasses import replace

import numpy as np

from gesture.bundled import bundled
from gesture.hands.colour.version_1 import draw_patch
from gesture.hands.hand import Hand
from gesture.render.poses import named_pose
from gesture.render.skeleton import landmarks, rotation
from gesture.training.assess import answers
from gesture.training.samples import Sample


def as_hand(patch, angle=0.0, flipped=False):
    return Hand(patch, (0, 0, 1, 1), np.zeros((3, 2)), angle, (0.5, 0.5), flipped=flipped)


def _held(joints, angle, flipped):
    in_frame = joints * (-1 if flipped else 1, -1, -1) @ rotation(2, angle).T
    return replace(as_hand(draw_patch(joints), angle, flipped), joints=in_frame)


def drawn(form, label=None, count=12, *, seed=0, degrees=0, flipped=False, person="", take=""):
    """Samples as the colour route would find them."""
    rng = np.random.default_rng([seed, *form.encode()])
    skeletons = [landmarks(named_pose(form, rng), rng) for _ in range(count)]
    hands = [_held(joints, np.radians(degrees + rng.normal(0, 8)), flipped) for joints in skeletons]
    return [Sample(hand, label or form, person, take) for hand in hands]


def accuracy(classifier, samples):
    return np.mean(
        [answer == s.label for answer, s in zip(answers(classifier, samples), samples, strict=True)]
    )


def copy_samples(root, digits_by_label, count=6):
    """A labelled folder of the bundled depth frames."""
    for label, digit in digits_by_label.items():
        (root / label).mkdir(parents=True)
        for file in sorted(bundled(f"samples/{digit}").iterdir())[:count]:
            shutil.copy(file, root / label)
    return root
