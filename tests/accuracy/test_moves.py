"""What `watch --moves` gives on real clips, and on rendered ones through the whole route."""

import pytest
from real_moves import DESK, entries, false_in_life, wrong_moves
from rendered_moves import ACTS, mistakes

from gesture import Recognizer

pytestmark = pytest.mark.usefixtures("hand_networks")


@pytest.fixture(scope="module")
def signs():
    return Recognizer.load("signs")


def test_swipes_and_thumbs_at_a_desk_come_in_order_and_alone(signs, data):
    assert entries(signs, data / "clips/colour/desk-swipes.mp4") == DESK


def test_slides_and_circles_across_a_room_give_their_own_steps_and_no_others(signs, data):
    assert len(list((data / "moves").iterdir())) == 10
    assert wrong_moves(signs, data) == {}


def test_people_who_talk_and_work_make_hardly_a_sign_or_swipe(signs, data):
    false = false_in_life(signs, data)
    assert len(false) <= 1, false


@pytest.mark.slow
@pytest.mark.parametrize("act", ACTS)
@pytest.mark.parametrize("kind", ["depth", "colour"])
def test_rendered_moves_at_random_speeds_with_blur_gaps_and_returns(kind, act):
    assert mistakes(Recognizer.load(), kind, act, count=10) == []
