"""Storing files as samples in a thread of its own, which nothing on a page can interrupt."""

import threading
from collections.abc import Sequence

from gesture.errors import GestureError
from gesture.sources.datasets.entry import Entry
from gesture.sources.frame import ReadOptions
from gesture.storage.workspace import Workspace
from gesture.training.importing import Imported, import_entries
from gesture.training.report import Progress


class ImportJob:
    """Starts at once. When it is no longer `running`, it has either `imported` or an `error`."""

    def __init__(
        self, workspace: Workspace, entries: Sequence[Entry], name: str, options: ReadOptions
    ) -> None:
        self.progress = Progress("Storing the frames", 0, len(entries))
        self.imported: Imported | None = None
        self.error = "nothing was added; the terminal may say why"
        self._stopping = False
        self._thread = threading.Thread(
            target=self._work, args=(workspace, entries, name, options), daemon=True
        )
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        """Returns when all the files are stored, or none."""
        self._stopping = True
        self._thread.join()

    def _work(self, workspace: Workspace, entries: Sequence[Entry], name: str, options: ReadOptions) -> None:
        try:
            self.imported = import_entries(workspace, entries, name, options, self._hear)
        except GestureError as error:
            self.error = str(error)

    def _hear(self, progress: Progress) -> None:
        if self._stopping:
            raise GestureError("nothing was added, since the app was stopped")
        self.progress = progress
