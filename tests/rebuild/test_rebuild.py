import numpy as np
import pytest

from rebuild.depth.classifier import rendered_patches
from rebuild.fitting import fit_classifier


@pytest.mark.slow
def test_a_small_build_learns_the_digits_and_repeats_with_its_seed():
    training, validation = rendered_patches(500, [1]), rendered_patches(120, [2])
    np.testing.assert_array_equal(rendered_patches(120, [2])[0], validation[0])
    classifier = fit_classifier(3, *training, *validation)
    assert classifier.labels == ["1", "2", "3", "4", "5", "other"]
    assert classifier.validation["validation_accuracy"] > 0.6
