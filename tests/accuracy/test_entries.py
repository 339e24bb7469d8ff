"""What `watch` enters on the real clips, with the shipped model and no option set."""

import pytest
from entries import KINDS, acted_clips, everyday_clips, life_clips, median_delay, posed_clips, raised_backs

from gesture import Recognizer

pytestmark = pytest.mark.usefixtures("hand_networks")


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load()


@pytest.mark.parametrize("pace", [1.0, 1.5])
@pytest.mark.parametrize("kind", KINDS)
def test_every_posed_digit_is_entered_promptly_and_no_other(recognizer, data, kind, pace):
    clips = posed_clips(recognizer, data, kind, pace)
    assert sum(len(clip.digits) for clip in clips) == 26
    assert [clip.entered for clip in clips] == [clip.digits for clip in clips]
    assert median_delay(clips) <= 0.3


@pytest.mark.parametrize(("kind", "digits", "most_false"), [("depth", 5, 1), ("colour", 8, 0)])
def test_ordinary_life_enters_its_digits_and_little_else(recognizer, data, kind, digits, most_false):
    clips = everyday_clips(recognizer, data, kind)
    assert sum(len(clip.digits) for clip in clips) == digits
    assert [clip.clip for clip in clips if clip.missed] == []
    assert sum(clip.false for clip in clips) <= most_false


@pytest.mark.parametrize(("kind", "least", "most_false"), [("depth", 10, 1), ("colour", 11, 0)])
def test_many_people_enter_their_digits_and_hardly_any_by_touching_their_faces(
    recognizer, data, kind, least, most_false
):
    clips = acted_clips(recognizer, data, kind)
    assert (len(clips), sum(len(clip.digits) for clip in clips)) == (27, 12)
    assert 12 - sum(clip.missed for clip in clips) >= least
    assert sum(clip.false for clip in clips) <= most_false


def test_people_who_talk_and_work_enter_nothing(recognizer, data):
    clips = life_clips(recognizer, data)
    assert sum(clip.seconds for clip in clips) > 9.7 * 60
    assert {clip.clip: clip.entered for clip in clips if clip.entered} == {}


def test_the_back_of_a_raised_hand_is_entered(recognizer, data):
    clips = raised_backs(recognizer, data)
    assert (len(clips), sum(clip.false for clip in clips)) == (10, 0)
    assert sum(clip.missed for clip in clips) <= 1
