"""Keeps OpenCV's own complaints off stderr, where ours name the file and the cause."""

from collections.abc import Iterator
from contextlib import contextmanager

import cv2


@contextmanager
def quiet_opencv() -> Iterator[None]:
    log = cv2.utils.logging
    level = log.setLogLevel(log.LOG_LEVEL_SILENT)
    try:
        yield
    finally:
        if level != log.LOG_LEVEL_SILENT:  # if it was silent, another thread may be about to restore it
            log.setLogLevel(level)
