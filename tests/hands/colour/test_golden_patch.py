"""Stored models depend on the colour drawing. If this fails, add a patch version; never renew the file."""

from pathlib import Path

import numpy as np
import pytest

from gesture.hands import finder_for
from gesture.hands.colour import landmarks
from gesture.hands.colour.network import Square
from gesture.hands.colour.palms import palm_in
from gesture.hands.colour.version_1 import draw_patch
from gesture.hands.finder import Proposal
from gesture.render.skeleton import rotation
from gesture.sources.frame import Frame

# Rendered skeletons in the form of the landmark network's two outputs, and what they were drawn as.
GOLDEN = dict(np.load(Path(__file__).with_name("golden_patches_1.npz")))
PHOTO = np.zeros((300, 400, 3), np.uint8)


@pytest.mark.parametrize("index", range(len(GOLDEN["patches"])))
def test_the_networks_answer_is_drawn_as_it_always_was(index, monkeypatch):
    outputs = [GOLDEN["seen"][index], np.ones(1), np.ones(1), GOLDEN["metric"][index]]
    monkeypatch.setattr(landmarks, "_network", lambda bgr, square: outputs)
    finder, palm = finder_for(Frame(PHOTO, "colour"), 1), palm_in(Square(np.array([200.0, 150.0]), 250, 0.4))
    hand = finder.hand(finder.refine(Proposal(palm, "plain")))
    assert hand.patch.dtype == np.float32
    np.testing.assert_allclose(hand.patch, GOLDEN["patches"][index], atol=2e-3)


@pytest.mark.parametrize("mirror", [1, -1])
def test_place_size_direction_and_side_do_not_show(mirror):
    joints = GOLDEN["metric"][0].reshape(21, 3).astype(float)
    moved = joints * (mirror, 1, 1) @ rotation(0, 1.0) @ rotation(2, 2.5) * 7 + (30, -4, 9)
    np.testing.assert_allclose(draw_patch(moved), draw_patch(joints), atol=1e-3)


@pytest.mark.parametrize("joints", [np.zeros((21, 3)), np.outer(np.arange(21.0), (0, 1, 0))])
def test_a_collapsed_skeleton_still_gives_a_patch(joints):
    patch = draw_patch(joints)
    assert patch.shape == (64, 64)
    assert 0 <= patch.min() < patch.max() <= 1
