"""Uploads as files for a moment, since the readers go by path."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

from streamlit.runtime.uploaded_file_manager import UploadedFile

from gesture.sources import walk
from gesture.ui.components.inputs import store_uploads


@contextmanager
def saved_uploads(uploads: Sequence[UploadedFile]) -> Iterator[list[Path]]:
    """Every file but the sidecars, until the block ends. Reading one that is no frame says why."""
    stored = store_uploads(uploads)
    with stored.uploads or nullcontext():
        others: list[Path] = []
        frames = list(walk([stored.root], others.append))
        yield frames + others
