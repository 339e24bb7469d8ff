"""The app's one storing of files as samples, which outlives the page and the tab that started it."""

import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field

import streamlit as st

from gesture.errors import InputError
from gesture.sources.datasets.entry import Entry
from gesture.sources.frame import ReadOptions
from gesture.training.import_job import ImportJob
from gesture.ui import session


@dataclass
class _Importer:
    job: ImportJob | None = None  # until some tab has heard how it ended
    starting: threading.Lock = field(default_factory=threading.Lock)


_importer = _Importer()


def running() -> bool:
    job = _importer.job
    return bool(job and job.running)


def start(entries: Sequence[Entry], name: str, options: ReadOptions) -> ImportJob:
    with _importer.starting:
        if running():
            raise InputError("other files are still being stored; add these when that has ended")
        _importer.job = job = ImportJob(session.workspace(), entries, name, options)
    return job


def followed() -> ImportJob | None:
    """The latest job that this tab has seen. A tab that was opened meanwhile, or reloaded, sees it too."""
    if job := _importer.job:
        st.session_state["storing"] = job
        with _importer.starting:
            if _importer.job is job and not job.running:
                _importer.job = None
    return st.session_state.get("storing")


def stop() -> None:
    """Call this before the uploads are removed, or a job would store only a part of them."""
    if (job := _importer.job) and job.running:
        job.stop()
        if not job.imported:
            print(f"Files were being stored as samples: {job.error}.", file=sys.stderr)
