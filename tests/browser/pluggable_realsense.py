"""Runs `gesture` with a RealSense that shows the frame in $REALSENSE_FRAME, and is unplugged without it."""

import os
import time
from pathlib import Path

from gesture.cli import main
from gesture.errors import InputError
from gesture.sources import read_frame
from gesture.sources.cameras import realsense


def camera_frames(options):
    path = Path(os.environ["REALSENSE_FRAME"])
    while path.exists():
        yield read_frame(path)
        time.sleep(1 / 30)
    raise InputError("No RealSense camera was found.")


if __name__ == "__main__":
    realsense.camera_frames = camera_frames
    main()
