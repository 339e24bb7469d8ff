"""Patch version 3 marks which fingers are extended."""

import numpy as np
import pytest
from hands.plain_scenes import scene

from gesture import Recognizer
from gesture.hands import finder_for
from gesture.hands.depth.version_3 import STRAIGHT
from gesture.sources.frame import Frame
from gesture.tracking.search import find_poses


@pytest.mark.parametrize("roll", [0, 2])
@pytest.mark.parametrize(
    ("form", "marked"),
    [
        ("index", [True, False, False]),
        ("hook", [False, False, False]),
        ("thumb", [False, True, False]),
        ("little", [False, False, True]),
        ("five", [True, True, True]),
    ],
)
def test_a_straight_finger_a_thumb_and_a_little_finger_have_their_own_marks(form, marked, roll):
    (pose,), _ = find_poses(finder_for(Frame(scene(form, roll)[0], "depth"), 3), 1, False)
    assert [np.count_nonzero(marks > 0.5) > 20 for marks in pose.cutout.drawing[STRAIGHT:]] == marked


@pytest.mark.parametrize(
    ("form", "digit"), [("index", "1"), ("hook", None), ("thumb", None), ("little", None)]
)
def test_of_the_shapes_with_one_thing_sticking_out_only_the_index_is_a_digit(form, digit):
    prediction = Recognizer.load().predict(scene(form)[0])
    assert (prediction.status, prediction.label) == ("ok" if digit else "unknown", digit)
