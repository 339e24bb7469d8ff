import itertools
import json
import subprocess
import sys

import cv2
import numpy as np
import pytest
from rendered_photos import photo_of, webcam_frame
from sources.pictures import saved_video

import gesture.sources
from gesture import InputError, ModelError, Recognizer
from gesture.bundled import bundled
from gesture.cli import main
from gesture.sources import read_frame
from gesture.sources.frame import Frame
from gesture.streaming.stream import Stream

BLACK = np.zeros((48, 64, 3), np.uint8)


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load()


@pytest.fixture(scope="module")
def depth(recognizer):
    """A plain depth array for 2 and for 5, and one with no hand."""
    arrays = {}
    for digit in "25":
        frames = map(read_frame, sorted(bundled("samples").glob(f"{digit}/*.png")))
        arrays[digit] = next(
            f.pixels for f in frames if recognizer.predict(f).probabilities.get(digit, 0) > 0.95
        )
    return arrays | {".": np.zeros_like(arrays["2"])}


def test_arrays_at_a_given_rate(recognizer, depth):
    arrays = (depth[shape] for shape in "2" * 10 + "." * 10 + "2" * 10 + "5" * 10)
    events = list(recognizer.watch(arrays, fps=10))
    assert [(event.label, int(event.time)) for event in events] == [("2", 0), ("2", 2), ("5", 3)]


@pytest.mark.parametrize("degrees", [90, 180, 270])
def test_a_camera_that_is_mounted_at_a_turn_needs_rotate(recognizer, depth, degrees):
    frames = [np.rot90(depth["2"], degrees // 90)] * 10
    assert list(recognizer.watch(frames, fps=10)) == []
    (upright,), (turned,) = (
        recognizer.watch([depth["2"]] * 10, fps=10),
        recognizer.watch(frames, fps=10, rotate=degrees),
    )
    assert turned == upright


def test_a_list_is_a_recording_at_30_frames_a_second(recognizer, depth):
    (event,) = recognizer.watch([depth["5"]] * 30)
    assert event.time == pytest.approx(0.4, abs=0.04)


def test_an_endless_camera_is_timed_by_the_clock(recognizer, depth, monkeypatch):
    ticks = itertools.count(1000, 0.025)
    monkeypatch.setattr("gesture.streaming.stream.monotonic", lambda: next(ticks))
    event = next(recognizer.watch(itertools.repeat(depth["5"])))
    assert (event.label, event.time) == ("5", pytest.approx(0.42, abs=0.1))


def test_a_recording_taken_for_a_camera_is_warned_of(recognizer, depth, monkeypatch):
    monkeypatch.setattr("gesture.streaming.stream.monotonic", lambda: 0.0)
    with pytest.warns(UserWarning, match="fps="):
        list(recognizer.watch(itertools.repeat(depth["."], 60)))


@pytest.mark.parametrize("fps", [0, -1, float("nan"), float("inf")])
def test_an_impossible_rate_is_refused_at_once(recognizer, fps):
    with pytest.raises(InputError, match="fps"):
        recognizer.watch([], fps=fps)


def test_black_first_frames_need_no_colour_classifier(recognizer, depth):
    depth_only = Recognizer({"depth": recognizer.classifiers["depth"]})
    assert [event.label for event in depth_only.watch([BLACK] + [depth["2"]] * 10, fps=10)] == ["2"]


def test_a_missing_classifier_stops_watch_but_a_stream_still_finds_the_hand(recognizer, depth):
    colour_only = Recognizer({"colour": recognizer.classifiers["colour"]})
    step = Stream(colour_only).step(Frame(depth["2"], "depth"))
    assert (step.predictions[0].status, len(step.hands)) == ("error", 1)
    with pytest.raises(ModelError, match="trained on colour"):
        list(colour_only.watch([depth["2"]]))


def test_the_command_prints_json_lines_and_nothing_else(hand_networks, tmp_path):
    shown = [webcam_frame((photo_of(digit), 200, 300)) for digit in "45" for _ in range(10)]
    command = [sys.executable, "-m", "gesture", "watch", saved_video(tmp_path / "a.avi", shown, codec="MJPG")]
    done = subprocess.run(command, capture_output=True, text=True, cwd=bundled(""))
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert (done.returncode, done.stderr) == (0, "")
    assert [list(record) for record in records] == [["time", "label", "confidence", "clock", "box"]] * 2
    assert [(record["label"], int(record["time"])) for record in records] == [("4", 0), ("5", 1)]


def exit_code(*arguments):
    with pytest.raises(SystemExit) as stopped:
        main(["watch", *map(str, arguments)])
    return stopped.value.code


@pytest.mark.parametrize("name", ["missing.avi", "still.png"])
def test_what_is_no_stream_exits_with_2(name, tmp_path, capsys):
    cv2.imwrite(str(tmp_path / "still.png"), BLACK)
    assert exit_code(tmp_path / name) == 2
    output = capsys.readouterr()
    assert (output.out, name in output.err, output.err.count("\n")) == ("", True, 1)


def test_a_camera_lost_midway_keeps_its_events_and_exits_with_1(depth, monkeypatch, capsys):
    def unplugged(source, options):
        yield from (Frame(depth["2"], "depth", time=i / 10) for i in range(10))
        raise InputError("the camera was unplugged")

    monkeypatch.setattr(gesture.sources, "open_stream", unplugged)
    assert exit_code("realsense") == 1
    output = capsys.readouterr()
    assert (json.loads(output.out)["label"], output.err) == ("2", "gesture: the camera was unplugged\n")
