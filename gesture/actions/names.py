"""Gives each of a user's watchers a name of its own at a broker.

The only watcher has the plain name, whatever its source. One that finds that taken gets NAME_2, and from then
on each camera's name is stored, so that the order in which they start can't swap them.
"""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain, count
from pathlib import Path

from filelock import FileLock, Timeout
from platformdirs import user_state_path

from gesture.errors import InputError
from gesture.writing.atomic import write_whole

_USER = str(os.getuid()) if hasattr(os, "getuid") else ""  # On Windows, each has a temporary folder.


@contextmanager
def own_name(wanted: str, broker: str, camera: str | None) -> Iterator[str]:
    """The name is ours until the block ends. `camera` is None for a recording, which keeps no name."""
    store = user_state_path("hand-gesture-svm", appauthor=False) / "mqtt-names"
    table = store / f"{_digest(broker, wanted)}.json"

    def lock(*what: str) -> FileLock:
        return FileLock(Path(tempfile.gettempdir(), f"gesture-{_digest(_USER, broker, wanted, *what)}.lock"))

    def take(*what: str) -> bool:
        with suppress(Timeout):
            held.enter_context(lock(*what).acquire(blocking=False))
            return True
        return False

    with ExitStack() as held:
        try:
            with lock("table"):
                known = json.loads(table.read_bytes()) if table.exists() else {}
                # A second watcher of the same camera is a passing one, and must not take its name away.
                key = _digest(camera) if camera and take("camera", camera) else None
                numbered = chain([wanted], (f"{wanted}_{number}" for number in count(2)))
                free = (name for name in numbered if name not in known.values())
                name = next(one for one in chain([known.get(key)], free) if one and take("name", one))
                if key and key not in known and (known or name != wanted):
                    store.mkdir(mode=0o700, parents=True, exist_ok=True)
                    write_whole(table, json.dumps(known | {key: name}).encode())
        except OSError as error:
            raise InputError(
                f"can't keep this camera's MQTT name: {error.filename}: {error.strerror}"
            ) from None
        except ValueError:
            raise InputError(
                f"{table} is damaged. Delete it, and the cameras get their names anew."
            ) from None
        yield name


def _digest(*parts: str) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:16]
