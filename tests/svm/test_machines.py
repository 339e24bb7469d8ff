"""An SVC taken apart into its pairs, and assembled again."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import svm

LABELS = np.array(list("abcd"))[np.arange(120) % 4]
X = (np.random.default_rng(0).normal(size=(120, 4)) + 2 * np.eye(4)[np.arange(120) % 4]).astype(np.float32)


def fitted(labels="abcd", **params):
    chosen = np.isin(LABELS, list(labels))
    params = {"gamma": 0.3, "tol": 1e-8, "decision_function_shape": "ovo"} | params
    return svm.SVC(**params).fit(X[chosen], LABELS[chosen])


def assembled(model, machines):
    return model.with_machines(machines, model.support_vectors_, model.support_labels_)


@pytest.mark.parametrize("probability", [False, True])
@pytest.mark.parametrize("kernel", ["rbf", "linear"])
@pytest.mark.parametrize("labels", ["ab", "abcd"])
def test_taken_apart_and_assembled_is_the_same(labels, kernel, probability):
    model = fitted(labels, kernel=kernel, probability=probability)
    before, after = model.to_arrays(), assembled(model, model.to_machines()).to_arrays()
    assert before.keys() == after.keys()
    for name in before:
        assert_array_equal(after[name], before[name])


@pytest.mark.parametrize("labels", ["bd", "abcd"])
def test_a_machine_is_the_svm_of_its_two_classes_and_favours_the_first(labels):
    model = fitted(labels)
    machine = model.to_machines()["b", "d"]
    kernel = svm.kernel_matrix(X, model.support_vectors_[machine.vectors], gamma=0.3)
    f = kernel @ machine.coefficients + machine.intercept
    assert_allclose(f, -fitted("bd").decision_function(X), atol=1e-4)
    assert f[LABELS == "b"].mean() > 0.5


def test_a_class_can_be_dropped():
    model = fitted()
    without = assembled(model, {pair: own for pair, own in model.to_machines().items() if "b" not in pair})
    without.set_params(decision_function_shape="ovo")
    assert_array_equal(without.classes_, list("acd"))
    assert_allclose(without.decision_function(X), fitted("acd").decision_function(X), atol=1e-4)


def test_pairs_and_vectors_may_come_in_any_order():
    model = fitted(probability=True)
    last = len(model.support_vectors_) - 1
    turned = {
        pair[::-1]: svm.PairMachine(last - m.vectors, -m.coefficients, -m.intercept, m.slope, -m.offset)
        for pair, m in model.to_machines().items()
    }
    again = model.with_machines(turned, model.support_vectors_[::-1], model.support_labels_[::-1])
    assert_allclose(again.predict_proba(X), model.predict_proba(X), atol=1e-4)


def test_machines_that_make_no_model_are_refused():
    model = fitted(kernel="linear", probability=True)
    machines = model.to_machines()
    first = machines.pop(("a", "b"))
    for extra, cause in [
        ({}, r"no machine for the pair \('a', 'b'\)"),
        ({("a", "b"): machines["c", "d"]}, "vector of another class"),
        ({("a", "b"): replace(first, slope=None)}, "every machine has a slope"),
        ({("a", "b"): replace(first, coefficients=first.coefficients + 1)}, "sum to 0"),
    ]:
        with pytest.raises(ValueError, match=cause):
            assembled(model, machines | extra)
