import shutil
from pathlib import Path

import cv2
import numpy as np
import pytest
from drawn_hands import copy_samples
from rendered_photos import PHOTOS
from skimage.feature import hog

from gesture import InputError, Recognizer
from gesture.bundled import bundled
from gesture.dataset import load_dataset
from gesture.sources import read_frame

WALL = np.full((120, 160), 900, np.uint16)


def members(dataset):
    """The names of the files in each group."""
    names = np.array([Path(path).name for path in dataset.paths])
    return [names[dataset.groups == group].tolist() for group in np.unique(dataset.groups)]


def place(root, *names):
    for name, sample in zip(names, sorted(bundled("samples/5").iterdir()), strict=False):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(sample, root / name)
    return root


def test_the_bundled_samples_come_as_the_recognizer_sees_them():
    data = load_dataset()
    count = 150 - len(data.skipped)
    assert count >= 148
    assert (data.features.shape, data.patches.shape, data.kind) == ((count, 1764), (count, 64, 64), "depth")
    assert data.labels.tolist() == [Path(path).parent.name for path in data.paths]
    assert len(set(data.groups)) == count
    (hand,) = Recognizer.load().find_hands(read_frame(data.paths[77])).hands
    np.testing.assert_array_equal(data.patches[77], hand.patch)
    np.testing.assert_allclose(data.features[77], hog(hand.patch, 9, (8, 8), (2, 2)), atol=1e-3)


def test_frames_without_a_hand_and_damaged_files_are_named(tmp_path):
    place(tmp_path, "a/hand.png", "none/mislabelled.png")
    cv2.imwrite(str(tmp_path / "a/wall.png"), WALL)
    (tmp_path / "a/cut.png").write_bytes(b"\x89PNG\r\n")
    with pytest.warns(UserWarning, match=r"skipped .*cut\.png: "):
        data = load_dataset(str(tmp_path))
    assert data.skipped == [str(tmp_path / "a/cut.png"), str(tmp_path / "a/wall.png")]
    assert data.labels.tolist() == ["a", "other"]


def test_a_take_is_a_group_and_so_is_a_loose_file(tmp_path):
    place(tmp_path, "x/mon/a.png", "x/mon/b.png", "x/tue/c.png", "y/d.png", "y/e.png")
    assert members(load_dataset(tmp_path)) == [["a.png", "b.png"], ["c.png"], ["d.png"], ["e.png"]]


def test_people_are_the_groups_however_they_are_named(tmp_path):
    root = place(tmp_path / "set", "ann/x/a.png", "ann/y/b.png", "bo/x/c.png", "bo/y/d.png")
    rows = ["ann/x/a.png,x,ann", "ann/y/b.png,y,ann", "bo/x/c.png,x,bo", "bo/y/d.png,y,bo"]
    table = tmp_path / "labels.csv"
    table.write_text("file,label,person\n" + "".join(f"set/{row}\n" for row in rows))
    archive = shutil.make_archive(tmp_path / "set", "zip", root)
    for given, layout in [
        (root, "person/label"),
        (archive, "person/label"),
        (table, None),
        (root.iterdir(), None),
    ]:
        data = load_dataset(given, layout=layout)
        assert sorted(members(data)) == [["a.png", "b.png"], ["c.png", "d.png"]]
        assert data.labels.tolist() == list("xyxy")


def test_a_recording_gives_a_row_for_each_frame_with_a_hand(tmp_path):
    hand = cv2.imread(str(Path(__file__).parent / "released/0.1.0/plain.png"), cv2.IMREAD_UNCHANGED)
    (tmp_path / "5").mkdir()
    clip = str(tmp_path / "5/clip.avi")
    video = cv2.VideoWriter(clip, cv2.VideoWriter.fourcc(*"FFV1"), 10, hand.shape[::-1], False)
    for frame in (hand, np.zeros_like(hand), hand):
        video.write(frame)
    video.release()
    data = load_dataset(tmp_path)
    assert (data.paths, data.frames, data.skipped) == ([clip] * 2, [0, 2], [f"{clip}#1"])
    assert data.groups.tolist() == [0, 0]


def test_depth_and_colour_are_never_mixed(tmp_path, hand_networks):
    copy_samples(tmp_path, {"5": "5"}, count=2)
    shutil.copytree(PHOTOS / "5", tmp_path / "5", dirs_exist_ok=True)
    with pytest.raises(InputError, match='choose kind="depth" or kind="colour"'):
        load_dataset(tmp_path)
    for kind, suffixes in {"depth": [".png"] * 2, "colour": [".jpg"] * 3}.items():
        assert [Path(path).suffix for path in load_dataset(tmp_path, kind=kind).paths] == suffixes


def test_what_gives_no_row_says_why(tmp_path):
    (tmp_path / "a").mkdir()
    cv2.imwrite(str(tmp_path / "a/wall.png"), WALL)
    for given, options, cause in [
        (tmp_path, {}, "no hand was found in any depth frame"),
        (tmp_path, {"kind": "colour"}, "no colour frame"),
        (tmp_path, {"kind": "color"}, "kind must be"),
        (tmp_path / "missing", {}, "no such"),
        ([], {}, "no folder"),
    ]:
        with pytest.raises(InputError, match=cause):
            load_dataset(given, **options)
