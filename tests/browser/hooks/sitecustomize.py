"""Python runs this in the app and its training process, when a test puts the folder on PYTHONPATH."""

import os
import sys
import time
from pathlib import Path

from filelock import FileLock

# A training waits while the gate is there, and holds a lock for as long as it lives.
if any("import _work" in argument for argument in sys.orig_argv):
    _gate = Path(os.environ["TRAINING_GATE"])
    _alive = FileLock(_gate.with_suffix(".lock"))
    _alive.acquire()
    _gate.with_suffix(".pid").write_text(str(os.getpid()))
    _gate.with_suffix(".reached").touch()
    while _gate.exists():
        time.sleep(0.05)


def _wait_at_gated_frames(event, arguments):
    """Reading a frame of this name waits at the same gate, which holds an upload or a page's script."""
    if event == "open" and str(arguments[0]).endswith("gated.png") and arguments[1] == "r":
        gate = Path(os.environ["TRAINING_GATE"])
        gate.with_suffix(".read").touch()
        while gate.exists():
            time.sleep(0.05)


sys.addaudithook(_wait_at_gated_frames)
