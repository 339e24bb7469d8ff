"""Folds, bad input, limits and the manual's examples."""

import _thread
import math
import re
import subprocess
import sys
import threading
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import svm
from svm import model_selection

ROOT = Path(__file__).parents[2]
X = np.random.default_rng(0).normal(size=(60, 4))
Y = (X[:, 0] + X[:, 1] ** 2 > 0.5).astype(int)
ESTIMATORS = [svm.SVC, svm.OneVsRestSVC, svm.LinearSVC, svm.SVR]


@pytest.mark.parametrize("make", ESTIMATORS)
def test_bad_data_names_its_cause(make):
    with pytest.raises(svm.NotFittedError, match="call fit"):
        make().predict(X)
    for features, labels, cause in [
        (np.where(X > 2, np.nan, X), Y, "X contains NaN"),
        (np.where(X > 2, np.inf, X), Y, "X contains infinity"),
        (X[0], Y, "2-D"),
        (X[:0], Y[:0], "empty"),
        (X, Y[1:], "59 values"),
        (X, np.where(Y, np.nan, 0), "y contains NaN"),
        ([["a"], ["b"]], [0, 1], "real numbers"),
    ]:
        with pytest.raises(ValueError, match=cause):
            make().fit(features, labels)
    with pytest.raises(ValueError, match=r"3 features, but .* is expecting 4"):
        make().fit(X, Y).predict(X[:, :3])


@pytest.mark.parametrize(("labels", "cause"), [(Y * 0, "one class"), (X[:, 0], "use SVR")])
def test_bad_labels(labels, cause):
    with pytest.raises(ValueError, match=cause):
        svm.SVC().fit(X, labels)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("C", 0), ("C", math.nan), ("gamma", "big"), ("kernel", "gauss"), ("tol", 0)],
        *[("class_weight", {7: 1}), ("shrinking", "no"), ("break_ties", "no"), ("verbose", -1)],
        ("random_state", "seven"),
    ],
)
def test_bad_parameters(name, value):
    with pytest.raises(ValueError, match=name):
        svm.SVC(**{name: value}).fit(X, Y)


@pytest.mark.parametrize("make", ESTIMATORS)
def test_not_converging_names_the_remedy(make):
    with pytest.warns(svm.ConvergenceWarning, match="aise max_iter"):
        make(max_iter=2).fit(X, Y)


def test_a_weight_of_zero_removes_a_sample():
    weighted = svm.SVC(gamma=1, C=math.inf, tol=1e-8).fit(X, Y, np.arange(60) < 40)
    removed = svm.SVC(gamma=1, C=math.inf, tol=1e-8).fit(X[:40], Y[:40])
    assert_allclose(weighted.decision_function(X), removed.decision_function(X), atol=1e-6)


def test_ctrl_c_stops_a_long_fit():
    features, labels = np.random.default_rng(0).normal(size=(1500, 4)), np.arange(1500) % 2
    svm.SVC(kernel="linear").fit(X, Y)  # compiles
    model = svm.SVC(kernel="linear", C=1e9, max_iter=10**12)
    timer = threading.Timer(0.3, _thread.interrupt_main)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            model.fit(features, labels)
    finally:
        timer.cancel()
    with pytest.raises(svm.NotFittedError):
        model.predict(features)


def test_kernel_memory_keeps_to_its_budget():
    features = np.random.default_rng(0).normal(size=(6000, 4))  # the whole matrix would take 137 MB
    svm.SVC().fit(X, Y)
    tracemalloc.start()
    svm.SVC(cache_size=8).fit(features, features[:, 0] > 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 14 * 2**20


def test_import_is_light():
    code = "import svm, sys; print(*{'numba', 'scipy', 'sklearn', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT).strip() == b""


def test_a_stored_model_predicts_without_numba(tmp_path):
    np.savez(tmp_path / "model.npz", **svm.SVC(probability=True).fit(X, Y).to_arrays())
    code = (
        "import numpy, svm, sys; model = svm.SVC.from_arrays(numpy.load(sys.argv[1])); x = [[0, 1, 2, 3]];"
        "model.predict(x), model.predict_proba(x), model.decision_function(x); print('numba' in sys.modules)"
    )
    output = subprocess.check_output([sys.executable, "-c", code, tmp_path / "model.npz"], cwd=ROOT)
    assert output.strip() == b"False"


def test_folds_are_stratified_and_keep_groups_whole():
    y, groups = np.repeat([0, 1, 2], [60, 30, 15]), np.arange(105) // 3
    folds = model_selection.stratified_folds(y, 5, groups=groups)
    assert sorted(np.concatenate([split.validation for split in folds])) == list(range(105))
    for training, validation in folds:
        assert set(groups[training]).isdisjoint(groups[validation])
        assert_array_equal(np.bincount(y[validation]), [12, 6, 3])
    with pytest.raises(ValueError, match="only 3"):
        model_selection.stratified_folds(y, 5, groups=y)


def test_leave_one_out():
    assert [list(split.validation) for split in model_selection.leave_one_out([0, 1, 0])] == [[0], [1], [2]]
    by_group = model_selection.leave_one_out([0, 1, 0], groups=["a", "b", "a"])
    assert [list(split.validation) for split in by_group] == [[0, 2], [1]]


def test_learning_curve():
    curve = model_selection.learning_curve(svm.SVC(C=10), X, Y, [0.1, 1])
    assert curve.sizes[0] <= 6 and curve.sizes[1] == 48
    assert (
        curve.validation_error[1]
        == model_selection.cross_validate(svm.SVC(C=10), X, Y).validation_error.mean()
    )
    assert curve.validation_error[0] > curve.validation_error[1]


def test_the_examples_in_the_manual():
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "svm.md").read_text("utf-8"), re.S)
    assert len(examples) >= 4
    exec("\n".join(examples), {})
