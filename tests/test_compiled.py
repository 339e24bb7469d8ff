import os

import pytest

from gesture.compiled import compiled
from svm import _smo


def double(value):
    return 2 * value


@pytest.mark.parametrize("decorate", [compiled(), _smo.compiled], ids=["gesture", "svm"])
def test_nothing_is_cached_for_a_user_whom_the_system_does_not_know(decorate, monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    assert decorate(double).stats.cache_path
    monkeypatch.setattr(os.path, "expanduser", lambda path: path)
    assert decorate(double).stats.cache_path is None
