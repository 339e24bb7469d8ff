import numpy as np

from gesture.hands.depth_v1.network import shipped_networks
from rebuild.compaction import compacted
from rebuild.depth import rendered_patches
from rebuild.fitting import fit_classifier
from svm import SVC


def test_compaction_keeps_the_decisions():
    rng = np.random.default_rng(0)
    labels = rng.integers(0, 4, 1200)
    rows = rng.normal(size=(1200, 4)) + 1.5 * np.eye(4)[labels]
    whole = SVC(gamma=0.2).fit(rows, labels)
    small = compacted(whole, 200)
    assert len(small.support_vectors_) == 200 < len(whole.support_vectors_) / 2
    assert np.mean(small.predict(rows) == whole.predict(rows)) > 0.98


def test_a_small_build_learns_the_digits_and_repeats_with_its_seed():
    finder = shipped_networks()
    training, validation = rendered_patches(finder, 700, [1]), rendered_patches(finder, 120, [2])
    np.testing.assert_array_equal(rendered_patches(finder, 120, [2])[0], validation[0])
    classifier = fit_classifier(1, *training, *validation)
    assert classifier.labels == ["1", "2", "3", "4", "5", "other"]
    assert classifier.validation["validation_accuracy"] > 0.6
