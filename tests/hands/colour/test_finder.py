import math
import queue
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest
from hands.plain_scenes import hand_in
from rendered_photos import photo_of, webcam_frame

from gesture import Recognizer
from gesture.drawing import stage_pictures
from gesture.hands.colour import landmarks, network, palms
from gesture.sources.frame import Frame

pytestmark = pytest.mark.usefixtures("hand_networks")


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load()


@pytest.fixture(scope="module")
def photos():
    return {digit: photo_of(digit) for digit in "124"}


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_either_hand_at_any_rotation(recognizer, photos, quarters, mirrored):
    upright = hand_in(photos["2"])
    photo = np.rot90(photos["2"][:, ::-1] if mirrored else photos["2"], -quarters)
    (prediction,), (hand,) = recognizer.examine(Frame(photo, "colour"))
    expected = (-upright.angle if mirrored else upright.angle) + quarters * math.pi / 2
    assert prediction.label == "2"
    assert abs(math.remainder(hand.angle - expected, math.tau)) < 0.15
    assert hand.flipped == (upright.flipped != mirrored)


def test_a_large_photo_gives_the_same_box_in_its_own_pixels(photos):
    small = webcam_frame((photos["4"], 300, 300))
    large = cv2.resize(small, None, fx=7, fy=7)
    np.testing.assert_allclose(np.divide(hand_in(large).box, 7), hand_in(small).box, atol=8)


@pytest.mark.parametrize(("large", "small"), [("1", "4"), ("4", "1")])
def test_the_larger_of_two_hands_counts(recognizer, photos, large, small):
    prediction = recognizer.predict(webcam_frame((photos[small], 10, 190), (photos[large], 270, 360)))
    assert prediction.label == large
    assert prediction.box[0] >= 260


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 1), (480, 640)])
def test_noise_of_any_size_has_no_hand(shape):
    assert hand_in(np.random.default_rng(0).integers(0, 255, (*shape, 3), np.uint8)) is None


def test_each_stage_is_pictured(photos):
    stages = stage_pictures(Frame(photos["1"], "colour"), 1)
    assert list(stages) == ["Colour", "Hand region", "Landmarks", "Patch", "HOG"]


def test_threads_do_not_disturb_each_other(photos):
    frames = list(photos.values()) * 3
    with ThreadPoolExecutor(3) as pool:
        for frame, hand in zip(frames, list(pool.map(hand_in, frames)), strict=True):
            np.testing.assert_array_equal(hand.patch, hand_in(frame).patch)


def test_opencv_answers_as_litert_does_and_neither_prints(photos, monkeypatch, capfd):
    hands = []
    for runner in (network.litert_runner, network.opencv_runner):
        monkeypatch.setattr(network, "litert_runner", runner)
        for module in (palms, landmarks):
            monkeypatch.setattr(module._network, "_idle", queue.SimpleQueue())
        hands.append(hand_in(photos["2"]))
    np.testing.assert_allclose(hands[0].box, hands[1].box, atol=1)
    assert np.abs(hands[0].patch - hands[1].patch).mean() < 1e-4
    assert capfd.readouterr() == ("", "")


def test_two_hands_come_from_left_to_right_and_one_hand_is_not_counted_twice(recognizer, photos):
    both = recognizer.predict_hands(webcam_frame((photos["4"], 10, 220), (photos["1"], 270, 360)))
    assert [(one.hand, one.label) for one in both] == [(1, "4"), (2, "1")]
    assert [one.label for one in recognizer.predict_hands(webcam_frame((photos["4"], 100, 400)))] == ["4"]
    assert [(one.hand, one.status) for one in recognizer.predict_hands(webcam_frame())] == [(None, "no_hand")]
