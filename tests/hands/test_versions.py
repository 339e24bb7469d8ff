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
from gesture.hands.depth.finder import DepthFinder
from gesture.hands.depth.network import load_networks
from gesture.hands.depth.version_2 import draw_patch
from gesture.sources import read_frame
from gesture.streaming.stream import Stream

MADE_UP = 77
FIVE = min(bundled("samples/5").iterdir())


@pytest.fixture
def made_up(monkeypatch):
    def finder(frame, variant):
        module.calls.append(frame)
        return DepthFinder(frame, variant, load_networks(2), module.draw_patch, lambda cutout: cutout.is_hole)

    module = SimpleNamespace(finder=finder, calls=[], draw_patch=draw_patch)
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


def test_a_new_version_is_only_a_drawing_and_a_stream_changes_to_it_at_once(made_up):
    made_up.draw_patch = lambda cutout: draw_patch(cutout)[::-1]
    stream, frame = Stream(of_version(2), fps=30), read_frame(FIVE)
    (before,) = stream.step(frame).hands
    stream.model = of_version(MADE_UP)
    (after,) = stream.step(frame).hands
    assert (after.box, after.patch.tolist()) == (before.box, before.patch[::-1].tolist())


def test_the_palms_centre_lies_in_the_box():
    (hand,) = Recognizer.load().find_hands(read_frame(FIVE)).hands
    x, y, width, height = hand.box
    assert (x < hand.centre[0] < x + width, y < hand.centre[1] < y + height) == (True, True)


def test_a_finders_advice_is_in_the_record_and_is_no_failure(made_up, monkeypatch, tmp_path, capsys):
    monkeypatch.setattr(DepthFinder, "refine", lambda *_: None)
    monkeypatch.setattr(DepthFinder, "advice", lambda *_: "too dark")
    of_version(MADE_UP).save(tmp_path / "m.npz")
    with pytest.raises(SystemExit) as stopped:
        main(["classify", str(FIVE), "--model", str(tmp_path / "m.npz"), "--format", "jsonl"])
    record = json.loads(capsys.readouterr().out)
    assert (stopped.value.code or 0, record["status"], record["message"]) == (0, "no_hand", "too dark")
