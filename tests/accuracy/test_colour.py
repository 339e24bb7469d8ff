"""The shipped model on real photos, with no option set."""

import numpy as np
import pytest
from bad_light import digit_photos, read_in

from gesture import Recognizer
from gesture.hands.colour.version_1 import draw_patch
from gesture.hands.hand import Hand
from gesture.render.poses import DIGITS, named_pose
from gesture.sources.frame import Frame
from gesture.tracking.search import Detections
from rebuild.colour_hands import reported_joints


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load()


@pytest.fixture(scope="module")
def answers(recognizer, data, hand_networks):
    """The true label and the answer of each photo that has one of `labels`."""

    def of(sets, labels):
        files = [f for name in sets for label in labels for f in (data / "colour" / name).glob(f"{label}/*")]
        predictions = [recognizer.predict(file) for file in files]
        assert [p.message for p in predictions if p.status == "error"] == []
        return [(file.parent.name, p.label) for file, p in zip(files, predictions, strict=True)]

    return of


def test_digits(answers):
    digits = answers(["ankara", "hagrid", "webcam"], DIGITS)
    assert len(digits) == 659
    assert sum(truth == label for truth, label in digits) >= 652


def test_other_shapes_are_seldom_called_a_digit(answers):
    others = answers(["ankara", "hagrid", "webcam"], ["other"])
    assert len(others) == 81
    assert sum(label is not None for _, label in others) <= 1


def test_rooms_are_never_called_a_digit(answers):
    assert answers(["rooms"], ["none"]) == [("none", None)] * 20


@pytest.mark.parametrize("form", ["horns", "thumb+index", "thumb+little", "little"])
def test_rendered_near_misses_are_seldom_called_a_digit(recognizer, form):
    rng = np.random.default_rng(31_337)
    patches = [draw_patch(reported_joints(named_pose(form, rng), rng)) for _ in range(300)]
    hands = [Hand(patch, (0, 0, 1, 1), np.zeros((1, 2)), 0.0, (0.5, 0.5)) for patch in patches]
    frame = Frame(np.zeros((1, 1, 3), np.uint8), "colour")
    statuses = [prediction.status for prediction in recognizer.name_hands(frame, Detections(hands))]
    assert statuses.count("unknown") >= 0.97 * len(hands)


@pytest.mark.parametrize(
    ("light", "least"),
    [
        ("a tenth of the light", 112),
        ("a red lamp", 115),
        ("night vision", 96),
        ("an emitter's dots", 93),
        ("blue gloves", 100),
        ("white gloves", 103),
        ("black gloves", 97),
    ],
)
def test_digits_in_bad_light(recognizer, data, hand_networks, light, least):
    photos = digit_photos(data, "hagrid", "webcam")[::3]
    assert len(photos) == 117
    assert read_in(light, recognizer, photos)[0] >= least
