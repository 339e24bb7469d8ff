"""Videos as FFmpeg, cameras and Azure Kinect write them."""

import shutil
import subprocess

import numpy as np
import pytest
from sources.pictures import depth_scene, photo

from gesture.errors import InputError
from gesture.sources import read_frames, walk
from gesture.sources.frame import ReadOptions

DEPTH = depth_scene()
PHOTO = photo()[:96, :128]

pytestmark = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="needs ffmpeg on PATH")


@pytest.fixture
def ffmpeg(tmp_path):
    """Runs in a folder that has 20 frames of `depth` and of `photo`, and returns the path that it wrote."""
    (tmp_path / "d").write_bytes(DEPTH.tobytes() * 20)
    (tmp_path / "p").write_bytes(PHOTO.tobytes() * 20)
    raw = "-f rawvideo -r 10 -pix_fmt {} -s {} -i {}"
    inputs = {"depth": raw.format("gray16le", "160x120", "d"), "photo": raw.format("bgr24", "128x96", "p")}

    def run(command):
        words = command.format(h264="-c:v libx264 -preset ultrafast -pix_fmt yuv420p", **inputs).split()
        subprocess.run(["ffmpeg", "-v", "error", *words], cwd=tmp_path, check=True)
        return tmp_path / words[-1]

    return run


def is_photo(frame):
    return frame.kind == "colour" and np.abs(frame.pixels.astype(int) - PHOTO).mean() < 8


@pytest.mark.parametrize(
    "coding", ["-c:v ffv1 a.mkv", "-c:v ffv1 a.AVI", "-c:v png a.mov", "-strict -1 a.y4m"]
)
def test_16_bit_depth_keeps_its_values(ffmpeg, coding):
    np.testing.assert_array_equal([f.pixels for f in read_frames(ffmpeg("{depth} " + coding))], [DEPTH] * 20)


def test_the_kind_picks_the_track(ffmpeg):
    titles = " ".join(f"-metadata:s:{n} title={name}" for n, name in enumerate(["COLOR", "IR", "DEPTH"]))
    tracks = "-map 0 -map 1 -map 1 -filter:v:1 hflip -c:v ffv1 -c:v:0 mjpeg -q:v 2"
    path = ffmpeg(f"{{photo}} {{depth}} {tracks} {titles} a.mkv")
    assert [is_photo(frame) for frame in read_frames(path)] == [True] * 20
    np.testing.assert_array_equal([f.pixels for f in read_frames(path, ReadOptions("depth"))], [DEPTH] * 20)


def test_a_clip_that_was_trimmed_without_encoding_or_starts_late_is_whole(ffmpeg):
    ffmpeg("{photo} {h264} -g 30 whole.mp4")
    for command, count in [
        ("-ss 1.2 -i whole.mp4 -c copy a.mp4", 8),
        ("-i whole.mp4 -c copy -output_ts_offset 100 a.mkv", 20),
        ("-i whole.mp4 -c copy -output_ts_offset 0.9 b.mkv", 20),
        ("-i whole.mp4 -c copy -output_ts_offset 100 b.mp4", 20),
    ]:
        frames = list(read_frames(ffmpeg(command)))
        assert [frame.time for frame in frames] == pytest.approx(np.arange(count) / 10, abs=0.002), command
        assert all(map(is_photo, frames))


def test_a_folder_yields_videos_of_every_suffix_in_any_case(ffmpeg, tmp_path):
    ffmpeg("{photo} {h264} a.MTS {h264} b.3gp {h264} c.h264 {h264} d.Mp4 {h264} e.ts")
    (tmp_path / "script.ts").write_text("Gesture.run();\n" * 100)
    videos = list(walk([tmp_path]))
    assert [path.stem for path in videos] == [*"abcde"]
    assert [sum(map(is_photo, read_frames(path))) for path in videos] == [20] * 5


@pytest.mark.parametrize("suffix", ["mkv", "mp4"])
def test_a_video_that_really_is_cut_off_says_so(ffmpeg, suffix):
    path = ffmpeg(f"{{photo}} {{h264}} -g 1 -movflags faststart a.{suffix}")
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match=r"cut off or damaged after \d+ of its 20 frames"):
        list(read_frames(path))


@pytest.mark.parametrize(
    "squeeze", ["scale=64:96,setsar=2 {h264} a.mp4", "scale=128:48,setsar=1/2 {h264} a.ts"]
)
def test_squeezed_pixels_are_made_square(ffmpeg, squeeze):
    assert [is_photo(frame) for frame in read_frames(ffmpeg("{photo} -vf " + squeeze))] == [True] * 20


def test_an_aspect_that_only_the_container_declares_counts(ffmpeg):
    ffmpeg("{photo} -vf scale=64:96,setsar=1 {h264} a.mp4")
    frame, *_ = read_frames(ffmpeg("-i a.mp4 -c copy -aspect 4:3 b.mp4"))
    assert is_photo(frame)


def test_squeezed_depth_gains_no_new_values(ffmpeg):
    frame, *_ = read_frames(ffmpeg("{depth} -vf setsar=2 -c:v ffv1 a.mkv"))
    np.testing.assert_array_equal(frame.pixels, DEPTH.repeat(2, axis=1))
