"""A gesture may look so unlike a hand that the finder doubts it. Only a model taught one takes such hands."""

from dataclasses import replace

import pytest
from drawn_hands import copy_samples

import gesture
from gesture import Recognizer
from gesture.bundled import bundled
from gesture.drawing import stage_pictures
from gesture.hands.depth import version_3
from gesture.hands.depth.finder import DepthFinder
from gesture.hands.finder import Certainty
from gesture.sources import read_frame

FIVE = max(bundled("samples/5").iterdir())


@pytest.fixture
def doubted(monkeypatch):
    """The names of the files whose hands the finder doubts."""
    names = {FIVE.name}

    class Doubting(DepthFinder):
        def refine(self, proposal):
            pose = super().refine(proposal)
            is_doubted = pose and self.frame.path.endswith(tuple(names))
            return replace(pose, certainty=Certainty.DOUBTFUL) if is_doubted else pose

    monkeypatch.setattr(version_3, "DepthFinder", Doubting)
    return names


@pytest.fixture
def folder(tmp_path):
    return copy_samples(tmp_path / "set", {"point": "1", "open": "5"})


def test_a_doubted_gesture_is_taught_stored_and_read(doubted, folder, tmp_path):
    doubted |= {file.name for file in (folder / "open").iterdir()}
    gesture.train(folder).save(tmp_path / "m.npz")
    model = Recognizer.load(tmp_path / "m.npz")
    assert model.predict(FIVE).label == "open"
    assert [event.label for event in model.watch([read_frame(FIVE)] * 10, fps=10)] == ["open"]
    assert "Patch" in stage_pictures(read_frame(FIVE), 2, model.takes_doubtful("depth"))


def test_one_doubted_frame_is_skipped_and_changes_nothing(doubted, folder):
    doubted.add(min((folder / "open").iterdir()).name)
    with pytest.warns(UserWarning, match="no hand found"):
        model = gesture.train(folder)
    assert model.predict(FIVE).status == "no_hand"


def test_the_shipped_model_takes_no_doubtful_hand(doubted):
    assert Recognizer.load().predict(FIVE).status == "no_hand"
    assert list(Recognizer.load().watch([read_frame(FIVE)] * 10, fps=10)) == []
    assert list(stage_pictures(read_frame(FIVE), 3)) == ["Depth"]
