"""`LinearSVC` reaches the optimum at any C, or says that it has not."""

import numpy as np
import pytest
from sklearn.datasets import load_digits

import svm

pytestmark = pytest.mark.filterwarnings("error")

CS = [1e-6, 0.01, 1, 1000, 1e9]
DIGITS, LABELS = load_digits(return_X_y=True)


def objective(model, X, y):
    margins = np.where(y == model.classes_[1], 1, -1) * model.decision_function(X)
    return np.square(model.coef_).sum() / 2 + model.C * np.maximum(0, 1 - margins).sum()


def excess(X, y, C):
    """How far above the optimum that SMO finds it ends, as a share of that."""
    optimum = svm.SVC(kernel="linear", C=C, tol=1e-7).fit(X, y).dual_objective_[0]
    return objective(svm.LinearSVC(C=C).fit(X, y), X, y) / optimum - 1


@pytest.mark.parametrize("C", CS)
def test_separable_digits(C):
    chosen = np.isin(LABELS, [3, 8])
    assert 0 <= excess(DIGITS[chosen].astype(np.float32), LABELS[chosen], C) < 0.002


@pytest.mark.parametrize("C", CS)
def test_mnist_fours_and_nines(data, C):
    with np.load(data / "tables" / "mnist-10k.npz") as file:
        chosen = np.flatnonzero(np.isin(file["labels"], [4, 9]))[:400]
        assert 0 <= excess(file["images"][chosen].reshape(400, -1) / 255, file["labels"][chosen], C) < 0.002


@pytest.mark.parametrize("C", [1e3, 1e9])
def test_overlapping_classes_in_any_units(C):
    """Here SMO would take too long. At such a C the optimum is the least hinge loss, whatever the units."""
    rng = np.random.default_rng(0)
    X = rng.normal(size=(300, 5))
    y = X[:, 0] + rng.normal(size=300) > 0.5
    plain, scaled = (
        objective(svm.LinearSVC(C=C).fit(each, y), each, y) for each in (X, X * [1, 9, 1e3, 1e6, 1])
    )
    assert scaled == pytest.approx(plain, rel=0.002)


def test_it_warns_whenever_it_stops_short():
    chosen = np.isin(LABELS, [3, 8])
    X, y = DIGITS[chosen], LABELS[chosen]
    rounds = svm.LinearSVC(C=1000).fit(X, y).n_iter_
    svm.LinearSVC(C=1000, max_iter=rounds).fit(X, y)
    for max_iter in (1, rounds - 1):
        with pytest.warns(svm.ConvergenceWarning, match="duality gap .* Raise max_iter"):
            svm.LinearSVC(C=1000, max_iter=max_iter).fit(X, y)
    with pytest.warns(svm.ConvergenceWarning, match="raise tol"):
        model = svm.LinearSVC(C=1e30).fit(X[:60, 20:22], y[:60])
    assert np.isfinite(model.coef_).all()


def test_features_that_say_nothing():
    assert svm.LinearSVC().fit(np.ones((5, 2)), [0, 1, 1, 1, 0]).predict([[1, 1]]) == [1]
