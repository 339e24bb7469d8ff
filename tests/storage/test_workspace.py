import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sources.pictures import depth_8bit

from gesture.bundled import bundled
from gesture.errors import InputError, ModelError
from gesture.model.file import shipped_path
from gesture.sources import read_frame, read_frames
from gesture.sources.datasets.gather import gather_labelled
from gesture.sources.frame import Frame
from gesture.storage.corrections import correct, corrected_labels, frame_id
from gesture.storage.names import MAX_LENGTH
from gesture.storage.workspace import NewTake, Workspace, came_without_hand

FRAMES = [Frame(np.random.default_rng(i).integers(300, 900, (48, 64), np.uint16), "depth") for i in range(3)]


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


def add_take(workspace, label, frames):
    return workspace.add_takes([NewTake(label, frames)])[0]


def sizes(workspace):
    return {label: [len(take.files) for take in workspace.takes(label)] for label in workspace.labels()}


def test_samples_are_a_labelled_folder_of_the_original_frames(workspace):
    take = add_take(workspace, "拳头", FRAMES)
    workspace.add_correction("拳头", FRAMES[0])
    files = gather_labelled([workspace.samples]).entries
    assert [(f.label, f.take) for f in files] == [("拳头", take.name)] * 3 + [("拳头", "corrections")]
    for file, frame in zip(Workspace(workspace.root).takes("拳头")[0].files, FRAMES, strict=True):
        np.testing.assert_array_equal(read_frame(file).pixels, frame.pixels)


@pytest.mark.parametrize(
    "name",
    [
        "../x",
        "..",
        "/x",
        "a\\b",
        "C:x",
        "<b>",
        "CON",
        "nul.txt",
        "com1",
        " ",
        ".x",
        "x.",
        "a\0",
        "a\nb",
        "x" * 51,
        "__MACOSX",
    ],
)
def test_names_that_cannot_be_folders_are_refused(workspace, name):
    with pytest.raises(InputError, match="name"):
        add_take(workspace, name, FRAMES)
    if len(name) <= MAX_LENGTH:  # a model's file that has a longer one is cut
        with pytest.raises(InputError, match="name"):
            workspace.add_model(name, b"")
    assert not list(workspace.root.parent.iterdir())


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.text(max_size=60) | st.text("./\\ ~*[a", max_size=5))
@example("RGB")
@example("train")
@example("test")
def test_any_name_is_kept_or_refused(tmp_path_factory, name):
    workspace = Workspace(tmp_path_factory.mktemp("names"))
    try:
        take = add_take(workspace, name, FRAMES[:1])
    except InputError:
        assert not list(workspace.root.iterdir())
    else:
        (entry,) = gather_labelled([workspace.samples], "label").entries
        assert workspace.labels() == [take.label] == [entry.label]
        assert workspace.takes(take.label) == [take]


def test_names_that_some_systems_confuse_are_one_label(workspace):
    for name in ("Café", " cafe\u0301 ", "OTHER"):
        add_take(workspace, name, FRAMES[:1])
    assert workspace.labels() == ["Café", "other"]


@pytest.mark.parametrize("part", ["file", "take", "label"])
def test_what_is_deleted_can_be_restored_after_a_restart(workspace, part):
    take = add_take(workspace, "fist", FRAMES)
    files = take.files
    workspace.delete({"file": files[1], "take": take.folder, "label": take.folder.parent}[part])
    assert take.files == (files[::2] if part == "file" else [])
    (deleted,) = Workspace(workspace.root).trash()
    assert deleted.label == "fist"
    workspace.restore(deleted)
    assert take.files == files
    assert workspace.trash() == []


def test_restoring_overwrites_nothing(workspace):
    take = add_take(workspace, "fist", FRAMES[:2])
    other, file = take.files
    original, deleted = file.read_bytes(), workspace.delete(file)
    file.write_bytes(b"newer")
    workspace.restore(deleted)
    assert {path.read_bytes() for path in take.files} == {other.read_bytes(), original, b"newer"}


def test_only_samples_can_be_deleted(workspace, tmp_path):
    add_take(workspace, "fist", FRAMES)
    for path in (tmp_path, workspace.samples, workspace.samples / "fist" / ".." / ".."):
        with pytest.raises(InputError, match="not among the samples"):
            workspace.delete(path)


def test_a_kill_in_the_middle_of_a_frame_leaves_only_whole_ones(workspace):
    take = add_take(workspace, "fist", FRAMES)
    script = """
import os, sys, numpy, gesture.storage.workspace
from gesture.sources.frame import Frame
from gesture.storage.workspace import Workspace
def die(frame, stem):
    stem.with_suffix(".png").write_bytes(b"half a frame")
    os._exit(9)
gesture.storage.workspace.write_frame = die
workspace = Workspace(sys.argv[1])
workspace.add_frame(workspace.takes("fist")[0], Frame(numpy.ones((48, 64), "uint16"), "depth"))
"""
    assert subprocess.run([sys.executable, "-c", script, workspace.root], cwd=bundled("")).returncode == 9
    assert [read_frame(file).kind for file in take.files] == ["depth"] * 3
    assert len(list(workspace.root.glob(".draft-*"))) == 1
    workspace.add_frame(take, FRAMES[0])
    assert not list(workspace.root.glob(".draft-*"))


def test_an_upload_that_fails_half_way_leaves_no_take(workspace):
    def frames():
        yield FRAMES[0]
        raise InputError("unreadable")

    with pytest.raises(InputError, match="unreadable"):
        add_take(workspace, "fist", frames())
    assert workspace.labels() == []


def test_uploaded_models_are_checked_kept_once_and_never_overwritten(workspace):
    depth, colour = (shipped_path(kind).read_bytes() for kind in ("depth", "colour"))
    with pytest.raises(ModelError, match=r"^mine\.npz is damaged"):
        workspace.add_model("mine.npz", depth[:1000])
    names = [workspace.add_model("mine.npz", content).name for content in (depth, depth, colour)]
    assert names == ["mine.npz", "mine.npz", "mine-2.npz"]
    assert len(workspace.models()) == 2


def test_the_first_releases_layout_opens(tmp_path):
    """These paths are on users' disks. Add to this test, but never change them."""
    frame = next(bundled("samples/1").iterdir())
    for name in (
        "samples/fist/2026-12-25_10-00-00_0000000000/2026-12-25_10-00-00_1000000001.png",
        "samples/fist/corrections/2026-12-25_10-01-00_0000000002.png",
        "trash/2026-12-25_10-03-00_0000000005/wave/2026-12-25_10-02-00_0000000003/a.png",
    ):
        (tmp_path / name).parent.mkdir(parents=True)
        shutil.copy(frame, tmp_path / name)
    (tmp_path / "models").mkdir()
    shutil.copy(bundled("tests/model/stored/format-1.npz"), tmp_path / "models/mine.npz")

    workspace = Workspace(tmp_path)
    assert [len(take.files) for take in workspace.takes("fist")] == [1, 1]
    assert [path.name for path in workspace.models()] == ["mine.npz"]
    workspace.restore(*workspace.trash())
    assert workspace.labels() == ["fist", "wave"]


def test_takes_are_added_together_or_not_at_all_and_keep_their_people(workspace):
    def interrupted():
        yield FRAMES[0]
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        workspace.add_takes([NewTake("a", FRAMES), NewTake("b", interrupted())])
    assert workspace.labels() == []
    new = [NewTake("a", FRAMES, "Zoë/2"), NewTake("b", [], "bo")]
    take, _ = workspace.add_takes(new, has_hand=lambda frame: frame is not FRAMES[1])
    assert [path.name for path in workspace.samples.iterdir()] == ["a"]
    assert list(map(came_without_hand, take.files)) == [False, True, False]
    deleted = workspace.delete(take.folder)
    assert (deleted.label, len(deleted.files), deleted.is_model) == ("a", 3, False)
    workspace.restore(deleted)
    assert [(one.person, len(one.files)) for one in workspace.takes("a")] == [("Zoë/2", 3)]


def test_a_renamed_gesture_takes_its_own_trash_along(workspace):
    add_take(workspace, "fsit", FRAMES)
    workspace.delete(add_take(workspace, "fsit", FRAMES[:1]).folder)
    workspace.delete(add_take(workspace, "fist", FRAMES[:2]).folder)  # its empty folder is in the way
    assert workspace.rename_label("fsit", " fist ") == "fist"
    assert workspace.rename_label("fist", "Fist") == "Fist"
    for deleted in workspace.trash():
        workspace.restore(deleted)
    assert sizes(workspace) == {"Fist": [3, 1], "Fist-2": [2]}


@pytest.mark.parametrize("whole", [True, False])
def test_a_deleted_gesture_keeps_its_name_when_another_borrows_it(workspace, whole):
    take = add_take(workspace, "ok", FRAMES)
    add_take(workspace, "horns", FRAMES[:1])
    workspace.delete(take.folder.parent if whole else take.folder)
    workspace.rename_label("horns", "ok")
    workspace.rename_label("ok", "horns")
    workspace.restore(*workspace.trash())
    assert sizes(workspace) == {"horns": [1], "ok": [3]}


@pytest.mark.parametrize(
    ("label", "merge", "restored"),
    [
        ("ok", False, {"ok": [1], "ok-2": [3, 2]}),
        ("ok", True, {"ok": [3, 2, 1]}),
        ("other", False, {"other": [3, 2, 1]}),
    ],
)
def test_restoring_joins_a_new_gesture_of_the_same_name_only_if_asked(workspace, label, merge, restored):
    for take in [add_take(workspace, label, frames) for frames in (FRAMES, FRAMES[:2])]:
        workspace.delete(take.folder)
    add_take(workspace, label, FRAMES[:1])
    for deleted in workspace.trash():
        workspace.restore(deleted, merge)
    assert (sizes(workspace), workspace.trash()) == (restored, [])


@pytest.mark.parametrize(
    "frame",
    [
        Frame(FRAMES[0].pixels, "depth", "bright"),
        Frame(FRAMES[0].pixels / 1000, "depth", "dark"),
        Frame(np.kron(np.eye(2, dtype=np.uint8) * 255, np.ones((24, 32), np.uint8)), "depth"),  # a mask
        Frame(np.dstack([depth_8bit()] * 3), "colour"),  # a grey photo that passes for depth
    ],
)
def test_a_sample_is_read_as_it_was_when_it_was_added(workspace, frame):
    workspace.add_takes([NewTake("a", [frame])], has_hand=lambda _: False)
    correct(workspace, frame, "b")
    workspace.restore(workspace.delete(workspace.samples / "b"))
    files = [entry.path for entry in gather_labelled([workspace.samples]).entries]
    assert list(map(came_without_hand, files)) == [True, False]
    for again in [*map(read_frame, files), *read_frames(files[1])]:
        assert (again.kind, again.near) == (frame.kind, frame.near)
        np.testing.assert_array_equal(again.pixels, frame.pixels)
    assert corrected_labels(workspace, {frame_id(frame)}) == {frame_id(frame): "b"}


@pytest.mark.parametrize(
    ("old", "new", "message"), [("a", "B", "already a"), ("a", "../c", "can't contain"), ("c", "d", "gone")]
)
def test_a_rename_that_would_lose_something_is_refused(workspace, old, new, message):
    for name, kind in (("a", "depth"), ("b", "colour")):
        add_take(workspace, name, FRAMES[:1])
        model = workspace.add_model(name, shipped_path(kind).read_bytes())
    before = sorted(workspace.root.rglob("*"))
    with pytest.raises(InputError, match=message):
        workspace.rename_label(old, new)
    with pytest.raises(InputError, match=message):
        workspace.rename_model(model.with_stem(old), new)
    assert sorted(workspace.root.rglob("*")) == before


def test_the_picked_model_follows_a_rename_and_a_restored_one_replaces_none(workspace):
    depth, colour = (shipped_path(kind).read_bytes() for kind in ("depth", "colour"))
    workspace.remember_model(workspace.add_model("a", depth).name)
    renamed = workspace.rename_model(*workspace.models(), "b.npz")
    assert Workspace(workspace.root).picked_model() == "b.npz"
    assert workspace.delete(renamed).is_model
    workspace.add_model("b", colour)
    workspace.restore(*workspace.trash())
    assert {path.name: path.read_bytes() for path in workspace.models()} == {
        "b.npz": colour,
        "b-2.npz": depth,
    }
    assert workspace.trash() == []


def test_a_model_whose_name_has_grown_past_the_limit_can_be_added(tmp_path):
    content = (Path(__file__).parents[1] / "model/stored/format-1.npz").read_bytes()
    assert Workspace(tmp_path).add_model("m" * 49 + ".previous.npz", content).name == "m" * 49 + ".npz"
