"""Photos for tests that must run without the real recordings.

`photos/<label>/` holds three for each digit, for `horns` and for `call`: hands from `gesture.render`, shaded
like skin. They were chosen for being read alike when mirrored, turned and scaled, so they show that a feature
works, and say nothing about accuracy.
"""

from pathlib import Path

import cv2
import numpy as np

PHOTOS = Path(__file__).with_name("photos")


def photos_of(label):
    return [cv2.imread(str(path)) for path in sorted((PHOTOS / label).iterdir())]


def photo_of(label):
    return photos_of(label)[0]


def webcam_frame(*placed):
    """A 640×480 frame with each (photo, left edge, side) in it. A side is 420 at most."""
    frame = np.full((480, 640, 3), 140, np.uint8)
    for photo, x, side in placed:
        frame[60 : 60 + side, x : x + side] = cv2.resize(photo, (side, side), interpolation=cv2.INTER_AREA)
    return frame
