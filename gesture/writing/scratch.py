"""Temporary folders that don't outlast their use, however the process ends."""

import shutil
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

_PREFIX, _LOCK = "gesture-", ".in-use"
_roots: "weakref.WeakSet[LockedFolder]" = weakref.WeakSet()


class LockedFolder:
    """A new folder in `parent` that goes on `remove()`, when nothing refers to it any more, or at exit.

    The system frees its lock if the process is killed, and the next one that is made there then removes it.
    """

    def __init__(self, parent: Path, prefix: str) -> None:
        from filelock import FileLock

        _remove_abandoned(parent, prefix)
        self.path = path = Path(tempfile.mkdtemp(prefix=prefix, dir=parent)).resolve()
        lock = FileLock(path / _LOCK, thread_local=False)
        lock.acquire()

        def remove() -> None:
            lock.release()
            shutil.rmtree(path, ignore_errors=True)

        self.remove = weakref.finalize(self, remove)


class Scratch:
    """A temporary folder that is removed when nothing refers to it any more, or at exit."""

    def __init__(self) -> None:
        # All share one locked folder, since a lock is an open file, and a run may unpack thousands of zips.
        self._root = next(iter(_roots), None) or LockedFolder(Path(tempfile.gettempdir()), _PREFIX)
        _roots.add(self._root)
        self.path = Path(tempfile.mkdtemp(dir=self._root.path))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


def remove_scratch() -> None:
    """Removes this process's scratch folders, and any that a killed one has left."""
    while _roots:
        _roots.pop().remove()
    _remove_abandoned(Path(tempfile.gettempdir()), _PREFIX)


def _remove_abandoned(parent: Path, prefix: str) -> None:
    from filelock import FileLock

    for folder in parent.glob(f"{prefix}*"):
        # A lock that is held raises Timeout, which is an OSError.
        with suppress(OSError):
            # A folder that holds nothing else may be just about to be locked.
            if (folder / _LOCK).is_file() and any(file.name != _LOCK for file in folder.iterdir()):
                with FileLock(folder / _LOCK, blocking=False):
                    pass
                shutil.rmtree(folder)
