"""No frame that a model or its base has learnt from counts as held out."""

import shutil
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np
import pytest
from drawn_hands import accuracy, copy_samples, drawn
from hypothesis import given, settings
from hypothesis import strategies as st

import gesture
from gesture.model.seen import SeenFrames, digest
from gesture.sources.frame import Frame
from gesture.training.held_out import hold_out
from gesture.training.report import ClassifierReport
from gesture.training.samples import Sample
from gesture.training.teach import teach_classifier

OLDER = Path(__file__).parents[1] / "model/stored/format-1.npz"


def take(name, seed, person="", count=6):
    """Two labels for one shape: only a model that has met a frame can be sure of its label."""
    samples = [
        sample
        for place, label in enumerate("ab")
        for sample in drawn("five", label, count, seed=2 * seed + place, take=name, person=person)
    ]
    return [replace(s, digest=digest(Frame(s.hand.patch, "depth"))) for s in samples]


def taught(samples, base=None):
    classifier = teach_classifier(samples, "colour", base)
    return classifier, ClassifierReport.of(classifier)


@pytest.fixture(scope="module")
def base():
    return taught(take("1", 1) + take("2", 2))[0]


def test_only_the_new_take_is_held_out(base):
    old, new = take("1", 1) + take("2", 2), take("3", 3)
    assert accuracy(base, old) == 1
    _, report = taught(old + new, base)
    assert np.sum(report.confusion) == len(new)
    assert report.accuracy == pytest.approx(accuracy(base, new), abs=0.1)
    assert report.accuracy < 0.8
    assert "neither this training nor the base model" in report.summary
    assert "The figure leaves out 24 frames that the base model had learnt from." in report.advice


def test_frames_of_a_bases_base_are_remembered_and_give_no_figure(base):
    second, _ = taught(take("3", 3), base)
    _, report = taught(take("renamed", 1) + take("3", 3), second)
    assert (report.accuracy, report.confusion, report.curve_held_out) == (None, [], [])
    assert "has already learnt from" in report.summary
    assert "%" not in report.summary


def test_the_rest_of_a_take_that_the_base_began_is_optimistic(base):
    _, report = taught(take("1", 1, count=9), base)
    assert (np.sum(report.confusion), report.optimistic) == (6, True)
    assert "no wholly new take" in report.summary


def test_the_rest_of_a_take_gives_way_to_a_new_one(base):
    _, report = taught(take("1", 1, count=9) + take("3", 3), base)
    assert (np.sum(report.confusion), report.optimistic) == (12, False)
    assert any("and 6 frames from the same takes" in sentence for sentence in report.advice)


def test_a_copy_in_another_take_is_not_held_out():
    _, report = taught(take("1", 1) + take("copy of 1", 1) + take("2", 2))
    assert np.sum(report.confusion) == 12
    assert report.accuracy < 0.8
    assert "The figure leaves out 24 frames with a copy among the training frames." in report.advice


def test_a_person_whom_the_base_has_seen_gets_no_figure_of_their_own(base):
    _, report = taught(take("1", 1, "ann") + take("3", 3, "ann") + take("4", 4, "bo"), base)
    assert np.sum(report.confusion) == 24
    assert [(one["person"], one["total"]) for one in report.people] == [("bo", 12)]


def test_an_older_base_gives_no_figure_nor_does_what_descends_from_it():
    classifier = gesture.Recognizer.load(OLDER).classifiers["colour"]
    for seed in (1, 2):
        classifier, report = taught(take("1", seed, count=2) + take("2", seed + 5, count=2), classifier)
        assert (report.accuracy, report.confusion, report.curve_held_out) == (None, [], [])
        assert "kept no record" in report.summary
        assert "%" not in report.summary


def test_a_stored_figure_that_may_have_leaked_says_so(base):
    adapted, report = taught(take("3", 3, count=2) + take("4", 4, count=2), base)
    assert "too high" not in report.summary
    for classifier, doubtful in ((adapted, True), (base, False)):
        as_released = {
            name: value for name, value in classifier.validation["training"].items() if name != "people"
        }
        stored = replace(classifier, validation={"training": as_released})
        assert ("may be too high" in ClassifierReport.of(stored).summary) == doubtful


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.lists(
        st.tuples(*map(st.sampled_from, ("ab", "ABC", "xyz")), st.binary(min_size=1, max_size=1)), min_size=1
    ),
    st.frozensets(st.binary(min_size=1, max_size=1)),
)
def test_no_tested_frame_was_learnt(rows, seen):
    held_out = hold_out([Sample(None, *row) for row in rows], SeenFrames(seen))
    for training, tested in ([[rows[i] for i in part] for part in split] for split in held_out.splits):
        assert {row[3] for row in tested}.isdisjoint(seen | {row[3] for row in training})
        spoilt_takes = {row[:3] for row in rows if row[3] in seen}
        assert all(row[0] in held_out.part_seen for row in tested if row[:3] in spoilt_takes)


@pytest.mark.parametrize("record", [None, 3, {"digests": "?"}, {"digests": 3}, {"digests": ""}])
def test_a_damaged_record_counts_as_none(base, record):
    assert not SeenFrames.of(replace(base, validation=base.validation | {"seen": record})).complete


def test_the_digest_of_a_frame_never_changes():
    """Stored models hold these."""
    assert digest(Frame(np.arange(12, dtype=np.uint16).reshape(3, 4), "depth")).hex() == "29e1889124dc651e"
    assert digest(Frame(np.arange(12, dtype=np.uint8).reshape(2, 2, 3), "colour")).hex() == "fff3a9bcdd37363d"


def test_a_saved_model_knows_its_frames_under_any_name_and_evaluate_says_so(tmp_path):
    first = copy_samples(tmp_path / "first", {"one": "1", "open": "5"}, count=3)
    gesture.train(first).save(tmp_path / "m.npz")
    later = copy_samples(tmp_path / "later", {"one": "1", "open": "5"}, count=5)
    for file in sorted(first.glob("one/*")):
        (later / "one" / file.name).unlink()
        np.save(
            later / "one" / f"{file.stem} again", cv2.imread(str(file), cv2.IMREAD_UNCHANGED).astype(float)
        )
    assert "of 4 held-out frames" in gesture.train(later, extend=True, model=tmp_path / "m.npz").report

    figures = gesture.evaluate(later, model=tmp_path / "m.npz")
    assert (figures.total, figures.seen, figures.unseen["total"]) == (10, 6, 4)
    assert figures.unseen["correct"] == figures.correct - 6
    assert "has learnt from 6 of the 10 frames, so these figures are too high" in str(figures)
    assert gesture.evaluate(later).seen == 0

    shutil.copy(OLDER, tmp_path / "m.npz")
    older = gesture.evaluate(later, model=tmp_path / "m.npz")
    assert (older.seen, older.unseen, older.kinds["depth"]["seen"]) == (None, None, None)
    assert "kept no record" in str(older)
