"""Bringing files into a workspace, and what training on it will give."""

import shutil

import cv2
import numpy as np
import pytest
from drawn_hands import copy_samples

from gesture.bundled import bundled
from gesture.errors import InputError
from gesture.model.model import Model
from gesture.sources import read_frame
from gesture.sources.datasets.gather import gather_labelled
from gesture.storage.workspace import NewTake, Workspace
from gesture.training.importing import import_entries
from gesture.training.workspace_job import Request, WorkspaceJob, cut_off_trainings

FRAME = sorted(bundled("samples/5").iterdir())[0]


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace")


def sort_out(paths):
    return gather_labelled(paths, keep_unlabelled=True)


def laid_out(root, names):
    """What the user picks. A top folder whose name ends in .zip is zipped."""
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(FRAME, root / name)
    for folder in list(root.glob("*.zip")):
        inside = folder.rename(root.with_name(f"in {folder.stem}"))
        shutil.make_archive(folder.with_suffix(""), "zip", inside)
    return sorted(root.iterdir())


@pytest.mark.parametrize(
    ("names", "takes"),
    [
        (["a.png", "b.png"], {"named": [2]}),
        (["photos/a.png", "photos/b.png"], {"named": [2]}),
        (["x.zip/a.png", "b.png"], {"named": [1, 1]}),
        (["set/fist/a.png", "set/wave/1/a.png", "set/wave/2/a.png"], {"fist": [1], "wave": [1, 1]}),
        (["x.zip/set/fist/a.png", "x.zip/set/None/a.png", "b.png"], {"fist": [1], "named": [1], "none": [1]}),
        (["fist.zip/a.png", "wave/a.png"], {"fist": [1], "wave": [1]}),
    ],
)
def test_labelled_folders_keep_their_labels_and_other_files_get_the_name(workspace, tmp_path, names, takes):
    imported = import_entries(workspace, sort_out(laid_out(tmp_path / "in", names)).entries, "named")
    assert {label: [len(t.files) for t in workspace.takes(label)] for label in workspace.labels()} == takes
    assert imported.frames == {label: sum(counts) for label, counts in takes.items()}
    assert (imported.problems, imported.without_hand) == ([], [])


def test_every_fifth_frame_of_a_video_is_kept_and_those_without_a_hand_are_counted(workspace, tmp_path):
    hand = cv2.imread(str(FRAME), cv2.IMREAD_UNCHANGED)
    cv2.imwritemulti(str(tmp_path / "clip.tiff"), [hand] * 10 + [hand * 0 + hand.max()])
    imported = import_entries(workspace, sort_out([tmp_path / "clip.tiff"]).entries, "open")
    assert imported.frames == {"open": 3}
    assert imported.without_hand == [f"{tmp_path / 'clip.tiff'} (1 of 3 frames)"]


def test_the_frames_of_a_long_recording_are_spread_over_all_of_it(workspace, tmp_path, monkeypatch):
    monkeypatch.setattr("gesture.training.importing.MOST_VIDEO_FRAMES", 4)
    np.save(tmp_path / "clip.npy", [np.full((48, 64), 500 + index, np.uint16) for index in range(40)])
    import_entries(workspace, sort_out([tmp_path / "clip.npy"]).entries, "open")
    assert [read_frame(file).pixels[0, 0] for file in workspace.takes("open")[0].files] == [
        500,
        510,
        520,
        530,
    ]


def test_a_label_that_cannot_be_a_folder_is_named_and_nothing_is_added(workspace, tmp_path):
    laid_out(tmp_path / "in", ["a.png", "b.png"])
    (tmp_path / "in/labels.csv").write_text("file,label\na.png,fist\nb.png,up/down\n")
    with pytest.raises(InputError, match="'up/down'"):
        import_entries(workspace, sort_out([tmp_path / "in"]).entries)
    assert workspace.labels() == []


def test_a_training_that_is_killed_before_its_app_is_offered_again(workspace):
    copy_samples(workspace.samples, {"one": "1", "open": "5"}, 1)
    job = WorkspaceJob(workspace, Request("mine"))
    job._process.terminate()
    assert job.wait().state == "cut off"
    assert [cut_off.request for cut_off in cut_off_trainings(workspace)] == [Request("mine")]


def test_a_running_or_cancelled_training_is_not_cut_off(workspace):
    copy_samples(workspace.samples, {"one": "1", "open": "5"}, 1)
    job = WorkspaceJob(workspace, Request("mine"))
    assert cut_off_trainings(workspace) == []
    # What a killed app leaves: the same folder, with nobody holding its lock.
    left = shutil.copytree(job.output.parent, workspace.root / ".training-left")
    job.cancel()
    assert job.status.state == "cancelled"
    (cut_off,) = cut_off_trainings(workspace)
    assert (cut_off.request, cut_off.folder) == (Request("mine"), left)
    cut_off.forget()
    assert [path.name for path in workspace.root.iterdir()] == ["samples"]


@pytest.mark.parametrize("names", [("train", "test"), ("test", "RGB", "depth")])
def test_gestures_may_be_named_like_the_folders_of_a_data_set(workspace, names):
    frames = (read_frame(sorted(bundled(f"samples/{digit}").iterdir())[0]) for digit in "135")
    workspace.add_takes([NewTake(name, [frame]) for name, frame in zip(names, frames, strict=False)])
    job = WorkspaceJob(workspace, Request("mine"))
    assert (job.wait().message, Model.load(job.output).labels) == (None, sorted(names))
