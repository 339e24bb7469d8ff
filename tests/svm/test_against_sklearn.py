import numpy as np
import pytest
import sklearn.svm
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import model_selection as theirs
from sklearn.base import clone
from sklearn.datasets import load_diabetes, load_digits
from sklearn.metrics.pairwise import pairwise_kernels
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import svm
from svm import model_selection
from svm._kernel import Kernel

X, Y = load_digits(return_X_y=True)
X = X / 16
x, y = X[:400], Y[:400]
KERNELS = ["linear", "poly", "rbf"]


@pytest.mark.parametrize("cache_size", [1024, 0.1])
@pytest.mark.parametrize("kernel", KERNELS)
def test_dual_objective(kernel, cache_size):
    params = {"kernel": kernel, "gamma": 0.1, "coef0": 1}
    ours = svm.SVC(cache_size=cache_size, **params).fit(x, y % 2)
    peer = sklearn.svm.SVC(**params).fit(x, y % 2)
    K = pairwise_kernels(peer.support_vectors_, metric=kernel, filter_params=True, gamma=0.1, coef0=1)
    beta = peer.dual_coef_[0]
    assert ours.dual_objective_[0] == pytest.approx(np.abs(beta).sum() - beta @ K @ beta / 2, rel=1e-5)
    assert np.mean(ours.predict(X) == peer.predict(X)) >= 0.999


@pytest.mark.parametrize("cache_size", [0.5, 0.02])  # room for every row that pairs share, and for a few
@pytest.mark.parametrize("kernel", ["rbf", "precomputed", lambda A, B: (1 + A @ B.T) ** 2])
def test_many_classes_with_rows_on_demand(kernel, cache_size):
    features = x @ x.T if kernel == "precomputed" else x
    params = {"kernel": kernel, "tol": 1e-6, "decision_function_shape": "ovo"}
    ours = svm.SVC(cache_size=cache_size, **params).fit(features, y)
    peer = sklearn.svm.SVC(**params).fit(features, y)
    assert_allclose(ours.decision_function(features), peer.decision_function(features), atol=1e-3)


@pytest.mark.parametrize("class_weight", [None, "balanced", {0: 0.1}])
@pytest.mark.parametrize("kernel", KERNELS)
def test_many_classes(kernel, class_weight):
    params = {"kernel": kernel, "class_weight": class_weight, "tol": 1e-6}
    ours, peer = svm.SVC(**params).fit(x, y), sklearn.svm.SVC(**params).fit(x, y)
    assert np.mean(ours.predict(X) == peer.predict(X)) >= 0.999
    assert_array_equal(ours.support_, peer.support_)
    assert_allclose(ours.dual_coef_, peer.dual_coef_, atol=1e-3)
    assert_allclose(ours.intercept_, peer.intercept_, atol=1e-4)
    assert np.median(np.abs(ours.decision_function(X) - peer.decision_function(X))) < 1e-5
    ours.decision_function_shape = peer.decision_function_shape = "ovo"
    assert ours.decision_function(x).shape[1] == 45
    assert_allclose(ours.decision_function(X), peer.decision_function(X), atol=1e-4)


def test_a_narrow_kernel_on_widely_spread_features():
    spread = np.column_stack([x, 1e4 * (np.arange(len(x)) % 3)])
    ours, peer = (make(gamma=0.1).fit(spread, y % 2) for make in (svm.SVC, sklearn.svm.SVC))
    assert_allclose(ours.decision_function(spread), peer.decision_function(spread), atol=3e-3)


def test_precomputed_and_callable_kernels():
    expected = sklearn.svm.SVC(kernel="linear").fit(x, y).predict(X)
    assert np.mean(svm.SVC(kernel="precomputed").fit(x @ x.T, y).predict(X @ x.T) == expected) >= 0.999
    assert np.mean(svm.SVC(kernel=lambda a, b: a @ b.T).fit(x, y).predict(X) == expected) >= 0.999


def test_one_vs_rest():
    peer = OneVsRestClassifier(sklearn.svm.SVC(tol=1e-6)).fit(x, y)
    ours = svm.OneVsRestSVC(tol=1e-6).fit(x, y)
    assert_allclose(ours.decision_function(X), peer.decision_function(X), atol=1e-4)
    assert np.mean(ours.predict(X) == peer.predict(X)) >= 0.999


@pytest.mark.parametrize("kernel", KERNELS)
def test_svr(kernel):
    features, target = load_diabetes(return_X_y=True)
    params = {"kernel": kernel, "C": 10, "epsilon": 5, "tol": 1e-6}
    ours, peer = (make(**params).fit(features, target) for make in (svm.SVR, sklearn.svm.SVR))
    assert_allclose(ours.predict(features), peer.predict(features), atol=1e-2)
    assert ours.score(features, target) == pytest.approx(peer.score(features, target), abs=1e-5)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1000, 1000)])
def test_the_primal_approaches_the_dual_optimum(scale, offset):
    features, C = x * scale + offset, 0.3 / scale**2
    primal = svm.LinearSVC(C=C).fit(features, y)
    dual = svm.OneVsRestSVC(kernel="linear", C=C, tol=1e-6).fit(features, y)
    assert_allclose(primal.objective_, dual.dual_objective_, rtol=0.01)
    assert_allclose(primal.margin_, dual.margin_, rtol=0.05)
    assert np.mean(primal.predict(features) == dual.predict(features)) >= 0.99


@pytest.mark.parametrize(
    "estimator",
    [svm.SVC(probability=True), svm.OneVsRestSVC(), svm.LinearSVC(), svm.SVR(), svm.Standardized(svm.SVC())],
    ids=repr,
)
def test_inside_clone_pipeline_and_search(estimator):
    assert repr(clone(estimator)) == repr(estimator)
    pipeline = make_pipeline(StandardScaler(), estimator)
    name = next(key for key in pipeline.get_params() if key.endswith("__C"))
    search = theirs.GridSearchCV(pipeline, {name: [0.01, 1]}, cv=2, error_score="raise")
    assert search.fit(x[y < 2], y[y < 2]).score(X[Y < 2], Y[Y < 2]) > 0.7


@pytest.mark.parametrize(("standardize", "cache_size"), [(False, 1024), (True, 1024), (False, 0.1)])
def test_grid_search(standardize, cache_size):
    features, labels, Cs, gammas = x[y < 4], y[y < 4], [10, 0.3, 100], [0.01, 0.05]
    folds = model_selection.stratified_folds(labels, 3)
    ours = model_selection.grid_search(
        features, labels, Cs, gammas, folds=folds, standardize=standardize, cache_size=cache_size
    )
    pipeline = make_pipeline(StandardScaler() if standardize else None, sklearn.svm.SVC())
    peer = theirs.GridSearchCV(
        pipeline, {"svc__C": Cs, "svc__gamma": gammas}, cv=folds, return_train_score=True
    )
    results = peer.fit(features, labels).cv_results_
    assert_allclose(ours.validation_error.ravel(), 1 - results["mean_test_score"], atol=1e-9)
    assert_allclose(ours.training_error.ravel(), 1 - results["mean_train_score"], atol=1e-9)
    best = Cs.index(ours.best_C), gammas.index(ours.best_gamma)
    assert ours.validation_error[best] == ours.best_error == pytest.approx(1 - peer.best_score_)


@pytest.mark.parametrize("cache_size", [1024, 0.1])
@pytest.mark.parametrize("kernel", ["linear", "poly"])
def test_grid_search_with_other_kernels(kernel, cache_size):
    features, labels, Cs, gammas = x[y < 4], y[y < 4], [1, 0.02], [0.02, 0.2]
    folds, params = model_selection.stratified_folds(labels, 3), {"kernel": kernel, "degree": 2, "coef0": 0.5}
    ours = model_selection.grid_search(
        features, labels, Cs, gammas, folds=folds, cache_size=cache_size, **params
    )
    peer = theirs.GridSearchCV(sklearn.svm.SVC(**params), {"C": Cs, "gamma": gammas}, cv=folds)
    expected = 1 - peer.fit(features, labels).cv_results_["mean_test_score"]
    assert len(set(expected)) > 1
    assert_allclose(ours.validation_error.ravel(), expected, atol=1e-9)


@pytest.mark.parametrize(("kernel", "gammas"), [("linear", None), ("poly", [0.1, 1]), ("rbf", [0.1, 1])])
def test_a_search_computes_the_products_once(monkeypatch, kernel, gammas):
    calls, between = [], Kernel.between
    monkeypatch.setattr(Kernel, "between", lambda *args: calls.append(args) or between(*args))
    search = model_selection.grid_search(x[:100], y[:100], [1, 10, 100], gammas, kernel=kernel)
    assert len(calls) == 1
    assert search.validation_error.shape == (3, len(gammas or [1]))


def test_scaling_is_fitted_on_the_training_folds():
    folds = model_selection.stratified_folds(y, 3)
    ours = model_selection.cross_validate(svm.Standardized(svm.SVC()), x, y, folds=folds)
    peer = theirs.cross_val_score(make_pipeline(StandardScaler(), sklearn.svm.SVC()), x, y, cv=folds)
    assert_allclose(ours.validation_error, 1 - peer, atol=1e-9)
