"""What `watch` enters on the real clips, with the shipped model and no option set."""

import pytest
from entries import KINDS, everyday_clips, median_delay, posed_clips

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


@pytest.mark.parametrize(("kind", "digits", "most_false"), [("depth", 5, 1), ("colour", 8, 2)])
def test_ordinary_life_enters_its_digits_and_little_else(recognizer, data, kind, digits, most_false):
    clips = everyday_clips(recognizer, data, kind)
    assert sum(len(clip.digits) for clip in clips) == digits
    assert [clip.clip for clip in clips if clip.missed] == []
    assert sum(clip.false for clip in clips) <= most_false
