import numpy as np
import pytest

from gesture.hands.depth_v1 import network as net
from gesture.hands.depth_v1.network import TurningNetwork, shipped_finder
from gesture.hands.depth_v1.rings import SPOKES
from rebuild.compaction import compacted
from rebuild.depth import rendered_patches
from rebuild.descent import gradients, random_layers
from rebuild.finder import scorer_slopes
from rebuild.fitting import fit_head
from svm import SVC


def small_scorer(rng):
    return TurningNetwork(*random_layers([(2, net.HARMONICS, 5, 8), (8, net.OUTPUTS)], rng))


def test_turning_the_rings_turns_the_scorers_answers():
    rng = np.random.default_rng(0)
    scorer, rings = small_scorer(rng), rng.random((SPOKES, 1, 5), np.float32)
    turned = np.roll(rings, 2 * SPOKES // net.TURNS, axis=0)
    before, after = (scorer.layers(net.spectrum(one))[-1] for one in (rings, turned))
    np.testing.assert_allclose(after, np.roll(before, 2, axis=0), atol=1e-5)


def test_gradients_agree_with_finite_differences():
    rng = np.random.default_rng(0)
    scorer, terms = small_scorer(rng), net.spectrum(rng.random((SPOKES, 3, 5)))
    scorer = TurningNetwork(*([array.astype(float) for array in part] for part in vars(scorer).values()))
    found = gradients(scorer, (terms, lambda answer: answer))
    for parameter, gradient in zip(scorer.weights + scorer.biases, found, strict=True):
        nudge, losses = 1e-7 * rng.standard_normal(parameter.shape), []
        for step in (nudge, -2 * nudge):
            parameter += step
            losses.append((scorer.layers(terms)[-1] ** 2).sum() / 2)
        assert (losses[0] - losses[1]) / 2 == pytest.approx((gradient * nudge).sum(), rel=1e-3)


def test_the_loss_raises_the_true_turn_of_a_hand_and_lowers_all_of_clutter():
    targets = np.zeros((2, net.OUTPUTS), np.float32)
    targets[0, [net.SCORE, net.ANGLE]] = 1, net.TURN_ANGLES[3]
    slopes = scorer_slopes(targets, np.zeros((2 * net.TURNS, net.OUTPUTS), np.float32))
    hand, clutter = slopes.reshape(net.TURNS, 2, -1)[..., net.SCORE].T
    assert np.flatnonzero(hand < 0).tolist() == [3]
    assert (clutter > 0).all()


def test_compaction_keeps_the_decisions():
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 4, 1200)
    rows = rng.normal(size=(1200, 4)) + 1.5 * np.eye(4)[labels]
    whole = SVC(gamma=0.2).fit(rows, labels)
    small = compacted(whole, 200)
    assert len(small.support_vectors_) == 200 < len(whole.support_vectors_) / 2
    assert np.mean(small.predict(rows) == whole.predict(rows)) > 0.98


def test_a_small_build_learns_the_digits_and_repeats_with_its_seed():
    finder = shipped_finder()
    training, validation = rendered_patches(finder, 700, [1]), rendered_patches(finder, 120, [2])
    np.testing.assert_array_equal(rendered_patches(finder, 120, [2])[0], validation[0])
    head = fit_head("depth", *training, *validation)
    assert head.labels == ["1", "2", "3", "4", "5", "other"]
    assert head.validation["validation_accuracy"] > 0.6
