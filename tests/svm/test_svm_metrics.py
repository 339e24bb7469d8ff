import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import binomtest
from sklearn import metrics as theirs

from svm import metrics


def labels_with(matrix):
    return [np.repeat(index.ravel(), np.ravel(matrix)) for index in np.indices(np.shape(matrix))]


def test_worked_examples():
    matrix = [[99, 0, 1], [4, 94, 2], [1, 1, 98]]
    assert_array_equal(metrics.confusion_matrix(*labels_with(matrix)), matrix)
    assert metrics.accuracy(*labels_with(matrix)) == 0.97
    assert metrics.error_rate(*labels_with(matrix)) == 0.03
    binary = labels_with([[9, 1], [3, 7]])
    assert metrics.recall(*binary) == metrics.true_positive_rate(*binary) == 0.7
    assert metrics.precision(*binary) == 0.875
    assert metrics.false_positive_rate(*binary) == 0.1


@pytest.mark.parametrize("seed", range(5))
def test_against_sklearn(seed):
    rng = np.random.default_rng(seed)
    truth, predicted = rng.choice(["a", "b", "c"], (2, 60))
    order = ["c", "a", "z"]
    expected = theirs.confusion_matrix(truth, predicted, labels=order)
    assert_array_equal(metrics.confusion_matrix(truth, predicted, order), expected)
    actual, called = truth == "b", predicted == "b"
    assert_allclose(metrics.precision(truth, predicted, "b"), theirs.precision_score(actual, called))
    assert_allclose(metrics.recall(truth, predicted, "b"), theirs.recall_score(actual, called))
    assert_allclose(metrics.f1(truth, predicted, "b"), theirs.f1_score(actual, called))
    assert_allclose(metrics.f_beta(actual, called, beta=2), theirs.fbeta_score(actual, called, beta=2))

    scores = (rng.normal(size=60) + actual).round(1)  # with ties
    assert_allclose(
        metrics.roc_curve(actual, scores), theirs.roc_curve(actual, scores, drop_intermediate=False)
    )
    assert_allclose(metrics.roc_auc(truth, scores, "b"), theirs.roc_auc_score(actual, scores))
    curve = np.array(metrics.precision_recall_curve(actual, scores)[:2])
    assert_allclose(curve[:, ::-1], theirs.precision_recall_curve(actual, scores)[:2])
    assert_allclose(metrics.average_precision(actual, scores), theirs.average_precision_score(actual, scores))


@pytest.mark.parametrize(("scores", "rate"), [([1, 2, 3, 4], 0), ([1, 3, 2, 4], 0.5), ([1, 2, 2, 3], 0.25)])
def test_equal_error_rate(scores, rate):
    assert metrics.equal_error_rate([0, 0, 1, 1], scores) == rate


def test_calibration_error():
    assert metrics.calibration_error([1, 1, 1, 0], [0.75] * 4) == 0
    assert metrics.calibration_error([True, False, True, True], [1, 1, 0.6, 0.6]) == pytest.approx(0.45)


def test_sequences():
    assert metrics.edit_distance("kitten", "sitting") == 3
    assert metrics.recognition_rate([[1, 2, 3], [4], []], [[1, 3], [4], [5]]) == 0.5


@pytest.mark.parametrize("successes", [0, 1, 142, 150])
def test_wilson_interval(successes):
    expected = binomtest(successes, 150).proportion_ci(method="wilson")
    assert_allclose(metrics.wilson_interval(successes, 150), expected)


@pytest.mark.parametrize(
    ("measure", "arguments", "cause"),
    [
        (metrics.accuracy, ([1, 2], [1]), "1 values"),
        (metrics.accuracy, ([1], ["1"]), "text"),
        (metrics.precision, ([1, 2, 3], [1, 2, 3]), "positive class"),
        (metrics.roc_auc, ([1, 1], [0.2, 0.3], 1), "one class"),
        (metrics.calibration_error, ([True], [80]), "between 0 and 1"),
        (metrics.recognition_rate, ([1, 2], [1, 2]), "lists of sequences"),
        (metrics.wilson_interval, (3, 2), "exceed"),
    ],
)
def test_bad_input(measure, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        measure(*arguments)
