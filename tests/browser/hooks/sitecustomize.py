"""Python runs this in the app and its training process, when a test puts the folder on PYTHONPATH."""

import os
import sys
import time
from pathlib import Path

from filelock import FileLock

from gesture import hands

# One depth patch version more, served by the same finder, so that every model of today is an older one.
_newest = hands.NEWEST_VERSIONS["depth"]
hands.FINDERS["depth", _newest + 1] = hands.FINDERS["depth", _newest]
hands.NEWEST_VERSIONS["depth"] = _newest + 1

# A training waits while the gate is there, and holds a lock for as long as it lives.
if any("import _work" in argument for argument in sys.orig_argv):
    _gate = Path(os.environ["TRAINING_GATE"])
    _alive = FileLock(_gate.with_suffix(".lock"))
    _alive.acquire()
    _gate.with_suffix(".reached").touch()
    while _gate.exists():
        time.sleep(0.05)
