import os

from gesture.compiled import compiled


def double(value):
    return 2 * value


def test_nothing_is_cached_for_a_user_whom_the_system_does_not_know(monkeypatch):
    decorate = compiled()
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    assert decorate(double).stats.cache_path
    monkeypatch.setattr(os.path, "expanduser", lambda path: path)
    assert decorate(double).stats.cache_path is None
