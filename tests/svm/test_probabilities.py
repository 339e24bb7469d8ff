import io
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import svm
from svm._probability import couple
from svm.metrics import calibration_error

both_classifiers = pytest.mark.parametrize("make", [svm.SVC, svm.OneVsRestSVC])


def blobs(n_classes, each, noise, seed=1):
    centres = np.random.default_rng(0).normal(size=(n_classes, 30))
    codes = np.repeat(np.arange(n_classes), each)
    X = centres[codes] + noise * np.random.default_rng(seed).normal(size=(len(codes), 30))
    return X.astype(np.float32), np.array([f"sign {code:02}" for code in codes])


def answers(model, X, y):
    probabilities = model.predict_proba(X)
    assert_allclose(probabilities.sum(axis=1), 1)
    return model.classes_[probabilities.argmax(axis=1)] == y, probabilities.max(axis=1)


def test_coupling_recovers_consistent_probabilities():
    p = np.array([0.5, 0.3, 0.15, 0.05])
    first, second = np.triu_indices(4, 1)
    assert_allclose(couple((p[first] / (p[first] + p[second]))[None], 4)[0], p)


@pytest.mark.parametrize("each", [1, 2, 5])
@pytest.mark.parametrize("n_classes", [2, 5, 26])
@both_classifiers
def test_small_separable_classes_are_confident(make, n_classes, each):
    model = make(C=10, probability=True).fit(*blobs(n_classes, each, 0.3))
    correct, confidence = answers(model, *blobs(n_classes, 20, 0.3, seed=2))
    assert correct.all()
    assert confidence.mean() > (0.8 if n_classes == 2 else 0.9)


@pytest.mark.parametrize("n_classes", [2, 10])
def test_overlapping_classes_are_calibrated(n_classes):
    model = svm.SVC(C=10, probability=True).fit(*blobs(n_classes, 600 // n_classes, 3))
    assert calibration_error(*answers(model, *blobs(n_classes, 3000 // n_classes, 3, seed=2))) < 0.05


@pytest.mark.parametrize("n_classes", [2, 10])
def test_one_vs_rest_is_calibrated(n_classes):
    model, test = svm.OneVsRestSVC(C=10, probability=True), blobs(n_classes, 3000 // n_classes, 3, seed=9)
    # 600 samples show the accuracy only to ±0.02, so one draw says little.
    draws = (blobs(n_classes, 600 // n_classes, 3, seed) for seed in range(1, 6))
    assert np.mean([calibration_error(*answers(model.fit(*draw), *test)) for draw in draws]) < 0.05


@both_classifiers
def test_groups_keep_copies_from_inflating_confidence(make):
    X, y = blobs(5, 30, 3)
    copies, test = np.repeat(np.arange(len(X)), 4), blobs(5, 300, 3, seed=2)
    model = make(C=10, probability=True)
    assert calibration_error(*answers(model.fit(X[copies], y[copies]), *test)) > 0.15
    assert calibration_error(*answers(model.fit(X[copies], y[copies], groups=copies), *test)) < 0.08


@pytest.mark.parametrize("lone_classes", [1, 3, 4])
@both_classifiers
def test_classes_with_a_single_group(make, lone_classes):
    X, y = blobs(4, 12, 0.5)
    groups = np.where(np.arange(48) < 12 * lone_classes, np.arange(48) // 12, np.arange(48))
    model = make(C=10, probability=True).fit(X, y, groups=groups)
    correct, confidence = answers(model, *blobs(4, 20, 0.5, seed=2))
    assert correct.all() and confidence.mean() > 0.9


@pytest.mark.parametrize("n_classes", [2, 6])
def test_one_vs_rest_predicts_the_most_probable_class(n_classes):
    X, y = blobs(n_classes, 40, 4)
    uneven = np.arange(len(X)) >= 30
    model = svm.OneVsRestSVC(probability=True).fit(X[uneven], y[uneven])
    queries = blobs(n_classes, 300, 4, seed=2)[0]
    assert_array_equal(model.classes_[model.predict_proba(queries).argmax(axis=1)], model.predict(queries))
    assert_allclose(np.exp(model.predict_log_proba(queries)), model.predict_proba(queries))


def test_the_same_across_fits_threads_and_budgets():
    X, y = blobs(4, 30, 2)
    expected = svm.SVC(probability=True).fit(X, y).predict_proba(X)
    model = svm.SVC(probability=True).fit(X, y)
    with ThreadPoolExecutor(4) as pool:
        for result in pool.map(model.predict_proba, [X] * 8):
            assert_array_equal(result, expected)
    assert_allclose(
        svm.SVC(probability=True, cache_size=0.004).fit(X, y).predict_proba(X), expected, atol=0.02
    )


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
@pytest.mark.parametrize("n_classes", [2, 4])
def test_arrays_round_trip(kernel, n_classes):
    X, y = blobs(n_classes, 20, 2)
    model = svm.SVC(kernel=kernel, probability=True).fit(X, y.astype(object))
    file = io.BytesIO()
    np.savez(file, **model.to_arrays())
    loaded = svm.SVC.from_arrays(np.load(io.BytesIO(file.getvalue()), allow_pickle=False))
    assert_array_equal(loaded.predict(X), model.predict(X))
    assert_allclose(loaded.predict_proba(X), model.predict_proba(X), atol=1e-9)
    assert_allclose(loaded.margin_, model.margin_, rtol=1e-4)


# Written out, so that a change of layout cannot pass unnoticed.
VERSION_1 = {
    "version": 1,
    "kernel": "rbf",
    "gamma": 0.5,
    "degree": 3,
    "coef0": 0.0,
    "C": 1.0,
    "classes": ["a", "b"],
    "n_support": [1, 1],
    "support_vectors": [[0.0], [2.0]],
    "dual_coef": [[-1.0, 1.0]],
    "intercept": [0.25],
    "probability_slope": [2.0],
    "probability_offset": [0.5],
    "probability_power": 2.0,
}


def test_version_1_keeps_its_answers():
    model, f = svm.SVC.from_arrays(VERSION_1), 1.25 - np.exp(-2)
    assert_allclose(model.decision_function([[2]]), f, rtol=1e-6)
    assert_allclose(model.predict_proba([[2]])[0, 0], 1 / (1 + np.exp(2 * (2 * f - 0.5))), rtol=1e-5)


@pytest.mark.parametrize("key", VERSION_1)
def test_damage_is_refused(key):
    with pytest.raises(ValueError, match=key):
        svm.SVC.from_arrays({name: value for name, value in VERSION_1.items() if name != key})
    for damaged in ([VERSION_1[key]], np.full(np.shape(VERSION_1[key]), np.nan), "?"):
        with pytest.raises(ValueError, match=r"damaged|version"):
            svm.SVC.from_arrays(VERSION_1 | {key: damaged})
