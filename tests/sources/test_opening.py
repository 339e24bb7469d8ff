"""What a webcam sends before its picture decides nothing."""

import cv2
import numpy as np
import pytest
from sources.pictures import depth_8bit, grey, photo, saved_video

from gesture.sources import read_frames
from gesture.sources.pixels.arrays import StreamReader

SHAPE = (256, 256)


def as_bgr(pixels):
    return pixels if pixels.ndim == 3 else np.dstack([pixels.astype(np.uint8)] * 3)


def card(background, ink):
    """A crossed-out camera and a caption."""
    pixels = np.full(SHAPE, background).astype(np.uint8)
    cv2.rectangle(pixels, (80, 90), (160, 150), ink, cv2.FILLED)
    cv2.line(pixels, (70, 70), (180, 170), ink, 6)
    return cv2.putText(pixels, "No signal", (60, 210), cv2.FONT_HERSHEY_SIMPLEX, 0.8, ink, 2)


def dark_with_a_hot_pixel():
    pixels = depth_8bit(SHAPE) // 6
    pixels[8, 8] = 255
    return pixels


OPENINGS = {
    "white on black": card(0, 255),
    "grey on grey": card(60, 170),
    "shaded": card(np.linspace(30, 110, 256), 230),
    "dark": dark_with_a_hot_pixel(),
}
openings = pytest.mark.parametrize("first", OPENINGS.values(), ids=list(OPENINGS))
SCENES = {"colour": photo(), "depth": depth_8bit(SHAPE)}


@openings
@pytest.mark.parametrize("kind", SCENES)
def test_arrays_take_their_kind_from_the_scene(first, kind):
    frames = list(map(StreamReader().read, [as_bgr(first)] * 40 + [as_bgr(SCENES[kind])] * 3))
    assert [frame.kind for frame in frames[40:]] == [kind] * 3


@openings
@pytest.mark.parametrize("kind", SCENES)
def test_a_video_takes_its_kind_from_the_scene(first, kind, tmp_path):
    path = saved_video(tmp_path / "a.mp4", [first] * 45 + [SCENES[kind]] * 10)
    assert {frame.kind for frame in read_frames(path)} == {kind}


def test_a_card_may_come_before_a_grey_webcam():
    frames = map(StreamReader().read, [as_bgr(card(60, 170))] * 3 + [as_bgr(grey(photo()))])
    assert {frame.kind for frame in frames} == {"colour"}


def test_a_depth_stream_that_has_moved_stays_depth():
    moving = [as_bgr(np.roll(depth_8bit(SHAPE), 9 * step, axis=1)) for step in range(6)]
    assert {frame.kind for frame in map(StreamReader().read, [*moving, photo()])} == {"depth"}
