"""Two hands in real frames, with the shipped model."""

import pytest
from two_hands import SETS, both_right, one_handed, photographed, reported_two, side_by_side

from gesture import Recognizer

pytestmark = pytest.mark.usefixtures("hand_networks")

LEAST_RIGHT = {"ankara": 25, "hagrid": 25, "webcam": 23, "senz3d": 25, "kinect2": 25, "kinect1": 25}


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load()


@pytest.mark.parametrize(("kind", "name"), [(kind, name) for kind in SETS for name in SETS[kind]])
def test_two_frames_side_by_side(recognizer, data, kind, name):
    assert both_right(recognizer, list(side_by_side(data / kind / name))) >= LEAST_RIGHT[name]


def test_photos_of_two_hands(recognizer, data):
    assert both_right(recognizer, list(photographed(data))) == 14


@pytest.mark.parametrize(("kind", "every", "count"), [("colour", 3, 197), ("depth", 2, 75)])
def test_one_hand_is_not_counted_twice(recognizer, data, kind, every, count):
    files = one_handed(data, kind)[::every]
    assert (len(files), reported_two(recognizer, files)) == (count, 0)
