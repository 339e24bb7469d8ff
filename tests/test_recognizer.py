from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

import gesture
from gesture.bundled import bundled
from gesture.sources import read_frame

FIVES = sorted(bundled("samples/5").iterdir())[:8]


@pytest.fixture(scope="module")
def recognizer():
    return gesture.Recognizer.load()


@pytest.fixture(scope="module")
def five(recognizer):
    return next(file for file in FIVES if recognizer.predict(file).label == "5")


def test_every_public_name_exists():
    assert all(getattr(gesture, name).__name__ == name for name in gesture.__all__)


def test_a_path_and_its_array_give_one_answer(recognizer, five):
    prediction = recognizer.predict(str(five))
    assert prediction.path == str(five)
    assert list(prediction.probabilities) == [*recognizer.labels, "other"] == [*"12345", "other"]
    assert prediction.confidence == max(prediction.probabilities.values())
    assert recognizer.predict(read_frame(five).pixels) == replace(prediction, path=None)


def test_a_hand_below_the_confidence_asked_for_is_unknown(recognizer, five):
    prediction = recognizer.predict(five, min_confidence=1)
    assert (prediction.status, prediction.label) == ("unknown", None)
    assert prediction.box == recognizer.predict(five).box
    with pytest.raises(gesture.InputError, match="between 0 and 1"):
        recognizer.predict(five, min_confidence=50)


def test_a_wall_has_no_hand(recognizer):
    assert recognizer.predict(np.full((240, 320), 2000, np.uint16)) == gesture.Prediction(status="no_hand")


@pytest.mark.parametrize("x", ["missing.png", "", None, np.zeros(5), np.zeros((0, 0)), [[1], [2, 3]]])
def test_unusable_input_is_an_error_with_a_message(recognizer, x):
    prediction = recognizer.predict(x)
    assert prediction.status == "error"
    assert prediction.message


def test_a_missing_classifier_is_an_error_that_names_both_kinds(recognizer, five):
    prediction = gesture.Recognizer({"colour": recognizer.classifiers["colour"]}).predict(five)
    assert prediction.status == "error"
    assert "a depth frame, but the model was trained on colour frames" in prediction.message


def test_threads_can_share_a_recognizer(recognizer):
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(gesture.Recognizer.load().predict, FIVES)) == list(
            map(recognizer.predict, FIVES)
        )
