"""The second shipped model, on rendered hands."""

import shutil

import numpy as np
import pytest
from actions.written import rules_in
from drawn_hands import accuracy, as_hand, drawn
from hands.plain_scenes import scene

import gesture
from gesture.actions.rules_file import RulesFile
from gesture.hands.colour.version_1 import draw_patch
from gesture.model.file import SIGNS_PATH, shipped_path
from gesture.render.poses import SIGN_FORMS, named_pose
from gesture.training.assess import answers
from gesture.training.extension import ExtendingLearner
from gesture.training.plans import shipped_base
from gesture.training.samples import Sample
from rebuild.colour_hands import reported_sign
from rebuild.depth.classifier import rendered_patches

LABELS = sorted([*"12345", "thumbs_up", "thumbs_down", "fist", "stop", "ok", "horns", "call", "love"])
UPRIGHT = {sign: forms[0] for sign, forms in SIGN_FORMS.items() if sign != "thumbs_up"}
UP, SIDEWAYS, DOWN = -90, 10, 90  # where the knuckles point, for a thumb on their right


@pytest.fixture(scope="module")
def signs():
    return gesture.Recognizer.load("signs")


@pytest.fixture(scope="module")
def colour(signs):
    return signs.classifiers["colour"]


def test_it_knows_the_digits_and_eight_signs_in_10_mb_and_the_default_only_digits(signs):
    assert {kind: sorted(own.gestures) for kind, own in signs.classifiers.items()} == {
        "depth": LABELS,
        "colour": LABELS,
    }
    assert SIGNS_PATH.stat().st_size <= 10_000_000
    assert gesture.Recognizer.load().labels == list("12345")


@pytest.mark.parametrize(("label", "form"), [*UPRIGHT.items(), ("3", "middle+ring+little"), ("5", "five")])
def test_each_shape_is_named_in_colour(colour, label, form):
    rng = np.random.default_rng(31_337)
    skeletons = [reported_sign(named_pose(form, rng), rng) for _ in range(60)]
    assert accuracy(colour, [Sample(as_hand(draw_patch(joints)), label) for joints in skeletons]) >= 0.8


def test_each_shape_is_named_in_rendered_depth_scenes(signs):
    """They are hard ones: steep views, noise and clutter."""
    patches, labels = rendered_patches(250, [31_337], signs=True)
    named = np.array(answers(signs.classifiers["depth"], [Sample(as_hand(patch), "") for patch in patches]))
    assert np.mean(named == labels) >= 0.8
    assert all(np.mean(named[labels == sign] == sign) > 0.5 for sign in SIGN_FORMS)


@pytest.mark.parametrize(
    ("label", "degrees"), [("thumbs_up", UP), ("thumbs_down", DOWN), ("other", SIDEWAYS)]
)
def test_a_thumb_is_named_by_its_direction_for_either_hand(signs, colour, label, degrees):
    thumbs = drawn("thumb", label, degrees=degrees) + drawn("thumb", label, degrees=-degrees, flipped=True)
    assert accuracy(colour, thumbs) >= 0.9
    assert colour.taught_pose("thumbs_down", thumbs[0].hand) == (label == "thumbs_down")
    assert (signs.predict(scene("thumb", np.radians(degrees))[0]).label or "other") == label


def test_a_hand_that_hangs_is_no_stop_and_no_fist(colour):
    assert accuracy(colour, drawn("stop", "other", degrees=180) + drawn("fist", "other", degrees=180)) >= 0.95
    assert colour.taught_pose("stop", drawn("stop")[0].hand) is None


def test_it_can_be_extended_with_a_thumb_in_a_new_direction_and_with_its_own(colour):
    samples = drawn("thumb", "aside", degrees=SIDEWAYS) + drawn("thumb", "thumbs_down", seed=2, degrees=DOWN)
    learner, everything = ExtendingLearner(samples, "colour", colour), np.arange(len(samples))
    extended = learner.fit(everything, learner.choose(everything))
    for label, degrees in [("thumbs_up", UP), ("aside", SIDEWAYS), ("thumbs_down", DOWN)]:
        assert accuracy(extended, drawn("thumb", label, seed=1, degrees=degrees)) >= 0.8
    assert shipped_base(gesture.Recognizer({"colour": extended})) == SIGNS_PATH
    assert shipped_base(gesture.Recognizer.load()) is None


def test_a_file_of_that_name_wins_and_a_folder_does_not(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(gesture.ModelError, match="can't read"):
        gesture.Recognizer.load("./signs")
    (tmp_path / "signs").mkdir()
    assert gesture.Recognizer.load("signs").labels == LABELS
    (tmp_path / "signs").rmdir()
    shutil.copy(shipped_path("colour"), tmp_path / "signs")
    assert gesture.Recognizer.load("signs").labels == list("12345")


def test_a_rules_file_names_it_unless_a_file_beside_it_has_the_name(tmp_path):
    rules_in(tmp_path, '[watch]\nmodel = "signs"\n[[rule]]\ngesture = "fist"\nrun = ["true"]', LABELS)
    assert RulesFile(tmp_path / "rules.toml").watch["model"] == SIGNS_PATH
    (tmp_path / "signs").touch()
    assert RulesFile(tmp_path / "rules.toml").watch["model"] == tmp_path / "signs"
