"""The shipped model on real photos that are set into a 1080p room, with no option set."""

import pytest
from across_the_room import STREAMS, is_entered, is_read, scenes

from gesture import Recognizer

pytestmark = pytest.mark.usefixtures("hand_networks")


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load()


@pytest.mark.parametrize(("length", "least"), [(82, 53), (55, 52)])
def test_a_far_hand_is_read_in_a_still(recognizer, data, length, least):
    read = [is_read(recognizer, scene) for scene in scenes(recognizer, data, length)]
    assert (len(read), sum(read) >= least) == (55, True), sum(read)


@pytest.mark.parametrize("length", [82, 55])
def test_a_far_hand_is_entered_within_two_seconds(recognizer, data, length):
    missed = [
        (number, how)
        for number, scene in enumerate(scenes(recognizer, data, length, every=8))
        for how in STREAMS
        if not is_entered(recognizer, scene, how)
    ]
    assert missed == []
