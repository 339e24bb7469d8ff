import math
import re
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.svm import SVC

import gesture
from gesture.errors import InputError
from gesture.ui.pages.lab import data as lab_data
from gesture.ui.pages.lab.data import hands, xor
from gesture.ui.pages.lab.experiment import CS, Settings, Unworkable, along_C, fit, validate, verdict
from gesture.ui.pages.lab.listing import listing
from gesture.ui.pages.lab.plane import feature_plane, input_plane, principal_components


@pytest.fixture(scope="module")
def dataset():
    return gesture.load_dataset()


@pytest.fixture(scope="module")
def samples(dataset):
    return hands(dataset, None, 9, 8)


def assert_repeated(data, settings, capsys):
    pair = data.labels[:2]
    exec(listing(data, settings, pair, data.X.shape[1] > 2), {})
    result, rows = validate(data, settings), np.isin(data.y, pair)
    plane = input_plane(
        settings, principal_components(data.X[rows])[0] if data.names else data.X, data.y[rows]
    )
    assert capsys.readouterr().out == (
        f"{result.confusion}\nerrors: {result.training_error:.1%} training, {result.error:.1%} validation\n"
        f"{len(fit(settings, data.X, data.y).support_)} support vectors\n"
        f"{np.count_nonzero(plane.alphas)} ringed in the plane\n"
    )


def test_the_listing_repeats_the_page(dataset, monkeypatch, capsys):
    monkeypatch.setattr(gesture, "load_dataset", lambda: dataset)
    assert_repeated(hands(dataset, None, 6, 16), Settings("poly", 0.1, 0.3, 3, one_vs_rest=True), capsys)
    assert_repeated(xor(), Settings(C=math.inf, gamma=1), capsys)


def test_a_workspace_is_thinned_and_held_out_by_take(dataset, monkeypatch, capsys, tmp_path):
    labels = np.array([f'it\'s "{label}"\n' for label in dataset.labels[1:]] + ["lone"])
    own = replace(dataset, labels=labels, groups=(np.arange(150) + 1) // 10)
    monkeypatch.setattr(gesture, "load_dataset", lambda *_, kind: own)
    monkeypatch.setattr(lab_data, "MOST_HANDS", 75)
    data = hands(own, tmp_path, 9, 16)
    assert re.fullmatch(r"The Lab uses 75 of the 150 hands.* leaves out lone\.", " ".join(data.notes))
    assert len(data.folds) == 3
    assert all(set(data.groups[learn]).isdisjoint(data.groups[test]) for learn, test in data.folds)
    assert_repeated(data, Settings(), capsys)

    one_take_each = hands(replace(dataset, groups=np.arange(150) // 30), tmp_path, 9, 16)
    assert "flatters" in one_take_each.notes[-1] and len(one_take_each.folds) == 5
    with pytest.raises(InputError, match="needs two gestures"):
        hands(replace(dataset, labels=np.array(["a"] * 149 + ["b"])), tmp_path, 9, 8)


def test_the_default_hog_is_the_models(dataset, samples):
    assert_allclose(samples.X, dataset.features, atol=1e-4)


@pytest.mark.parametrize("settings", [Settings(), Settings("linear", one_vs_rest=True), Settings("poly")])
def test_the_map_equals_a_fit_at_each_cell(samples, settings):
    for C, cell in along_C(samples, settings).items():
        alone = validate(samples, replace(settings, C=C))
        assert (cell.right, cell.training_error) == (alone.right, alone.training_error)


def test_verdicts(samples):
    def kind(data, **settings):
        return verdict(own := Settings(**settings), validate(data, own), along_C(data, own))[0]

    assert kind(samples) == kind(xor(), kernel="poly", gamma=1) == "A good fit"
    assert kind(samples, gamma=0.3) == "Overfitting"
    assert kind(samples, C=0.01) == kind(xor(), kernel="linear") == "Underfitting"


def test_settings_that_cannot_work_are_explained():
    data, hard = xor(), Settings("linear", math.inf)
    with pytest.raises(Unworkable, match=r"no hard margin.*overlap"):
        validate(data, hard)
    assert [C for C, cell in along_C(data, hard).items() if cell is None] == [CS[-1]]
    assert "no hard margin" in input_plane(hard, data.X, data.y).problem
    with pytest.raises(Unworkable, match="Mercer"):
        feature_plane(Settings("sigmoid", gamma=1), data.X, data.y)


@pytest.mark.parametrize("view", [input_plane, feature_plane])
def test_each_point_lies_in_the_region_of_its_decision_value(view):
    from skimage.measure import points_in_poly

    data = xor()
    plane, peer = view(Settings(C=1, gamma=1), data.X, data.y), SVC(C=1, gamma=1).fit(data.X, data.y)
    assert_allclose(plane.decisions, peer.decision_function(data.X), atol=0.01)
    for side, levels in plane.regions.items():
        for level, outlines in levels.items():
            inside = sum(points_in_poly(plane.places, outline) for outline in outlines) % 2 == 1
            beyond = side * plane.decisions - level
            assert (inside == (beyond > 0))[abs(beyond) > 0.02].all() and inside.any()
    margins = np.where(data.y == "same", 1, -1) * plane.decisions
    assert (plane.alphas[margins < 0.99] > 0).all() and not plane.alphas[margins > 1.01].any()


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("view", [input_plane, feature_plane])
def test_two_labels_for_the_same_hand(view):
    X, y = np.ones((4, 2)), np.array(list("aabb"))
    assert np.isfinite(view(Settings(), principal_components(X)[0], y).places).all()
