"""A taught gesture holds near the directions in which it was taught."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from drawn_hands import accuracy, drawn

import gesture
from gesture.model.pointing import pointing
from gesture.training.directions import fit_directions
from gesture.training.extension import ExtendingLearner
from gesture.training.teach import teach_classifier

UP, SIDEWAYS, DOWN = -90, 0, 90  # where the knuckles point, for a thumb on their right


def extended(base, samples):
    learner, everything = ExtendingLearner(samples, "colour", base), np.arange(len(samples))
    return learner.fit(everything, learner.choose(everything))


def hand(form, facing=None, **options):
    return replace(drawn(form, count=1, seed=1, **options)[0].hand, facing=facing)


@pytest.fixture(scope="module")
def shipped():
    return gesture.Recognizer.load().classifiers["colour"]


@pytest.fixture(scope="module", params=["afresh", "extended"])
def thumbs_up(request, shipped):
    samples = drawn("thumb", "up", degrees=UP)
    if request.param == "extended":
        return extended(shipped, samples)
    return teach_classifier(samples + drawn("five"), "colour")


def test_a_thumb_up_holds_when_tilted_or_mirrored_and_in_no_other_direction(thumbs_up):
    for degrees, flipped in [(UP - 30, False), (UP + 30, False), (-UP, True)]:
        assert accuracy(thumbs_up, drawn("thumb", "up", seed=1, degrees=degrees, flipped=flipped)) >= 0.9
    for degrees, flipped in [(DOWN, False), (UP, True), (SIDEWAYS + 10, False)]:
        others = drawn("thumb", "other", seed=1, degrees=degrees, flipped=flipped)
        assert accuracy(thumbs_up, others) == 1
        assert thumbs_up.probability_rows([s.hand for s in others]).sum(axis=1) == pytest.approx(1)


def test_a_gesture_that_was_taught_at_many_angles_holds_at_all(shipped):
    classifier = extended(
        shipped, [s for turn in range(4) for s in drawn("horns", count=4, seed=turn + 2, degrees=60 * turn)]
    )
    for degrees in range(-180, 180, 45):
        assert accuracy(classifier, drawn("horns", seed=1, degrees=degrees)) >= 0.9


def test_a_stray_frame_opens_no_direction():
    samples = drawn("five", count=19) + drawn("five", count=1, degrees=180)
    assert max(fit_directions(samples, np.arange(20), mirror=True)["five"].degrees) < 50


def test_a_digit_keeps_its_shape_where_a_new_gesture_was_not_taught(shipped):
    classifier = extended(shipped, drawn("index", "point", 30, degrees=100))
    assert accuracy(classifier, drawn("index", "point", seed=1, degrees=100)) >= 0.8
    assert accuracy(classifier, drawn("index", "1", seed=1)) >= 0.9


def test_a_thumb_down_can_be_added_later(thumbs_up):
    classifier = extended(thumbs_up, drawn("thumb", "down", degrees=DOWN))
    for label, degrees in [("up", UP), ("down", DOWN)]:
        assert accuracy(classifier, drawn("thumb", label, seed=1, degrees=degrees)) >= 0.9


def test_teaching_a_gesture_again_adds_directions(thumbs_up):
    classifier = extended(thumbs_up, drawn("thumb", "up", seed=2, degrees=DOWN))
    for degrees in (UP, DOWN):
        assert accuracy(classifier, drawn("thumb", "up", seed=1, degrees=degrees)) >= 0.9


def test_a_hand_is_as_taught_only_with_its_palm_turned_as_it_was(shipped):
    classifier = extended(shipped, [replace(s, hand=replace(s.hand, facing=0.9)) for s in drawn("fist")])
    poses = [
        hand("fist", 1.0),
        hand("fist", 0.7),
        hand("fist"),
        hand("fist", 0.1),
        hand("fist", 1, degrees=90),
    ]
    assert [classifier.taught_pose("fist", one) for one in poses] == [True, True, True, False, False]
    assert classifier.probabilities([poses[3]])[0]["fist"] > 0.5
    assert classifier.taught_pose("5", hand("five")) is None


def test_an_adapted_digit_holds_in_any_direction_and_is_shown_as_it_was_taught(shipped):
    classifier = extended(shipped, drawn("five", "5", degrees=180))
    assert accuracy(classifier, drawn("five", "5", seed=1)) >= 0.9
    assert [classifier.taught_pose("5", hand("five", degrees=turn)) for turn in (180, 0)] == [True, None]


def test_a_stored_gesture_is_as_taught_as_far_as_its_release_noted():
    stored = gesture.Recognizer.load(Path(__file__).parents[1] / "model/stored/format-1.npz").classifiers[
        "depth"
    ]
    stored = replace(stored, hanging=frozenset({"down"}))
    answers = [
        [stored.taught_pose(label, hand("five", degrees=turn)) for turn in (0, 90, 180)]
        for label in ("up", "down")
    ]
    assert answers == [[True, True, False], [True, True, True]]


@pytest.mark.parametrize("degrees", [0, 70, -135, 180])
def test_a_silhouette_points_along_its_thumb_and_a_fist_along_its_knuckles(degrees):
    fist = cv2.circle(np.zeros((200, 200), np.uint8), (100, 100), 36, 1, cv2.FILLED)
    tip = 100 + 75 * np.array([np.sin(np.radians(degrees)), -np.cos(np.radians(degrees))])
    thumb = cv2.line(fist.copy(), (100, 100), tip.astype(int).tolist(), 1, 18)
    for mask, expected in [(thumb, degrees), (fist, degrees - 90)]:
        outline = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)[0][0][:, 0]
        seen = replace(hand("fist"), joints=None, outline=outline, angle=np.radians(degrees - 90))
        assert abs((pointing(seen) - expected + 180) % 360 - 180) < 12
