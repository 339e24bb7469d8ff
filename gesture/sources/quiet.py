"""Keeps OpenCV's own complaints off stderr, where ours name the file and the cause."""

from collections.abc import Iterator
from contextlib import contextmanager

import cv2

from gesture.errors import GestureError


@contextmanager
def quiet_opencv() -> Iterator[None]:
    if not hasattr(cv2.utils, "logging"):
        # OpenCV's four packages share one folder, so pip can't tell that another has overwritten ours.
        raise GestureError(
            f"OpenCV {cv2.__version__} has taken the place of version 5, which is needed. Uninstall every "
            'package that "pip list" shows as opencv-..., and then: pip install "opencv-python-headless>=5"'
        )
    log = cv2.utils.logging
    level = log.setLogLevel(log.LOG_LEVEL_SILENT)
    try:
        yield
    finally:
        if level != log.LOG_LEVEL_SILENT:  # if it was silent, another thread may be about to restore it
            log.setLogLevel(level)
