"""Real files in the ways that people save them, with the shipped model and no options."""

import subprocess
import sys
from contextlib import suppress

import cv2
import numpy as np
import pytest
from sources.ramps import GREY, VIEWER, as_jpeg, by_viewer

from gesture import Recognizer
from gesture.batch.classify import examine_entries
from gesture.errors import InputError
from gesture.sources import read_frame, read_frames, to_frame, walk
from gesture.sources.datasets.gather import gather
from gesture.sources.frame import ReadOptions


def classified(recognizer, path):
    return [row for _, row, _ in examine_entries(recognizer, gather([path]).entries)]


def rows(data, name):
    return classified(Recognizer.load(), data / "formats" / name)


@pytest.mark.parametrize(
    "name",
    [
        "crop-5.npy",
        "eighth-mm-5.png",
        "kinect-disparity-5.png",
        "matrix-1.txt",
        "near-bright-4.jpg",
        "opencv-metres-5.yml",
    ],
)
def test_the_file_gives_its_digit(data, name):
    assert [row.label for row in rows(data, name)] == [name.split(".")[0][-1]]


def test_the_realsense_recording_shows_no_hand(data):
    pytest.importorskip("pyrealsense2", exc_type=ImportError)
    found = [(row.frame, row.status) for row in rows(data, "realsense-no-hand.bag")]
    assert found == [(0, "no_hand"), (1, "no_hand")]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("colour-mapped-2.png", "colour-mapped depth"),
        ("viewer-colourised-no-hand.png", "colour-mapped depth"),
        ("saturated-8bit.png", "ruined by an 8-bit save"),
    ],
)
def test_corrupt_depth_gets_its_cause_and_what_to_export(data, name, cause):
    (row,) = rows(data, name)
    assert row.status == "error"
    assert cause in row.message
    assert "16-bit PNG" in row.message


def test_two_hands_are_read_without_error(data):
    assert [row.message for row in rows(data, "hololens-two-hands.pgm")] == [None]


def test_the_azure_kinect_recording_gives_the_track_that_is_asked_for(data):
    path = data / "formats" / "azure-kinect-no-hand.mkv"
    assert {frame.kind for frame in read_frames(path)} == {"colour"}
    depth = next(read_frames(path, ReadOptions("depth"))).pixels
    assert (depth.dtype, depth.shape) == (np.uint16, (576, 640))
    assert 500 < np.median(depth[depth > 0]) < 5000  # millimetres


@pytest.mark.parametrize(
    ("name", "count", "shape"),
    [
        ("matlab-stack.mat", 68, (240, 320)),
        ("half-float-no-hand.exr", 1, (720, 1280)),
        ("organised-cloud-no-hand.tiff", 1, (480, 640)),
    ],
)
def test_the_file_gives_its_depth_frames(data, name, count, shape):
    found = [(frame.kind, frame.pixels.shape) for frame in read_frames(data / "formats" / name)]
    assert found == [("depth", shape)] * count


def test_a_pcd_file_gets_its_format_and_the_way_out(data):
    with pytest.raises(InputError, match=r"PCL's \.pcd .* \.npy of height × width × 3"):
        read_frame(data / "formats" / "organised-cloud-no-hand.pcd")


@pytest.mark.parametrize("source", ["kinect2/2", "kinect2/5", "asl-digits/3"])
def test_the_hard_inputs_give_what_they_should(data, tmp_path, source):
    recognizer, digit = Recognizer.load(), source[-1]
    frames = walk([data / "depth" / source])
    frame = next(path for path in frames if recognizer.predict(path, min_confidence=0.9).label == digit)
    subprocess.run([sys.executable, data.parent / "hard_inputs.py", tmp_path, frame, digit], check=True)
    expected = dict(line.split("\t") for line in (tmp_path / "expected.tsv").read_text().splitlines())
    found = {
        path.name: {row.label or row.status for row in classified(recognizer, path)}
        for path in walk([tmp_path / "files"])
    }
    assert len(found) == len(expected) == 15
    assert {name: said for name, said in found.items() if not said <= {*expected[name].split(" or ")}} == {}


@pytest.mark.parametrize("folder", ["kinect2", "asl-digits", "rooms"])
def test_real_depth_in_each_scheme_of_the_viewer_is_refused(data, folder):
    files, read = list(walk([data / "depth" / folder])), []
    for path in files[:: len(files) // 4]:
        for scheme in VIEWER:
            picture = by_viewer(read_frame(path).pixels, scheme)
            for pixels in [picture] if scheme in GREY else [picture, as_jpeg(picture, 95)]:
                with suppress(InputError):
                    read.append((path.name, scheme, pixels is picture, to_frame(pixels).kind))
    assert read == []


def test_every_depth_still_is_read_as_depth(data):
    assert {read_frame(path).kind for path in walk([data / "depth"])} == {"depth"}


@pytest.mark.parametrize(
    ("sets", "most"), [("ankara hagrid own-style rooms two-hands webcam", 5), ("backs signs standing", 1)]
)
def test_every_photo_is_read_as_colour_and_so_are_the_greyscale_copies(data, sets, most):
    misread = []
    for path in walk([data / "colour" / name for name in sets.split()]):
        frame = read_frame(path)
        assert frame.kind == "colour", path
        grey = cv2.cvtColor(frame.pixels, cv2.COLOR_BGR2GRAY)
        if to_frame(np.dstack([grey] * 3)).kind != "colour":
            misread.append(path)
    assert len(misread) <= most, misread


@pytest.mark.parametrize("kind", ["depth", "colour"])
def test_every_acted_clip_is_read_as_its_kind(data, kind):
    assert {next(iter(read_frames(path))).kind for path in walk([data / "acted" / kind])} == {kind}


def test_every_video_is_read_as_its_kind_and_in_full(data):
    videos = list(walk([data / "video"]))
    assert len(videos) == 24
    for path in videos:
        stated = int(cv2.VideoCapture(str(path)).get(cv2.CAP_PROP_FRAME_COUNT))
        assert [frame.kind for frame in read_frames(path)] == [path.name.split("-")[0]] * stated
