import cv2
import numpy as np
import pytest
from sources.pictures import depth_8bit, depth_scene, grey, photo, saved_video

from gesture.errors import InputError
from gesture.sources import open_stream, read_frames
from gesture.sources.pixels.arrays import StreamReader


def as_bgr(pixels):
    return np.dstack([pixels] * 3)


@pytest.mark.parametrize(("name", "codec"), [("深度 %d.AVI", "MJPG"), ("a.mp4", "mp4v"), ("a.mkv", "FFV1")])
def test_a_depth_video_gives_every_frame_with_its_time(tmp_path, name, codec):
    fade_in = [np.zeros((120, 160), np.uint8)] * 8
    path = saved_video(tmp_path / name, fade_in + [depth_8bit()] * 12, codec=codec)
    frames = list(open_stream(str(path)))
    assert [frame.index for frame in frames] == list(range(20))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(20) / 10)
    assert {(frame.kind, frame.pixels.shape) for frame in frames} == {("depth", (120, 160))}


@pytest.mark.parametrize("picture", [photo(), grey(photo())], ids=["colour", "greyscale"])
def test_one_odd_first_frame_does_not_decide_a_video(tmp_path, picture):
    path = saved_video(tmp_path / "a.mp4", [depth_8bit((256, 256))] + [picture] * 15)
    assert {frame.kind for frame in read_frames(path)} == {"colour"}


def test_a_colour_mapped_video_is_named(tmp_path):
    path = saved_video(tmp_path / "a.mp4", [cv2.applyColorMap(depth_8bit(), cv2.COLORMAP_JET)] * 3)
    with pytest.raises(InputError, match=r"a\.mp4: this is colour-mapped depth"):
        next(open_stream(path))


def test_a_cut_off_video_gives_its_frames_and_then_an_error(tmp_path, capfd):
    path = saved_video(tmp_path / "a.avi", [photo()] * 30, codec="MJPG")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    frames = []
    with pytest.raises(InputError, match=r"cut off or damaged after 1\d of its 30 frames"):
        frames.extend(read_frames(path))
    assert len(frames) >= 10
    assert capfd.readouterr().err == ""


@pytest.mark.parametrize(("name", "cause"), [("a.mp4", "not a video"), ("a.png", "a camera's number")])
def test_what_is_no_stream_is_named(tmp_path, capfd, name, cause):
    (tmp_path / name).write_bytes(b"no video" * 100)
    with pytest.raises(InputError, match=cause):
        next(open_stream(tmp_path / name))
    assert capfd.readouterr().err == ""


def test_a_stream_of_arrays_keeps_the_kind_that_it_began_with():
    depth, picture = as_bgr(depth_8bit()), as_bgr(grey(photo()))
    assert [frame.kind for frame in map(StreamReader().read, [depth, picture])] == ["depth", "depth"]
    assert [frame.kind for frame in map(StreamReader().read, [photo(), depth])] == ["colour", "colour"]


@pytest.mark.parametrize(
    "first", [np.zeros((120, 160)), np.full((120, 160), 255), depth_scene() // 60, depth_scene() // 256]
)
def test_a_dim_or_flat_first_frame_does_not_turn_a_webcam_into_depth(first):
    frames = map(StreamReader().read, [as_bgr(first.astype(np.uint8)), photo()])
    assert [(frame.kind, frame.index) for frame in frames] == [("colour", 0), ("colour", 1)]
