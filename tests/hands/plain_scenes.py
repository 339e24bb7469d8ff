"""Depth frames whose right answer is known, for the finders' tests."""

import numpy as np

from gesture.render.capsules import Camera, draw_capsules, moved
from gesture.render.hand_model import forearm_capsules, hand_capsules
from gesture.render.poses import named_pose
from gesture.render.skeleton import landmarks, rotation
from gesture.sources.frame import Frame
from gesture.tracking.search import find_hands

CAMERA = Camera(320, 240, 300)


def scene(form="five", roll=0.0, wall=1500, place=(0, 0, 600)):
    """Millimetres of a hand on its forearm, and the mask of the hand alone."""
    rng = np.random.default_rng(1)
    turn = rotation(2, roll) @ np.diag([1.0, -1, -1])
    wrist = np.array(place) - turn @ (0, 60, 0)
    depth = np.full((240, 320), wall, np.float32)
    draw_capsules(
        depth, moved(hand_capsules(landmarks(named_pose(form, rng), rng), rng), turn, wrist), CAMERA
    )
    hand = depth < wall
    draw_capsules(depth, moved(forearm_capsules(rotation(0, 0.3) @ (0, -1, 0), rng)[0], turn, wrist), CAMERA)
    return np.rint(depth + rng.normal(0, 1, depth.shape)).astype(np.uint16), hand


def box_of(mask):
    rows, columns = np.nonzero(mask)
    return columns.min(), rows.min(), np.ptp(columns) + 1, np.ptp(rows) + 1


NOISE = np.random.default_rng(0).normal(size=(240, 320))
EMPTY = {
    "zeros": np.zeros((240, 320), np.uint16),
    "constant": np.full((240, 320), 900, np.uint16),
    "not a number": np.full((50, 50), np.nan),
    "one pixel": np.ones((1, 1), np.uint8),
    "one row": np.arange(500)[None],
    "bare wall": (2000 + 2 * NOISE).astype(np.uint16),
    "slanted wall": (2000 + 2 * NOISE + 3 * np.arange(320)).astype(np.uint16),
    "speckle": (128 + 40 * NOISE).clip(0, 255).astype(np.uint8),
}


def hands_in(pixels, near=None, version=None, **options):
    return find_hands(
        Frame(pixels, "depth" if pixels.ndim == 2 else "colour", near), version, **options
    ).hands


def hand_in(pixels, near=None, version=None):
    return next(iter(hands_in(pixels, near, version)), None)
