"""Plugs in a camera that `gesture watch` doesn't know: all that it takes is a generator of arrays.

    python own_camera.py

Put your camera's own calls in place of `Camera`. A frame is a 2-D array of depths in any unit, with 0 or NaN
where nothing was measured, or a BGR image.
"""

import cv2
import numpy as np

import gesture

FPS = 15


class Camera:
    """A stand-in that gives metres. It shows a bundled frame of 2, then of 5, each for a second."""

    def __init__(self):
        samples, self._frames = gesture.load_dataset(), []
        for digit in "25":
            millimetres = cv2.imread(samples.paths[list(samples.labels).index(digit)], cv2.IMREAD_UNCHANGED)
            self._frames += [np.where(millimetres > 0, millimetres / 1000, np.nan)] * FPS

    def read(self):
        """The next frame, or None at the end."""
        return self._frames.pop(0) if self._frames else None


def frames(camera):
    while (depth := camera.read()) is not None:
        yield depth


recognizer = gesture.Recognizer.load()
camera = Camera()

prediction = recognizer.predict(camera.read())
print(f"One frame: {prediction.label}, confidence {prediction.confidence:.2f}, in the box {prediction.box}")

# Leave out `fps` for a real camera, whose frames are then timed by the clock.
for held in recognizer.watch(frames(camera), fps=FPS):
    print(f"Held: {held.label}, at {held.time:.1f} s")
