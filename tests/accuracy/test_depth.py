"""The shipped depth model, with no options. Floors only rise; docs/accuracy.md has the figures."""

import numpy as np
import pytest
from distortions import DISTORTIONS, judge_distorted
from recordings import SETS, count_right, judge, rate_of, showing, watch_clips

from gesture import Recognizer
from gesture.bundled import bundled
from gesture.render.poses import DIGITS

# Digits right, of 150 and of 75.
DISTORTED = {
    "mirrored": {"senz3d": 150, "kinect2": 71},
    "turned 35°": {"senz3d": 149, "kinect2": 72},
    "turned 90°": {"senz3d": 150, "kinect2": 69},
    "turned 180°": {"senz3d": 150, "kinect2": 69},
    "halved": {"senz3d": 150, "kinect2": 70},
    "doubled": {"senz3d": 148, "kinect2": 69},
    "inverted": {"senz3d": 150, "kinect2": 71},
    "re-quantised to 128 levels": {"senz3d": 148, "kinect2": 72},
    "5% holes": {"senz3d": 149, "kinect2": 66},
    "an object nearer than the hand": {"senz3d": 149, "kinect2": 67},
}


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
    assert count_right(judged) >= 145
    assert sum(path.stat().st_size for path in bundled("samples").rglob("*.png")) <= 8e6


@pytest.mark.parametrize(
    ("name", "floor", "total"),
    [("senz3d", 150, 150), ("kinect2", 71, 75), ("asl-digits", 115, 120), ("kinect1", 49, 50)],
)
def test_digits(sets, name, floor, total):
    digits = showing(sets[name], *DIGITS)
    assert len(digits) == total
    assert count_right(digits) >= floor


@pytest.mark.parametrize(("truth", "most", "total"), [("other", 0, 164), ("none", 1, 74)])
def test_frames_without_a_digit_are_rarely_called_one(sets, truth, most, total):
    judged = across(sets, truth)
    assert len(judged) == total
    assert total - count_right(judged) <= most


def test_no_frame_ends_in_error(sets):
    assert not [
        one.frame.path for judged in sets.values() for one in judged if one.prediction.status == "error"
    ]


def test_confident_answers_are_right_and_common(sets):
    sure = [one for judged in sets.values() for one in judged if one.sure]
    assert len(sure) - count_right(sure) <= 2
    assert np.mean([one.sure for one in across(sets, *DIGITS)]) >= 0.9


@pytest.mark.parametrize("distortion", DISTORTIONS)
@pytest.mark.parametrize("name", ["senz3d", "kinect2"])
def test_distorted_digits(recognizer, sets, name, distortion):
    digits = showing(sets[name], *DIGITS)
    changed = judge_distorted(recognizer, digits, distortion)
    assert all(one.prediction.status != "error" for one in changed)
    assert count_right(changed) >= DISTORTED[distortion][name]


def test_held_digits_in_the_clips(recognizer, data):
    clips = watch_clips(recognizer, data / "video", "depth")
    assert len(clips) == 12
    assert rate_of(clips) == 1
