"""Problems with a known answer, and the KKT conditions on problems without one."""

import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import svm

XOR_X, XOR_Y = np.array([[-1, -1], [1, 1], [-1, 1], [1, -1]]), np.array([-1, -1, 1, 1])
QUADRATIC = {"kernel": "poly", "degree": 2, "gamma": 1, "coef0": 1}
seeded = settings(max_examples=40, derandomize=True, deadline=None)


def test_xor():
    assert_array_equal(svm.kernel_matrix(XOR_X, **QUADRATIC), 8 * np.eye(4) + 1)
    model = svm.SVC(C=math.inf, tol=1e-12, **QUADRATIC).fit(XOR_X, XOR_Y)
    assert_allclose(model.dual_coef_[0], XOR_Y / 8)
    assert_allclose(model.intercept_, 0, atol=1e-11)
    points = np.random.default_rng(0).normal(size=(20, 2))
    assert_allclose(model.decision_function(points), -points[:, 0] * points[:, 1], atol=1e-10)


def test_the_margin_of_xor():
    model = svm.SVC(C=math.inf, tol=1e-12, **QUADRATIC).fit(XOR_X, XOR_Y)
    assert_allclose(model.margin_, 2 * math.sqrt(2))  # w is −1 / √2 on the feature √2 x₁x₂


@pytest.mark.parametrize("n_classes", [2, 4])
@pytest.mark.parametrize("make", [svm.SVC, svm.OneVsRestSVC, svm.SVR])
def test_the_margin_of_any_kernel_is_that_of_its_features(make, n_classes):
    X, y = np.random.default_rng(0).normal(size=(60, 3)), np.arange(60) % n_classes
    X += 2 * np.eye(4, 3)[y]
    products = np.einsum("ij,ik->ijk", X, X).reshape(60, -1)
    expected = make(kernel="linear", tol=1e-9).fit(products, y).margin_
    squares = make(kernel="poly", degree=2, gamma=1, tol=1e-9).fit(X, y)
    precomputed = make(kernel="precomputed", tol=1e-9).fit((X @ X.T) ** 2, y)
    assert_allclose(2 / squares.margin_, 2 / expected, atol=1e-4)  # ‖w‖, which may be 0
    assert_allclose(2 / precomputed.margin_, 2 / expected, atol=1e-4)


@pytest.mark.parametrize("offset", [0, 1000])
def test_hard_margin_weights_and_width(offset):
    X = np.array([[0, 0], [-1, -3], [3, 4], [6, 5]]) + offset
    model = svm.SVC(kernel="linear", C=math.inf).fit(X, [0, 0, 1, 1])
    assert_allclose(model.coef_, [[6 / 25, 8 / 25]])
    assert_allclose(model.margin_, 5)
    assert_allclose(model.decision_function(X[model.support_]), [-1, 1])


def test_heart_scale_as_libsvm(data):
    X, y = svm.read_libsvm(data / "tables" / "heart_scale")
    model = svm.SVC(C=1, gamma=1 / 13).fit(X, y)
    assert model.dual_objective_[0] == pytest.approx(100.877, abs=5e-4)
    assert len(model.support_) == 132


@pytest.mark.parametrize("kernel", ["linear", "rbf", "poly", "sigmoid"])
def test_contradictory_labels_have_no_hard_margin(kernel):
    with pytest.raises(svm.NotSeparableError, match="finite C"):
        svm.SVC(kernel=kernel, C=math.inf).fit([[0, 1], [1, 2], [1, 2], [3, 0]], [0, 0, 1, 1])


@pytest.mark.parametrize("shape", [(30, 1), (500, 2), (3000, 20)])
def test_overlapping_classes_have_no_hard_margin(shape):
    X = np.random.default_rng(0).normal(size=shape)
    with pytest.raises(svm.NotSeparableError):
        svm.SVC(kernel="linear", C=math.inf).fit(X, np.arange(len(X)) % 2)


def test_a_thin_hard_margin_is_found():
    X = np.random.default_rng(0).normal(size=(200, 3))
    X[:, 0] += 1e-3 * np.sign(X[:, 0])
    y = np.sign(X[:, 0])
    assert (y * svm.SVC(kernel="linear", C=math.inf).fit(X, y).decision_function(X)).min() > 0.998


def awkward_problem(seed, offset):
    """Random points, some of them repeated, with labels that may contradict each other."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(rng.integers(3, 50), rng.integers(1, 6)))
    X = np.concatenate([X, X[rng.integers(len(X), size=10)]]) + offset
    return X, np.r_[-1, 1, rng.choice([-1, 1], len(X) - 2)], rng.uniform(0.5, 2, len(X))


problems = given(
    seed=st.integers(0, 10**6),
    offset=st.sampled_from([0, 1000]),
    kernel=st.sampled_from(["linear", "rbf"]),
    C=st.sampled_from([0.01, 1, 30]),
    cache_size=st.sampled_from([1024, 0.004]),
)


def assert_kkt(alpha, bounds, slack):
    """`slack` is how far each sample lies on the safe side of its margin."""
    assert (alpha <= bounds).all()
    assert (slack[alpha < bounds] > -2e-3).all()
    assert (slack[alpha > 0] < 2e-3).all()


@seeded
@problems
def test_svc_meets_kkt(seed, offset, kernel, C, cache_size):
    X, y, weights = awkward_problem(seed, offset)
    model = svm.SVC(kernel=kernel, C=C, cache_size=cache_size).fit(X, y, weights)
    alpha = np.zeros(len(X))
    alpha[model.support_] = model.dual_coef_[0] * y[model.support_]
    assert alpha.min() >= 0
    assert alpha @ y == pytest.approx(0, abs=1e-8)
    assert_kkt(alpha, C * weights, y * model.decision_function(X) - 1)


@seeded
@problems
def test_svr_meets_kkt(seed, offset, kernel, C, cache_size):
    X, signs, weights = awkward_problem(seed, offset)
    y = X[:, 0] + signs / 2
    model = svm.SVR(kernel=kernel, C=C, epsilon=0.3, cache_size=cache_size).fit(X, y, weights)
    beta = np.zeros(len(X))
    beta[model.support_] = model.dual_coef_[0]
    assert beta.sum() == pytest.approx(0, abs=1e-8)
    assert_kkt(np.abs(beta), C * weights, 0.3 - np.abs(y - model.predict(X)))


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("symmetric", [True, False])
def test_smo_ends_on_a_kernel_that_fails_mercer(symmetric):
    K = np.random.default_rng(0).normal(size=(60, 60))
    K = K + K.T if symmetric else K
    check = svm.check_mercer(K)
    assert not check and not check.positive_semidefinite and check.symmetric == symmetric
    assert svm.SVC(kernel="precomputed").fit(K, np.arange(60) % 2).dual_objective_[0] > 0


@pytest.mark.parametrize("kernel", ["linear", "poly", "rbf", "sigmoid"])
def test_only_tanh_fails_mercer(kernel):
    X = np.random.default_rng(0).normal(size=(40, 3))
    assert bool(svm.check_mercer(svm.kernel_matrix(X, kernel=kernel))) == (kernel != "sigmoid")
