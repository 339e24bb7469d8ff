"""A rendered hand that slides, circles and swipes."""

import math

import cv2
import numpy as np
from rendered_photos import photo_of

FPS = 15
_SIDE = 170  # of the photo, in a frame of 640×480


def film_moves(path):
    """A 2 is held and lifted, a 5 circles twice, clockwise for its owner, and a 5 swipes to their left."""
    turns = np.linspace(0, 4 * math.pi, 3 * FPS)
    scenes = [
        ("2", _line((230, 290), (230, 290), 1.2) + _line((230, 290), (230, 110), 1.2) + [(230, 110)] * 5),
        ("5", [(230 - 90 * math.sin(turn), 150 - 90 * math.cos(turn)) for turn in turns]),
        ("5", [(40, 150)] * 3 + _line((40, 150), (440, 150), 0.5) + [(440, 150)] * 3),
    ]
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), FPS, (640, 480))
    for digit, places in scenes:
        photo = cv2.resize(photo_of(digit), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
        for x, y in places + [(-2 * _SIDE, 0)] * 18:
            shift = np.float32([[1, 0, x], [0, 1, y]])
            video.write(cv2.warpAffine(photo, shift, (640, 480), borderValue=photo[0, 0].tolist()))
    video.release()
    return path


def _line(start, end, seconds):
    return list(np.linspace(start, end, round(seconds * FPS)))
