import json

import numpy as np
import pytest
from evaluation.sets import answer, evaluated
from sklearn import metrics as reference

from gesture.evaluation.charts import figures, thinned
from gesture.evaluation.matrix import matrix_of_counts
from gesture.evaluation.phrases import percent


def odds(a, b):
    return {"a": a, "b": b, "other": round(1 - a - b, 6)}


@pytest.fixture
def on_paper():
    answers = [
        answer("a", odds(0.95, 0.05)),
        answer("a", odds(0.75, 0.25)),
        answer("a", odds(0.15, 0.85)),
        answer("a", odds(0.45, 0.3)),
        answer("b", odds(0.0, 1.0)),
        answer("b", odds(0.1, 0.2)),
        answer("b", "no_hand"),
        answer("b", "error", kind=None),
        answer("other", odds(0.65, 0.1)),
        answer("other", odds(0.1, 0.1)),
        answer("none", "no_hand"),
        answer("fist", odds(0.0, 0.92)),
    ]
    return evaluated(answers, depth="ab")


def test_any_status_but_ok_is_wrong_and_other_labels_stand_beside(on_paper):
    record = json.loads(json.dumps(on_paper.record(), allow_nan=False))
    assert (record["total"], record["correct"], record["accuracy"]) == (8, 3, 3 / 8)
    assert record["interval"] == pytest.approx([0.1368, 0.6943], abs=1e-4)
    assert record["labels"] == ["a", "b"]
    assert record["columns"] == ["a", "b", "unknown", "no_hand", "error"]
    assert record["confusion"] == [[2, 1, 1, 0, 0], [0, 1, 1, 1, 1]]
    assert record["beside"] == {"fist": [0, 1, 0, 0, 0], "none": [0, 0, 0, 1, 0], "other": [1, 0, 1, 0, 0]}
    assert record["false_alarms"] == 2
    assert len(record["mistakes"]) == 7


def test_labels_that_the_model_lacks_are_named(on_paper):
    assert on_paper.unknown_labels == {"fist": 1}
    assert "leaves out 1 frame: fist." in on_paper.notes[0]


def test_thresholds_count_what_min_confidence_would_accept(on_paper):
    steps = {s.threshold: (s.accepted, s.wrong, s.false_alarms) for s in on_paper.overall.thresholds}
    assert steps[0] == (5, 1, 2)
    assert steps[0.5] == (4, 1, 2)
    assert steps[0.9] == (2, 0, 1)
    assert steps[0.95] == (2, 0, 0)
    assert steps[0.99] == (1, 0, 0)


def test_reliability_bins_the_guesses_and_keeps_full_confidence_in_the_last(on_paper):
    bins = [(each.frames, each.confidence, each.right) for each in on_paper.overall.reliability]
    assert bins == [(1, 0.45, 1), (1, 0.75, 1), (1, 0.85, 0), (2, 0.975, 1)]


def test_the_most_confident_wrong_gesture_is_the_first_mistake(on_paper):
    first = [(each.truth, each.said) for each in on_paper.overall.mistakes[:3]]
    assert first == [("fist", "b"), ("a", "b"), ("other", "a")]


@pytest.mark.parametrize("seed", range(5))
def test_figures_match_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    labels = list("abcd")
    truth = rng.choice(labels, 200)
    rows = np.array(
        [rng.dirichlet([0.4 + 1.5 * (label == each) for each in [*labels, "other"]]) for label in truth]
    )
    answers = [
        answer(t, dict(zip([*labels, "other"], row, strict=True))) for t, row in zip(truth, rows, strict=True)
    ]
    said = [each.said for each in answers]
    scores = evaluated(answers, depth=labels).overall

    matrix = reference.confusion_matrix(truth, said, labels=[*labels, "unknown"])
    assert np.array_equal(np.array(scores.record()["confusion"])[:, :5], matrix[:4])
    expected = np.transpose(reference.precision_recall_fscore_support(truth, said, labels=labels))
    for place, each in enumerate(scores.classes):
        assert (each.precision, each.recall, each.f1, each.frames) == pytest.approx(tuple(expected[place]))
        ranking = truth == each.label, rows[:, place]
        assert each.auc == pytest.approx(reference.roc_auc_score(*ranking))
        assert each.average_precision == pytest.approx(reference.average_precision_score(*ranking))
    assert scores.mean.f1 == pytest.approx(reference.f1_score(truth, said, labels=labels, average="macro"))


def test_each_kind_is_scored_apart_by_its_own_classifier():
    answers = [
        answer("a", odds(0.9, 0.1)),
        answer("b", odds(0.9, 0.1)),
        answer("a", {"a": 0.9, "other": 0.1}, kind="colour"),
        answer("b", {"a": 0.1, "other": 0.9}, kind="colour"),
        answer("a", "error", kind=None),
    ]
    evaluation = evaluated(answers, depth="ab", colour="a")
    scored = {title: (scores.correct, scores.total) for title, scores in evaluation.sections.items()}
    assert scored == {"Depth frames": (1, 2), "Colour frames": (1, 1)}
    assert (evaluation.overall.correct, evaluation.overall.total) == (2, 4)
    assert [each.kind for each in evaluation.unread] == [None]
    assert evaluation.record()["kinds"]["colour"]["beside"] == {"b": [0, 1, 0, 0]}


def test_frames_of_a_kind_with_no_classifier_count_as_wrong():
    evaluation = evaluated([answer("a", odds(1, 0)), answer("a", "error", kind="colour")], depth="ab")
    assert (evaluation.kinds["colour"].correct, evaluation.kinds["colour"].total) == (0, 1)


def test_a_gesture_may_be_named_like_a_status():
    answers = [
        answer("unknown", {"unknown": 0.9, "other": 0.1}),
        answer("unknown", {"unknown": 0.1, "other": 0.9}),
    ]
    evaluation = evaluated(answers, depth=["unknown"])
    record = evaluation.record()
    assert record["columns"] == ["unknown", "(unknown)", "no_hand", "error"]
    assert evaluation.overall.matrix.columns == ["unknown", "(unknown)", "no hand"]
    assert [each.said for each in answers] == ["unknown", "(unknown)"]
    taught = matrix_of_counts(["a"], [[1, 1, 1]], ["a", "error", "other"])
    assert [cell.tone for cell in taught.rows[0].cells] == ["right", "wrong", "declined"]
    assert (record["correct"], record["confusion"]) == (1, [[1, 1, 0, 0]])


def test_with_no_frame_of_a_gesture_there_is_no_accuracy():
    evaluation = evaluated([answer("none", "no_hand")], depth="ab")
    assert (evaluation.record()["total"], evaluation.record()["accuracy"]) == (0, None)
    assert "There is no accuracy" in evaluation.notes[0]
    assert figures(evaluation.overall) == []


def test_one_gesture_alone_has_no_curves():
    scores = evaluated([answer("a", odds(0.9, 0.1))], depth="ab").overall
    assert [(each.label, each.recall, each.auc) for each in scores.classes] == [("a", 1, None)]
    assert [figure.title for figure in figures(scores)] == ["Reliability"]


def test_a_thinned_curve_is_short_and_keeps_its_ends_and_corners():
    rise, run = np.linspace(0, 0.9, 20_000), np.linspace(0.5, 1, 20_000)
    curve = np.r_[np.c_[0 * rise, rise], np.c_[run, 0.9 + 0 * run]]
    points = thinned(curve).tolist()
    assert len(points) < 1000
    assert all(corner in points for corner in ([0, 0], [0, 0.9], [0.5, 0.9], [1, 0.9]))


def test_bare_counts_are_toned_by_name():
    matrix = matrix_of_counts(["b"], [[1, 2, 3]], ["a", "b", "other"])
    assert [cell.tone for cell in matrix.rows[0].cells] == ["wrong", "right", "declined"]


@pytest.mark.parametrize(
    ("share", "text"),
    [(0, "0%"), (1, "100%"), (0.98, "98.0%"), (0.99999, "99.9%"), (0.00001, "<0.1%"), (None, "–")],
)
def test_a_percentage_never_rounds_an_error_away(share, text):
    assert percent(share) == text


def test_the_points_of_the_curves_give_the_areas_that_are_reported():
    answers = [
        answer(truth, odds(a, 0.9 - a)) for truth, a in zip("aabab", (0.8, 0.7, 0.6, 0.3, 0.1), strict=True)
    ]
    record = json.loads(json.dumps(evaluated(answers, depth="ab").record()))
    for curves, figures_of_class in zip(record["curves"], record["classes"], strict=True):
        recall, precision = np.transpose(curves["precision_recall"])
        assert reference.auc(*np.transpose(curves["roc"])) == pytest.approx(figures_of_class["auc"])
        assert np.diff(recall) @ precision[1:] == pytest.approx(figures_of_class["average_precision"])
    assert sum(each["frames"] for each in record["reliability"]) == 5
