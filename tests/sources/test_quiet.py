import cv2
import pytest
from installing import ROOT

from gesture import GestureError
from gesture.sources import read_frame


def test_an_old_opencv_in_the_place_of_ours_is_named(monkeypatch):
    monkeypatch.delattr(cv2.utils, "logging")
    monkeypatch.setattr(cv2, "__version__", "4.10.0")
    with pytest.raises(GestureError, match=r"OpenCV 4\.10\.0 has taken the place.*opencv-python-headless>=5"):
        read_frame(ROOT / "tests/released/0.1.0/plain.png")
