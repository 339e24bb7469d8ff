"""A gesture may look so unlike a hand that the finder doubts it. Only a model taught one takes such hands."""

import sys
from types import SimpleNamespace

import pytest
from drawn_hands import copy_samples

import gesture
from gesture import Recognizer, hands
from gesture.bundled import bundled
from gesture.drawing import stage_pictures
from gesture.hands import depth
from gesture.hands.hand import Hands
from gesture.sources import read_frame

FIVE = max(bundled("samples/5").iterdir())


@pytest.fixture
def doubted(monkeypatch):
    """The names of the files whose hands the finder doubts."""
    names = {FIVE.name}

    def find(frame, **options):
        found = depth.find(frame, **options)
        return Hands(doubtful=found) if frame.path.endswith(tuple(names)) else found

    monkeypatch.setitem(sys.modules, "doubting_finder", SimpleNamespace(find=find))
    monkeypatch.setitem(hands.FINDERS, ("depth", 2), "doubting_finder")
    return names


@pytest.fixture
def folder(tmp_path):
    return copy_samples(tmp_path / "set", {"point": "1", "open": "5"})


def test_a_doubted_gesture_is_taught_stored_and_read(doubted, folder, tmp_path):
    doubted |= {file.name for file in (folder / "open").iterdir()}
    gesture.train(folder).save(tmp_path / "m.npz")
    model = Recognizer.load(tmp_path / "m.npz")
    assert model.predict(FIVE).label == "open"
    assert "Patch" in stage_pictures(read_frame(FIVE), 2, model.takes_doubtful("depth"))


def test_one_doubted_frame_is_skipped_and_changes_nothing(doubted, folder):
    doubted.add(min((folder / "open").iterdir()).name)
    with pytest.warns(UserWarning, match="no hand found"):
        model = gesture.train(folder)
    assert model.predict(FIVE).status == "no_hand"


def test_the_shipped_model_takes_no_doubtful_hand(doubted):
    assert Recognizer.load().predict(FIVE).status == "no_hand"
    assert list(stage_pictures(read_frame(FIVE), 2)) == ["Depth"]
