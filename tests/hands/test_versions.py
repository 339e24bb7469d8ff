"""A made-up depth version stands beside the real ones, and notes what it is asked."""

import json
import sys
from dataclasses import replace
from types import SimpleNamespace

import pytest
from drawn_hands import copy_samples

import gesture
from gesture import ModelError, Recognizer, hands
from gesture.bundled import bundled
from gesture.cli import main
from gesture.evaluation import evaluate
from gesture.evaluation.report import html_report
from gesture.hands import depth
from gesture.hands.hand import Hands
from gesture.sources import read_frame
from gesture.streaming.stream import Stream

MADE_UP = 77
FIVE = min(bundled("samples/5").iterdir())


@pytest.fixture
def made_up(monkeypatch):
    def find(frame, *, limit=1, previous=(), explain=False):
        module.calls.append(SimpleNamespace(previous=previous, explain=explain))
        return module.answer(depth.find(frame, explain=explain))

    module = SimpleNamespace(find=find, calls=[], answer=lambda found: found)
    monkeypatch.setitem(sys.modules, "made_up_finder", module)
    monkeypatch.setitem(hands.FINDERS, ("depth", MADE_UP), "made_up_finder")
    return module


def of_version(version):
    return Recognizer({"depth": replace(Recognizer.load().classifiers["depth"], patch_version=version)})


@pytest.mark.parametrize(("version", "newest"), [(1, MADE_UP), (MADE_UP, 1)])
def test_a_classifier_is_served_by_its_own_finder(made_up, version, newest, monkeypatch, tmp_path):
    monkeypatch.setitem(hands.NEWEST_VERSIONS, "depth", newest)
    of_version(version).save(tmp_path / "m.npz")
    model = Recognizer.load(tmp_path / "m.npz")
    mislabelled = copy_samples(tmp_path / "set", {"1": "5"}, count=1)

    def is_used_by(action):
        made_up.calls.clear()
        action()
        return bool(made_up.calls)

    evaluation = evaluate(model, [mislabelled])
    actions = [
        lambda: model.predict(FIVE),
        lambda: list(model.watch([read_frame(FIVE)])),
        lambda: evaluate(model, [mislabelled]),
        lambda: html_report(evaluation, None),
    ]
    assert list(map(is_used_by, actions)) == [version == MADE_UP] * len(actions)


def test_a_new_classifier_takes_the_newest_version_and_an_extended_one_its_bases(
    made_up, monkeypatch, tmp_path
):
    folder = copy_samples(tmp_path, {"a": "1", "b": "5"}, count=3)
    base = gesture.train(folder)
    monkeypatch.setitem(hands.NEWEST_VERSIONS, "depth", MADE_UP)
    extended = gesture.train(folder, extend=True, model=base)
    assert (extended.patch_version("depth"), len(made_up.calls)) == (base.patch_version("depth"), 0)
    assert (gesture.train(folder).patch_version("depth"), len(made_up.calls)) == (MADE_UP, 6)


def test_an_unknown_version_says_to_upgrade(tmp_path):
    model = of_version(MADE_UP)
    assert "upgrade" in model.predict(FIVE).message
    model.save(tmp_path / "m.npz")
    with pytest.raises(ModelError, match="upgrade"):
        Recognizer.load(tmp_path / "m.npz")


def test_a_stream_hints_with_the_last_hands_of_the_same_finder(made_up):
    stream, frame = Stream(of_version(1)), read_frame(FIVE)
    stream.step(frame)
    stream.model = of_version(MADE_UP)
    first = stream.step(frame)
    stream.step(frame)
    assert made_up.calls[0].previous == []
    assert made_up.calls[1].previous is first.hands


def test_each_hand_gets_a_prediction(made_up):
    (two,) = depth.find(read_frame(min(bundled("samples/2").iterdir())))
    made_up.answer = lambda found: Hands([*found, two])
    predictions, found = of_version(MADE_UP).examine(read_frame(FIVE), limit=2)
    assert [(one.label, one.box) for one in predictions] == [("5", found[0].box), ("2", two.box)]


def test_the_palms_centre_lies_in_the_box():
    (hand,) = Recognizer.load().find_hands(read_frame(FIVE))
    x, y, width, height = hand.box
    assert (x < hand.centre[0] < x + width, y < hand.centre[1] < y + height) == (True, True)


def test_a_finders_advice_is_in_the_record_and_is_no_failure(made_up, tmp_path, capsys):
    made_up.answer = lambda found: Hands(message="too dark")
    of_version(MADE_UP).save(tmp_path / "m.npz")
    with pytest.raises(SystemExit) as stopped:
        main(["classify", str(FIVE), "--model", str(tmp_path / "m.npz"), "--format", "jsonl"])
    record = json.loads(capsys.readouterr().out)
    assert (stopped.value.code or 0, record["status"], record["message"]) == (0, "no_hand", "too dark")
