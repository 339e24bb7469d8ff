"""What the Teach page promises before a training is what the model then knows."""

import shutil
from types import SimpleNamespace

import pytest
from drawn_hands import copy_samples
from rendered_photos import PHOTOS

import gesture
from gesture.sources import read_frame
from gesture.storage.workspace import NewTake, Workspace
from gesture.training import plans
from gesture.training.workspace_job import Request, WorkspaceJob


def model(projection=None, **gestures):
    classifiers = {
        kind: SimpleNamespace(gestures=own, projection=projection) for kind, own in gestures.items()
    }
    return SimpleNamespace(labels=sorted(set().union(*gestures.values())), classifiers=classifiers)


def stock(**kinds):
    return {label: {kind: ["a.png"] for kind in own.split()} for label, own in kinds.items()}


def test_a_plan_keeps_depth_and_colour_apart():
    base = model(depth=["1", "fist"])
    plan = plans.extension_plan(stock(FIST="colour", wave="colour", other="depth"), base)
    assert plan.known == {"depth": ["1", "fist"], "colour": ["fist", "wave"]}
    alone = plans.extension_plan(stock(wave="colour", none="colour"), base)
    assert (alone.known, alone.left_out, alone.works) == ({"depth": ["1", "fist"]}, {"colour": "wave"}, False)
    handless = plans.extension_plan(stock(wave="depth", claw=""), base)
    assert (handless.without_hands, handless.works) == (["claw"], False)


def test_the_shipped_digits_are_told_from_gestures_that_have_lost_their_samples():
    shipped = model(True, depth=["1", "2"])
    for base, gone in ((model(True, depth=["1", "2", "a", "b"]), ["b"]), (model(depth=["1", "a"]), ["1"])):
        assert plans.without_samples(plans.extension_plan(stock(a="depth"), base), base, shipped) == gone


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    copy_samples(workspace.samples, {"one": "1", "open": "5", "three": "3"}, 3)
    return workspace


def test_the_plan_comes_true_and_every_frame_that_is_left_out_is_counted(workspace, hand_networks):
    photos = [read_frame(file) for file in sorted((PHOTOS / "horns").iterdir())[:2]]
    workspace.add_takes([NewTake("horns", photos), NewTake("tested", photos[:1], is_test=True)])
    plan = plans.extension_plan(plans.stock_of(workspace), None)
    job = WorkspaceJob(workspace, Request("mine"))
    assert sum(each.frames for each in job.wait().skipped) == 3
    assert (
        plan.known
        == plans.gestures_of(gesture.Recognizer.load(job.output))
        == {"depth": ["one", "open", "three"]}
    )
    assert plan.left_out == {"colour": "horns"}


def test_a_renewal_follows_a_renamed_gesture_and_names_one_that_has_only_photos(workspace):
    old = gesture.train(workspace.samples)
    workspace.rename_label("open", "palm")
    shutil.rmtree(workspace.samples / "three")
    workspace.add_takes([NewTake("three", [read_frame(next((PHOTOS / "horns").iterdir()))])])
    found = plans.stock_of(workspace)
    names = plans.renewed_labels(found, old)
    plan = plans.renewal_plan(found, names, old, None)
    assert (names["palm"], plan.known) == ("open", {"depth": ["one", "palm"]})
    assert plans.lost_gestures(old, plan, names) == {"depth": ["three"]}
