"""The shipped depth model, with no options. Floors only rise; docs/accuracy.md has the figures."""

import numpy as np
import pytest
from distortions import CORRUPTED_SETS, CORRUPTIONS, DISTORTIONS, judge_distorted
from recordings import SETS, count_right, judge, judge_letters, rate_of, showing, watch_clips

from gesture import Recognizer
from gesture.bundled import bundled
from gesture.render.poses import DIGITS

# Digits right, of 150 and of 75.
DISTORTED = {
    "mirrored": {"senz3d": 150, "kinect2": 73},
    "turned 35°": {"senz3d": 150, "kinect2": 72},
    "turned 90°": {"senz3d": 150, "kinect2": 72},
    "turned 180°": {"senz3d": 150, "kinect2": 72},
    "halved": {"senz3d": 150, "kinect2": 72},
    "doubled": {"senz3d": 150, "kinect2": 72},
    "inverted": {"senz3d": 149, "kinect2": 73},
    "re-quantised to 128 levels": {"senz3d": 150, "kinect2": 73},
    "5% holes": {"senz3d": 150, "kinect2": 71},
    "an object nearer than the hand": {"senz3d": 150, "kinect2": 73},
}
# Of 395.
CORRUPTED = {"enlarged": 387, "holes and shadows": 384, "near-bright JPEG": 385, "all three": 384}


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load()


@pytest.fixture(scope="module")
def sets(recognizer, data):
    return {name: judge(recognizer, data / "depth" / name) for name in SETS["depth"]}


def across(sets, *truths):
    return [one for judged in sets.values() for one in showing(judged, *truths)]


def test_rendered_samples(recognizer):
    judged = judge(recognizer, bundled("samples"))
    assert [len(showing(judged, digit)) for digit in DIGITS] == [30] * 5
    assert count_right(judged) >= 148
    assert sum(path.stat().st_size for path in bundled("samples").rglob("*.png")) <= 8e6


@pytest.mark.parametrize(
    ("name", "floor", "total"),
    [
        ("senz3d", 150, 150),
        ("kinect2", 73, 75),
        ("asl-digits", 115, 120),
        ("kinect1", 49, 50),
        ("car", 25, 25),
    ],
)
def test_digits(sets, name, floor, total):
    digits = showing(sets[name], *DIGITS)
    assert len(digits) == total
    assert count_right(digits) >= floor


@pytest.mark.parametrize(
    ("names", "most", "total"), [(("senz3d-signs", "kinect2", "kinect1"), 0, 164), (("car",), 4, 27)]
)
def test_other_hands_are_rarely_called_a_digit(sets, names, most, total):
    judged = [one for name in names for one in showing(sets[name], "other")]
    assert len(judged) == total
    assert total - count_right(judged) <= most


def test_letters_are_rarely_called_a_digit(recognizer, data):
    judged = judge_letters(recognizer, data / "depth/asl-letters")
    assert len(judged) == 520
    assert all(one.prediction.status != "error" for one in judged)
    assert len(judged) - count_right(judged) <= 23


def test_no_digit_and_no_hint_is_given_where_there_is_no_hand(sets):
    answers = [(one.prediction.status, one.prediction.message) for one in across(sets, "none")]
    assert len(answers) == 105
    assert set(answers) <= {("no_hand", None), ("unknown", None)}
    assert answers.count(("no_hand", None)) >= 104


def test_no_frame_ends_in_error(sets):
    assert not [
        one.frame.path for judged in sets.values() for one in judged if one.prediction.status == "error"
    ]


def test_confident_answers_are_right_and_common(sets):
    wrong = {name: sum(one.sure and not one.right for one in judged) for name, judged in sets.items()}
    assert wrong.pop("car") <= 4  # These are frames of one raised thumb.
    assert not any(wrong.values())
    assert np.mean([one.sure for one in across(sets, *DIGITS)]) >= 0.89


@pytest.mark.parametrize("distortion", DISTORTIONS)
@pytest.mark.parametrize("name", ["senz3d", "kinect2"])
def test_distorted_digits(recognizer, sets, name, distortion):
    digits = showing(sets[name], *DIGITS)
    changed = judge_distorted(recognizer, digits, distortion)
    assert all(one.prediction.status != "error" for one in changed)
    assert count_right(changed) >= DISTORTED[distortion][name]


@pytest.mark.parametrize("corruption", CORRUPTIONS)
def test_corrupted_digits(recognizer, sets, corruption):
    digits = [showing(sets[name], *DIGITS) for name in CORRUPTED_SETS]
    changed = [one for own in digits for one in judge_distorted(recognizer, own, corruption)]
    assert len(changed) == 395
    assert all(one.prediction.status != "error" for one in changed)
    assert count_right(changed) >= CORRUPTED[corruption]


def test_wrapped_digits(recognizer, sets):
    changed = judge_distorted(recognizer, showing(sets["kinect2"], *DIGITS), "wrapped")
    assert all(one.prediction.status != "error" for one in changed)
    assert count_right(changed) >= 72


def test_hands_that_are_too_close_are_told_so_and_never_named(recognizer, sets):
    changed = judge_distorted(recognizer, showing(sets["kinect2"], *DIGITS), "too close")
    assert {one.prediction.status for one in changed} <= {"no_hand", "unknown"}
    assert sum(one.told_to_move_back for one in changed) >= 65


def test_held_digits_in_the_clips(recognizer, data):
    clips = watch_clips(recognizer, data / "video", "depth")
    assert len(clips) == 12
    assert rate_of(clips) == 1
