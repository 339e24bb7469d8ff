"""Draws the hands on a webcam's picture, in an OpenCV window of your own. Esc closes it.

    python own_window.py [CAMERA_NUMBER_OR_VIDEO]

The OpenCV that this package installs has no windows, so swap it first:

    pip uninstall -y opencv-python-headless
    pip install "opencv-python>=5"
"""

import sys

import cv2

import gesture

ESCAPE = 27

source = sys.argv[1] if len(sys.argv) > 1 else "0"
camera = cv2.VideoCapture(int(source) if source.isdecimal() else source)
if not camera.isOpened():
    sys.exit(f"can't open {source}")
# A camera's frames are timed by the clock, and a video's by its rate.
stream = gesture.Recognizer.load().stream(None if source.isdecimal() else camera.get(cv2.CAP_PROP_FPS))

while (frame := camera.read()[1]) is not None:
    step = stream.step(frame)
    for prediction in step.predictions:
        if prediction.status == "error":
            sys.exit(prediction.message)
    for event in step.events:
        print(f"Held: {event.label}", flush=True)
    cv2.imshow("Hands", gesture.draw(frame, step))
    if cv2.waitKey(1) == ESCAPE:
        break
camera.release()
