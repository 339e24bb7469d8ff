from dataclasses import replace

import numpy as np
from drawn_hands import drawn
from hypothesis import given, settings
from hypothesis import strategies as st

from gesture.model.seen import SeenFrames
from gesture.training import search
from gesture.training.assess import assess
from gesture.training.folds import make_folds
from gesture.training.fresh import FreshLearner
from gesture.training.held_out import hold_out
from gesture.training.report import ClassifierReport
from gesture.training.samples import Sample
from gesture.training.teach import teach_classifier


def report_on(samples):
    return ClassifierReport.of(teach_classifier(samples, "colour"))


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("ABCDE"), st.sampled_from("xyz")), min_size=1)
)
def test_folds_keep_people_and_takes_whole_and_train_on_every_label(rows):
    samples = [Sample(None, *row) for row in rows]
    folds = make_folds(samples, np.arange(len(rows)), 3)
    for split in folds.splits:
        training, held = ([rows[i] for i in part] for part in split)
        assert {row[0] for row in training} == {row[0] for row in rows}
        assert {row[0] for row in set(training) & set(held)} <= set(folds.by_stretch)
        people = [{row[1] for row in part if row[0] in folds.by_person} for part in (training, held)]
        assert not people[0] & people[1]
    assert all(len({row for row in rows if row[0] == label}) == 1 for label in folds.by_stretch)
    held_out = sorted(i for split in folds.splits for i in split.validation)
    assert held_out == [i for i, row in enumerate(rows) if row[0] not in folds.untested]


def test_a_held_out_frame_has_no_say_in_the_settings_or_the_model():
    """Corrupt one fold, and all that was made without it must stay the same."""
    samples = drawn("fist", count=6) + drawn("thumb", count=6)
    split = make_folds(samples, np.arange(12), search.FOLDS).splits[0]
    strangers = drawn("five")
    corrupted = [
        replace(s, hand=strangers[i].hand) if i in split.validation else s for i, s in enumerate(samples)
    ]

    def first_fold_classifiers(samples):
        classifiers = []

        class Watched(FreshLearner):
            def fit(self, chosen, settings):
                classifiers.append(super().fit(chosen, settings))
                return classifiers[-1]

        assess(Watched(samples, "colour"), samples, hold_out(samples, SeenFrames()), lambda *_: None)
        return [classifier.probabilities([strangers[0].hand])[0] for classifier in classifiers]

    clean, changed = first_fold_classifiers(samples), first_fold_classifiers(corrupted)
    per_fold = len(clean) // search.FOLDS
    assert clean[:per_fold] == changed[:per_fold]
    assert clean[per_fold:] != changed[per_fold:]


def test_meaningless_labels_score_near_chance_though_each_take_repeats_one_frame():
    hands = [sample.hand for sample in drawn("five", count=24)]
    samples = [Sample(hand, "ab"[i % 2], take=f"{i:02}") for i, hand in enumerate(hands) for _ in range(3)]
    report = report_on(samples)
    assert report.accuracy < 0.7
    assert not report.optimistic
    assert "takes" in report.summary
    assert any("fits" in sentence for sentence in report.advice)


def test_one_take_is_called_optimistic():
    report = report_on(drawn("fist") + drawn("five", take="a") + drawn("five", seed=1, take="b"))
    assert report.optimistic
    assert 'optimistic: there is only one take of "fist"' in report.summary


def test_the_report_on_two_people():
    report = report_on(
        [s for who in (0, 1) for form in ("fist", "five") for s in drawn(form, seed=who, person="AB"[who])]
    )
    assert "people" in report.summary
    assert not report.optimistic
    assert report.counts == {"fist": 24, "five": 24}
    assert np.sum(report.confusion, axis=1).tolist() == [24, 24]
    assert np.trace(report.confusion) / 48 == report.accuracy == report.curve_held_out[-1]
    assert report.curve_frames == [6, 12, 24]
    assert np.shape(report.grid_accuracy) == (len(report.grid_C), len(report.grid_gamma))
    assert report.C in report.grid_C
    assert report.gamma in report.grid_gamma


def test_overfitting_and_the_confused_pair_are_named():
    report = report_on(drawn("five", "a") + drawn("five", "b", seed=1) + drawn("fist"))
    assert any(sentence.startswith("The model overfits") for sentence in report.advice)
    (confusion,) = [sentence for sentence in report.advice if "confused" in sentence]
    assert '"a"' in confusion
    assert '"b"' in confusion


def test_moves_of_one_pose_are_not_answered_with_more_takes():
    moves = ("swipe left", "swipe right")
    takes = [drawn("five", moves[n % 2], 6, seed=n, take=str(n)) for n in range(6)]
    advice = " ".join(report_on([sample for take in takes for sample in take]).advice)
    assert "still poses only" in advice
    assert "add takes" not in advice and "record" not in advice.lower().replace("recorded", "")


def test_the_same_frames_under_two_labels_underfit():
    report = report_on(drawn("five", "a") + drawn("five", "b") + drawn("fist"))
    assert any(sentence.startswith("The model underfits") for sentence in report.advice)
