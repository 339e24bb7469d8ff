"""Real files in the ways that people save them, with the shipped model and no options."""

import cv2
import numpy as np
import pytest

from gesture import Recognizer
from gesture.batch.classify import classify_files
from gesture.sources import read_frame, read_frames, to_frame, walk


def rows(data, name):
    return list(classify_files(Recognizer.load(), [data / "formats" / name]))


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


def test_every_depth_still_is_read_as_depth(data):
    assert {read_frame(path).kind for path in walk([data / "depth"])} == {"depth"}


def test_every_photo_is_read_as_colour_and_so_are_the_greyscale_copies(data):
    misread = []
    for path in walk([data / "colour"]):
        frame = read_frame(path)
        assert frame.kind == "colour", path
        grey = cv2.cvtColor(frame.pixels, cv2.COLOR_BGR2GRAY)
        if to_frame(np.dstack([grey] * 3)).kind != "colour":
            misread.append(path)
    assert len(misread) <= 5, misread  # of 960


def test_every_video_is_read_as_its_kind_and_in_full(data):
    videos = list(walk([data / "video"]))
    assert len(videos) == 24
    for path in videos:
        stated = int(cv2.VideoCapture(str(path)).get(cv2.CAP_PROP_FRAME_COUNT))
        assert [frame.kind for frame in read_frames(path)] == [path.name.split("-")[0]] * stated
