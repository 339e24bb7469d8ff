from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from sources.pictures import depth_8bit, photo

from gesture.errors import InputError
from gesture.sources import open_stream
from gesture.sources.cameras.webcam import _why_not_opened


@pytest.fixture
def webcam(monkeypatch):
    """Stands in for OpenCV's capture of a device."""
    camera = SimpleNamespace(pictures=[], opens=True, released=0, settings={})
    capture = SimpleNamespace(
        isOpened=lambda: camera.opens,
        read=lambda: (True, camera.pictures.pop(0)) if camera.pictures else (False, None),
        set=camera.settings.__setitem__,
        release=lambda: setattr(camera, "released", camera.released + 1),
    )
    monkeypatch.setattr(cv2, "VideoCapture", lambda number: capture)
    monkeypatch.setattr("gesture.sources.cameras.webcam._WAKE_SECONDS", 0)
    return camera


def test_a_webcam_is_colour_and_says_when_it_is_unplugged(webcam):
    webcam.pictures = [np.dstack([depth_8bit()] * 3), photo()]
    stream = open_stream("0")
    first, second = next(stream), next(stream)
    assert (first.kind, first.time) == ("colour", 0)
    assert second.time >= 0
    with pytest.raises(InputError, match="Plug it in again"):
        next(stream)
    assert webcam.released == 1


def test_a_webcam_is_asked_for_enough_pixels_for_a_far_hand(webcam):
    webcam.pictures = [photo()]
    assert next(open_stream("0")).pixels.shape == photo().shape
    assert [webcam.settings[key] for key in (cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT)] == [
        1280,
        720,
    ]


def test_a_camera_has_one_owner_until_it_is_closed(webcam):
    webcam.pictures = [photo()] * 2
    owner = open_stream("0")
    next(owner)
    with pytest.raises(InputError, match="in use in another tab"):
        next(open_stream("0"))
    owner.close()
    assert webcam.released == 1
    assert next(open_stream("0")).index == 0


def test_a_camera_that_fails_can_be_tried_again(webcam):
    with pytest.raises(InputError, match="Close other programs"):
        next(open_stream("97"))
    webcam.opens = False
    with pytest.raises(InputError, match=r"no camera 97|97 can't be opened"):
        next(open_stream("97"))


def test_each_system_gets_its_own_remedy(tmp_path):
    assert "Privacy & Security > Camera" in _why_not_opened(0, "darwin")
    assert "Allow desktop apps" in _why_not_opened(0, "win32")
    assert "There is no camera 0" in _why_not_opened(0, "linux", tmp_path)
    (tmp_path / "video0").touch()
    assert "Close other programs" in _why_not_opened(0, "linux", tmp_path)
