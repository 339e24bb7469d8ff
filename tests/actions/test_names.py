import tempfile

import pytest

from gesture.actions import names
from gesture.errors import InputError


@pytest.fixture(autouse=True)
def state(tmp_path, monkeypatch):
    monkeypatch.setattr(names, "user_state_path", lambda *_, **__: tmp_path / "state")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    return tmp_path / "state"


def started(*cameras, broker="127.0.0.1:1883"):
    """The names of watchers that start in this order, and run together."""
    if not cameras:
        return []
    with names.own_name("pi", broker, cameras[0]) as name:
        return [name, *started(*cameras[1:], broker=broker)]


def test_one_camera_keeps_the_plain_name_when_its_address_changes_and_nothing_is_stored(state):
    assert (started("0"), started("rtsp://camera"), state.exists()) == (["pi"], ["pi"], False)


def test_cameras_keep_their_names_in_any_order_and_alone():
    assert started("a", "b") == ["pi", "pi_2"]
    assert started("b", "a") == ["pi_2", "pi"]
    assert started("c", "b", "a") == ["pi_3", "pi_2", "pi"]
    assert (started("b"), started("b", broker="127.0.0.1:1884")) == (["pi_2"], ["pi"])


def test_a_recording_or_a_second_copy_takes_no_name_away(state):
    assert started("a", "a", None) == ["pi", "pi_2", "pi_3"]
    assert (started("a"), state.exists()) == (["pi"], False)


def test_a_damaged_table_is_named(state):
    started("a", "b")
    next(state.rglob("*.json")).write_text("{")
    with pytest.raises(InputError, match=r"\.json is damaged"):
        started("a")
