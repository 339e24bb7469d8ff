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
    _gate.with_suffix(".reached").touch()
    while _gate.exists():
        time.sleep(0.05)
