import math
import queue
from concurrent.futures import ThreadPoolExecutor

import cv2
import numpy as np
import pytest

from gesture import Recognizer
from gesture.hands.colour import find_colour_hand, landmarks, network, palms
from gesture.sources.frame import Frame
from gesture.streaming.stream import Stream

pytestmark = pytest.mark.usefixtures("hand_networks")


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load()


@pytest.fixture(scope="module")
def photos(data):
    return {d: cv2.imread(str(min((data / "colour/hagrid" / d).iterdir()))) for d in ("1", "2", "4")}


def scene(*placed):
    """A 640×480 frame with each (photo, left edge, side) in it."""
    frame = np.full((480, 640, 3), 140, np.uint8)
    for photo, x, side in placed:
        frame[60 : 60 + side, x : x + side] = cv2.resize(photo, (side, side), interpolation=cv2.INTER_AREA)
    return frame


@pytest.mark.parametrize("quarters", range(4))
@pytest.mark.parametrize("mirrored", [False, True])
def test_either_hand_at_any_rotation(recognizer, photos, quarters, mirrored):
    upright = find_colour_hand(photos["2"])
    photo = np.rot90(photos["2"][:, ::-1] if mirrored else photos["2"], -quarters)
    (prediction,), (hand,) = recognizer.examine(Frame(photo, "colour"))
    expected = (-upright.angle if mirrored else upright.angle) + quarters * math.pi / 2
    assert prediction.label == "2"
    assert abs(math.remainder(hand.angle - expected, math.tau)) < 0.15
    assert hand.flipped == (upright.flipped != mirrored)


def test_a_large_photo_gives_the_same_box_in_its_own_pixels(photos):
    small = scene((photos["4"], 300, 300))
    large = cv2.resize(small, None, fx=7, fy=7)
    np.testing.assert_allclose(np.divide(find_colour_hand(large).box, 7), find_colour_hand(small).box, atol=8)


@pytest.mark.parametrize(("large", "small"), [("1", "4"), ("4", "1")])
def test_the_larger_of_two_hands_counts(recognizer, photos, large, small):
    prediction = recognizer.predict(scene((photos[small], 10, 190), (photos[large], 270, 360)))
    assert prediction.label == large
    assert prediction.box[0] >= 260


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (3000, 1), (480, 640)])
def test_noise_of_any_size_has_no_hand(shape):
    assert find_colour_hand(np.random.default_rng(0).integers(0, 255, (*shape, 3), np.uint8)) is None


def test_stages_are_pictured_on_request_only(photos):
    assert find_colour_hand(photos["1"]).stages == {}
    assert list(find_colour_hand(photos["1"], explain=True).stages) == ["Hand region", "Landmarks"]


def test_threads_do_not_disturb_each_other(photos):
    frames = list(photos.values()) * 3
    with ThreadPoolExecutor(3) as pool:
        for frame, hand in zip(frames, list(pool.map(find_colour_hand, frames)), strict=True):
            np.testing.assert_array_equal(hand.patch, find_colour_hand(frame).patch)


def test_opencv_answers_as_litert_does_and_neither_prints(photos, monkeypatch, capfd):
    hands = []
    for runner in (network.litert_runner, network.opencv_runner):
        monkeypatch.setattr(network, "litert_runner", runner)
        for module in (palms, landmarks):
            monkeypatch.setattr(module._network, "_idle", queue.SimpleQueue())
        hands.append(find_colour_hand(photos["2"]))
    np.testing.assert_allclose(hands[0].box, hands[1].box, atol=1)
    assert np.abs(hands[0].patch - hands[1].patch).mean() < 1e-4
    assert capfd.readouterr() == ("", "")


def play(recognizer, frames):
    stream = Stream(recognizer)
    return [stream.step(Frame(pixels, "colour", index=i, time=i / 10)) for i, pixels in enumerate(frames)]


def test_a_still_hand_is_read_less_often_and_a_change_is_seen_at_once(recognizer, photos):
    steps = play(recognizer, [scene((photos[digit], 200, 300)) for digit in "2" * 7 + "4" * 3])
    assert steps[4].hands[0] is steps[3].hands[0] is not steps[0].hands[0]
    assert steps[7].hands[0] is not steps[6].hands[0]
    assert [step.prediction.frame for step in steps] == list(range(10))
    assert [steps[i].prediction.label for i in (6, 9)] == ["2", "4"]


def test_a_more_prominent_hand_takes_over_a_stream(recognizer, photos):
    first, second = (photos["1"], 10, 190), (photos["4"], 270, 360)
    steps = play(recognizer, [scene(first)] * 15 + [scene(first, second)] * 22 + [scene()])
    assert [step.event.label for step in steps if step.event] == ["1", "4"]
    assert steps[-1].prediction.status == "no_hand"
