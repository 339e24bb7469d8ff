import numpy as np
import pytest
from drawn_hands import accuracy, drawn

import gesture
from gesture.training.extension import ExtendingLearner
from gesture.training.report import ClassifierReport
from gesture.training.teach import teach_classifier

DIGIT_FORMS = {"1": "index", "2": "index+middle", "3": "index+middle+ring", "4": "four", "5": "five"}


def digits(**options):
    return [sample for label, form in DIGIT_FORMS.items() for sample in drawn(form, label, **options)]


def thumbs(**options):
    """One hand's thumb up and down: the knuckles point the same way in both."""
    up = drawn("thumb", "up", degrees=-90, **options)
    return up + drawn("thumb", "down", degrees=-90, flipped=True, **options)


def extended(base, samples):
    learner, everything = ExtendingLearner(samples, "colour", base), np.arange(len(samples))
    return learner.fit(everything, learner.choose(everything))


@pytest.fixture(scope="module")
def shipped():
    return gesture.Recognizer.load().classifiers["colour"]


@pytest.fixture(scope="module")
def two_and_five():
    return teach_classifier(drawn("index+middle") + drawn("five"), "colour")


def test_new_hands_of_taught_gestures_are_named(two_and_five):
    assert accuracy(two_and_five, drawn("index+middle", seed=1, degrees=30) + drawn("five", seed=1)) >= 0.9
    assert not ClassifierReport.of(two_and_five).uses_direction


def test_a_shape_far_from_all_taught_is_other(two_and_five):
    fists = drawn("fist", "other")
    assert two_and_five.labels == ["five", "index+middle", "other"]
    assert accuracy(two_and_five, fists) == 1
    assert two_and_five.probability_rows([s.hand for s in fists]).sum(axis=1) == pytest.approx(1)


def test_the_angle_that_a_gesture_happened_to_be_held_at_is_no_clue():
    classifier = teach_classifier(drawn("fist", degrees=-60) + drawn("five", degrees=60), "colour")
    assert accuracy(classifier, drawn("fist", seed=1, degrees=60) + drawn("five", seed=1, degrees=-60)) >= 0.9


def test_thumb_up_and_down_are_told_apart_for_either_hand():
    classifier, unseen = teach_classifier(thumbs(), "colour"), thumbs(seed=1)
    mirrored = drawn("thumb", "up", seed=1, degrees=90, flipped=True)
    mirrored += drawn("thumb", "down", seed=1, degrees=90)
    assert accuracy(classifier, unseen) >= 0.9
    assert accuracy(classifier, mirrored) >= 0.9


def test_pointing_left_and_right_turns_mirroring_off():
    def pointing(seed):
        left = drawn("index", "left", seed=seed, degrees=-90)
        return left + drawn("index", "right", seed=seed + 1, degrees=90, flipped=True)

    classifier = teach_classifier(pointing(0), "colour")
    assert not ClassifierReport.of(classifier).mirrors
    assert accuracy(classifier, pointing(2)) >= 0.9


def test_index_and_little_finger_can_both_be_taught():
    classifier = teach_classifier(drawn("index") + drawn("little"), "colour")
    assert accuracy(classifier, drawn("index", seed=1) + drawn("little", seed=1)) >= 0.9


def test_one_frame_of_each_gesture_is_enough_to_train_but_not_to_measure():
    samples = drawn("fist", count=1) + drawn("five", count=1)
    classifier = teach_classifier(samples, "colour")
    assert accuracy(classifier, samples) == 1
    assert ClassifierReport.of(classifier).accuracy is None
    assert "not known" in ClassifierReport.of(classifier).summary


def test_a_new_gesture_wins_over_other_and_the_digits_stay(shipped):
    classifier = extended(shipped, drawn("horns"))
    assert accuracy(shipped, drawn("horns", "other", seed=1)) >= 0.9
    assert accuracy(classifier, drawn("horns", seed=1)) >= 0.9
    assert accuracy(classifier, drawn("fist", "other")) >= 0.9
    assert accuracy(classifier, digits()) >= accuracy(shipped, digits()) - 0.02


def test_a_new_gesture_can_take_over_one_form_of_a_digit(shipped):
    classifier = teach_classifier(drawn("ok"), "colour", shipped)
    assert accuracy(classifier, drawn("ok", seed=1)) >= 0.9
    assert accuracy(classifier, drawn("index+middle+ring", "3")) >= 0.9
    assert any('were "3" will now be "ok"' in sentence for sentence in ClassifierReport.of(classifier).advice)


def test_a_digit_can_be_given_another_form(shipped):
    classifier = extended(shipped, drawn("thumb+index", "2"))
    assert classifier.labels == shipped.labels
    assert accuracy(classifier, drawn("thumb+index", "2", 50, seed=1)) >= 0.85
    assert accuracy(classifier, digits()) >= 0.95


def test_directed_gestures_leave_the_digits_free_to_turn_even_after_a_second_extension(shipped):
    once = extended(shipped, thumbs())
    twice = extended(once, drawn("horns") + drawn("index", "1", seed=5))
    for classifier in (once, twice):
        assert accuracy(classifier, thumbs(seed=1)) >= 0.9
        for degrees in (0, -90, 180):
            assert accuracy(classifier, digits(degrees=degrees)) >= accuracy(shipped, digits()) - 0.02
    assert accuracy(twice, drawn("horns", seed=1)) >= 0.9


def test_a_taught_classifier_can_be_extended(two_and_five):
    classifier = extended(two_and_five, drawn("fist"))
    assert (
        accuracy(classifier, [s for form in ("fist", "five", "index+middle") for s in drawn(form, seed=1)])
        >= 0.9
    )


def test_other_can_be_added_to_a_classifier_that_had_none(two_and_five):
    classifier = extended(two_and_five, drawn("four", "other"))
    assert accuracy(classifier, drawn("four", "other", seed=1) + drawn("five", seed=1)) >= 0.9
