import numpy as np
import pytest

from rebuild.compaction import compacted
from svm import SVC


@pytest.mark.parametrize("classes", [2, 4])
def test_compaction_keeps_the_decisions(classes):
    rng = np.random.default_rng(0)
    labels = rng.integers(0, classes, 1200)
    rows = rng.normal(size=(1200, 4)) + 1.5 * np.eye(4)[labels]
    whole = SVC(gamma=0.2).fit(rows, labels)
    small = compacted(whole, 50 * classes)
    assert len(small.support_vectors_) == 50 * classes < len(whole.support_vectors_) / 2
    assert np.mean(small.predict(rows) == whole.predict(rows)) > 0.98
