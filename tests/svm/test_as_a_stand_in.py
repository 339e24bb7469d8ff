"""What a program written for scikit-learn expects of the estimators."""

import pickle

import numpy as np
import pandas as pd
import pytest
import sklearn.exceptions
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.calibration import CalibratedClassifierCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import estimator_checks

import svm
from svm import _smo

RNG = np.random.default_rng(0)
Y = np.repeat([0, 1, 2], [90, 40, 20])
X = RNG.normal(size=(150, 4)) + 1.5 * np.eye(4)[Y]
WEIGHTS = RNG.uniform(0.2, 1, 150) * np.array([1, 5, 2])[Y]
FRAME = pd.DataFrame(X, columns=list("abcd"))
COUNTERPARTS = [
    (svm.SVC(), sklearn.svm.SVC()),
    (svm.SVC(probability=True), sklearn.svm.SVC()),
    (svm.SVC(kernel="precomputed"), sklearn.svm.SVC(kernel="precomputed")),
    (svm.OneVsRestSVC(probability=True), sklearn.svm.SVC()),  # OneVsRestClassifier has no sample_weight
    (svm.SVR(), sklearn.svm.SVR()),
    (svm.LinearSVC(), sklearn.svm.LinearSVC()),
    (svm.Standardized(svm.SVC()), make_pipeline(StandardScaler(), sklearn.svm.SVC())),
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("ours", "theirs"), COUNTERPARTS, ids=[repr(pair[0]) for pair in COUNTERPARTS])
@pytest.mark.slow
def test_only_checks_that_the_counterpart_fails_may_fail(ours, theirs):
    results = estimator_checks.check_estimator(ours, on_fail=None)
    failed = {result["check_name"] for result in results if result["status"] == "failed"}
    assert len(results) > 50
    assert failed <= {"check_sample_weight_equivalence_on_dense_data"}
    for name in failed:
        with pytest.raises(AssertionError):
            getattr(estimator_checks, name)("counterpart", theirs)


@pytest.mark.parametrize("ours", [pair[0] for pair in COUNTERPARTS], ids=repr)
def test_other_columns_are_refused(ours):
    estimator_checks.check_dataframe_column_names_consistency("ours", ours)


def test_names_on_one_side_only_warn_and_are_forgotten_by_a_new_fit():
    model = svm.SVC().fit(FRAME, Y)
    with pytest.warns(UserWarning, match="fitted with feature names"):
        assert_array_equal(model.predict(X), model.predict(FRAME))
    assert not hasattr(model.fit(pd.DataFrame(X), Y), "feature_names_in_")
    with pytest.warns(UserWarning, match="fitted without feature names"):
        model.predict(FRAME)


def test_names_are_stored(tmp_path):
    np.savez(tmp_path / "model.npz", **svm.SVC().fit(FRAME, Y).to_arrays())
    with np.load(tmp_path / "model.npz") as arrays:
        loaded = svm.SVC.from_arrays(arrays)
    assert loaded.score(FRAME, Y) > 0.8
    with pytest.raises(ValueError, match="same order"):
        loaded.predict(FRAME[list("bacd")])


def test_partly_numbered_columns_and_kernel_matrix_are_checked_too():
    mixed = FRAME.rename(columns={"b": 0})
    with pytest.raises(ValueError, match="same order"):
        svm.SVC().fit(mixed, Y).predict(mixed.iloc[:, ::-1])
    with pytest.raises(ValueError, match="same order"):
        svm.kernel_matrix(FRAME, FRAME.iloc[:, ::-1])


def test_errors_and_warnings_are_scikit_learns_too():
    with pytest.raises(sklearn.exceptions.NotFittedError) as caught:
        svm.SVC().predict(X)
    from_a_worker = pickle.loads(pickle.dumps(caught.value))
    assert isinstance(from_a_worker, svm.NotFittedError) and from_a_worker.args == caught.value.args
    with pytest.warns(sklearn.exceptions.ConvergenceWarning):
        svm.SVC(max_iter=2).fit(X, Y)


def test_svc_balances_counts_whatever_the_sample_weights():
    params = {"class_weight": "balanced", "tol": 1e-6, "decision_function_shape": "ovo"}
    ours, peer = (make(**params).fit(X, Y, WEIGHTS) for make in (svm.SVC, sklearn.svm.SVC))
    assert_allclose(ours.class_weight_, peer.class_weight_)
    assert_allclose(ours.decision_function(X), peer.decision_function(X), atol=1e-4)


def test_linear_svc_balances_the_sample_weights():
    params = {"class_weight": "balanced", "C": 0.1}
    ours = svm.LinearSVC(**params).fit(X, Y == 1, WEIGHTS)
    # A large intercept_scaling takes liblinear's penalty off the intercept.
    peer = sklearn.svm.LinearSVC(loss="hinge", intercept_scaling=30, max_iter=10**6, random_state=0, **params)
    assert_allclose(ours.decision_function(X), peer.fit(X, Y == 1, WEIGHTS).decision_function(X), atol=0.1)


@pytest.mark.parametrize("name", ["SVC", "SVR"])
def test_every_parameter_of_the_counterpart_is_taken(name):
    peer = getattr(sklearn.svm, name)()
    ours = getattr(svm, name)(**peer.get_params()).fit(X, Y)
    assert_allclose(ours.predict(X), peer.fit(X, Y).predict(X), atol=0.01)
    assert not hasattr(ours, "predict_proba")


def test_inside_calibrated_classifier():
    ours, peer = (CalibratedClassifierCV(make(), ensemble=False) for make in (svm.SVC, sklearn.svm.SVC))
    assert_allclose(ours.fit(X, Y).predict_proba(X), peer.fit(X, Y).predict_proba(X), atol=0.02)


def test_break_ties():
    params = {"kernel": "linear", "tol": 1e-8}
    points = np.random.default_rng(0).uniform(-1, 2, (20_000, 2))
    ours, peer = (make(break_ties=True, **params).fit(X[:, :2], Y) for make in (svm.SVC, sklearn.svm.SVC))
    tied = ours.predict(points) != svm.SVC(**params).fit(X[:, :2], Y).predict(points)
    assert tied.any()
    assert_array_equal(ours.predict(points[tied]), peer.predict(points[tied]))
    with pytest.raises(ValueError, match="break_ties must be False"):
        ours.set_params(decision_function_shape="ovo").predict(points)


def test_without_shrinking_every_variable_takes_part(monkeypatch):
    features, sizes, optimise = np.vstack([X, X + 0.3, X - 0.3]), [], _smo.optimise
    monkeypatch.setattr(_smo, "optimise", lambda *args: sizes.append(len(args[2])) or optimise(*args))
    svm.SVC(shrinking=False).fit(features, np.tile(Y > 0, 3))
    assert set(sizes) == {450}
    svm.SVC().fit(features, np.tile(Y > 0, 3))
    assert min(sizes) < 225


@pytest.mark.parametrize("cache_size", [1024, 0.02])
@pytest.mark.parametrize("make", [svm.SVC, svm.OneVsRestSVC, svm.SVR])
def test_shrinking_leaves_the_optimum(make, cache_size):
    on, off = (make(shrinking=each, cache_size=cache_size).fit(X, Y) for each in (True, False))
    assert_allclose(on.dual_objective_, off.dual_objective_, rtol=1e-5)


def test_verbose(capsys):
    svm.SVC().fit(X, Y)
    svm.LinearSVC().fit(X, Y)
    assert capsys.readouterr().out == ""
    model = svm.SVC(verbose=True).fit(X, Y)
    lines = capsys.readouterr().out.splitlines()
    for line, steps, machine in zip(lines, model.n_iter_, model.to_machines().values(), strict=True):
        assert f"{steps} steps" in line and f"{len(machine.vectors)} support vectors" in line
    svm.SVC(verbose=2).fit(X, Y)
    assert "KKT" in capsys.readouterr().out
    rounds = svm.LinearSVC(verbose=1).fit(X, Y).n_iter_
    assert len(capsys.readouterr().out.splitlines()) == rounds


@pytest.mark.parametrize("generator", [np.random.RandomState, np.random.default_rng])
def test_a_generator_as_random_state(generator):
    def results(state):
        probabilities = svm.SVC(probability=True, random_state=state).fit(X, Y).predict_proba(X)
        return probabilities, svm.LinearSVC(random_state=state).fit(X, Y).coef_

    shared = generator(1)
    for first, drawn_on, afresh in zip(results(shared), results(shared), results(generator(1)), strict=True):
        assert_array_equal(first, afresh)
        assert not np.array_equal(first, drawn_on)
