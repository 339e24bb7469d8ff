import sys
import threading
import time
from contextlib import closing, contextmanager

import numpy as np
import pytest
from sources.pictures import depth_scene, photo

from gesture.errors import InputError
from gesture.sources import open_stream, read_frames
from gesture.sources.cameras import realsense
from gesture.sources.frame import ReadOptions

pytest.importorskip("pyrealsense2", exc_type=ImportError, reason="needs the realsense extra and libusb")

from sources.software_camera import SoftwareCamera


@pytest.mark.parametrize("pause", [0, 0.02])
def test_a_recording_gives_every_frame_in_the_devices_unit_however_slow_the_reader(tmp_path, pause):
    sent = [depth_scene() * 10 + number for number in range(25)]
    SoftwareCamera((120, 160), unit=0.0001).record(tmp_path / "take.db3", sent)
    frames = [time.sleep(pause) or frame for frame in read_frames(tmp_path / "take.db3")]
    np.testing.assert_array_equal([frame.pixels for frame in frames], sent)
    assert [frame.time for frame in frames] == pytest.approx(np.arange(25) / 30, abs=1e-3)
    assert {(frame.kind, frame.near) for frame in frames} == {("depth", "dark")}


def test_a_recording_without_depth_gives_its_colour(tmp_path):
    SoftwareCamera((256, 256), colour=True).record(tmp_path / "take.db3", [photo()[..., ::-1]] * 2)
    np.testing.assert_array_equal(
        [frame.pixels for frame in read_frames(tmp_path / "take.db3")], [photo()] * 2
    )
    with pytest.raises(InputError, match="no depth stream"):
        next(read_frames(tmp_path / "take.db3", ReadOptions("depth")))


@pytest.mark.parametrize("name", ["a.bag", "a.db3"])
def test_a_damaged_recording_is_named(tmp_path, name):
    (tmp_path / name).write_bytes(b"#ROSBAG V2.0\n" + bytes(100))
    with pytest.raises(InputError, match="not a RealSense recording"):
        next(read_frames(tmp_path / name))


@pytest.mark.slow
def test_a_recording_can_be_read_twice_at_once_and_left_early(tmp_path):
    SoftwareCamera((120, 160)).record(path := tmp_path / "take.db3", [depth_scene()] * 25)
    assert len(list(zip(read_frames(path), read_frames(path), strict=True))) == 25
    for number in range(100):  # a playback that is freed too soon crashes the process, now and then
        with closing(read_frames(path)) as frames:
            assert next(frames).index == 0
            time.sleep(0.003 * (number % 4))
    assert not any(device.is_playback() for device in realsense._cameras())


def test_an_old_library_is_named_as_the_cause_of_an_unread_db3(tmp_path, monkeypatch):
    monkeypatch.setattr("pyrealsense2.__version__", "2.57.7")
    (tmp_path / "a.db3").write_bytes(b"SQLite format 3\0" + bytes(100))
    with pytest.raises(InputError, match=r"too old for a \.db3.*>=2\.59\.2"):
        next(read_frames(tmp_path / "a.db3"))


@pytest.fixture
def camera(monkeypatch):
    camera = SoftwareCamera((120, 160))
    monkeypatch.setattr(realsense, "_cameras", lambda: [camera.device])
    return camera


@contextmanager
def sending(camera):
    unplugged = threading.Event()

    def send():
        while not unplugged.wait(0.02):
            camera.send(depth_scene())

    thread = threading.Thread(target=send)
    thread.start()
    try:
        yield
    finally:
        unplugged.set()
        thread.join()


def test_a_live_camera_has_one_owner_and_opens_again_once_closed(camera):
    for _ in range(2):
        with closing(open_stream("realsense")) as stream, sending(camera):
            first, second = next(stream), next(stream)
            np.testing.assert_array_equal(first.pixels, depth_scene())
            assert first.time == 0 < second.time
            with pytest.raises(InputError, match="in use in another tab"):
                next(open_stream("RealSense"))


def test_a_camera_that_falls_silent_is_reported(camera, monkeypatch):
    stream = open_stream("realsense")
    with sending(camera):
        next(stream)
    monkeypatch.setattr(realsense, "_SILENCE_MS", 50)
    with pytest.raises(InputError, match="Plug it in again"):
        list(stream)


def test_a_camera_that_another_program_holds_is_reported(camera):
    camera.sensor.open(camera.profile)
    with pytest.raises(InputError, match="Close other programs"):
        next(open_stream("realsense"))
    camera.sensor.close()


def test_no_camera_and_no_library_each_say_what_to_do(monkeypatch):
    monkeypatch.setattr(realsense, "_cameras", list)
    with pytest.raises(InputError, match=r"No RealSense camera was found.*L515.*SR305.*==2\.54"):
        next(open_stream("realsense"))
    monkeypatch.setitem(sys.modules, "pyrealsense2", None)
    with pytest.raises(InputError, match="need pyrealsense2"):
        next(open_stream("realsense"))
