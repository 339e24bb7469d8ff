"""Uploads as files, since the readers go by path."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import streamlit as st
from streamlit.typing import UploadedFile

from gesture.sources.datasets.gather import gather
from gesture.sources.datasets.uploads import Uploads, store_uploads
from gesture.sources.limits import check_bytes

MOST_UPLOADED_MB = 500


def uploader_key(name: str) -> str:
    """New in each session, or the browser would go on listing files that a restarted app no longer has."""
    return f"{name}-{st.session_state.setdefault('uploaders', uuid.uuid4().hex)}"


def stored(uploads: Sequence[UploadedFile]) -> Uploads:
    check_bytes(
        sum(upload.size for upload in uploads),
        MOST_UPLOADED_MB * 10**6,
        "all uploads together: take fewer at once, or give their path on the machine that runs the app",
    )
    return store_uploads(uploads)


@contextmanager
def saved_uploads(uploads: Sequence[UploadedFile]) -> Iterator[list[Path]]:
    """Every file but the sidecars, until the block ends. Reading one that is no frame says why."""
    inputs = gather(stored(uploads))
    yield [entry.path for entry in inputs.entries]
