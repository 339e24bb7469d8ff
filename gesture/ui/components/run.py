"""A run over many files, which goes on where it was each time that Streamlit draws the page again."""

import threading
import time
import uuid
from collections.abc import Callable, Hashable
from typing import NamedTuple

import streamlit as st

from gesture.errors import GestureError
from gesture.evaluation.answers import Answer
from gesture.evaluation.entries import examine_entries
from gesture.evaluation.omissions import Omissions
from gesture.evaluation.phrases import count
from gesture.recognizer import Recognizer
from gesture.sources.datasets.gather import Inputs
from gesture.sources.datasets.uploads import Uploads
from gesture.sources.frame import ReadOptions
from gesture.storage.corrections import FrameId
from gesture.ui import session
from gesture.ui.components.inputs import Selection
from gesture.ui.components.widgets import plain, show_error

_SECONDS_BETWEEN_UPDATES = 0.2


class Preview(NamedTuple):
    picture: str | None = None  # a data URL
    frame: FrameId | None = None


class Run:
    def __init__(
        self,
        key: Hashable,
        selection: Selection,
        inputs: Inputs,
        model: Recognizer,
        options: ReadOptions,
    ) -> None:
        self.key = key
        self.id = uuid.uuid4().hex  # in widget keys, so that a new run starts with fresh filters
        self.selection = selection
        self.model = model
        self.options = options
        self.files = len(inputs.entries)
        self.omissions = Omissions.of(inputs, () if isinstance(selection.given, Uploads) else selection.given)
        self.answers: list[Answer] = []
        self.previews: dict[Answer, Preview] = {}
        self._files_reached = 0
        self.finished = self.stopped = False
        self._pending = examine_entries(model, inputs.entries, options)
        # The thread of the previous drawing may still be at work when the next one starts.
        self._lock = threading.Lock()

    @property
    def title(self) -> str:
        return self.selection.title + (f", stopped after {self.extent}" if self.stopped else "")

    @property
    def shareable_title(self) -> str:
        """Without the folders above a local path, which may name the user."""
        given = self.selection.given
        if isinstance(given, Uploads) or self.selection.is_samples:
            return self.title
        return self.title.replace(self.selection.title, given[0].resolve().name, 1)

    @property
    def files_done(self) -> int:
        """A recording is done only once the next file has begun."""
        return self._files_reached - bool(self.answers and self.answers[-1].prediction.frame is not None)

    @property
    def extent(self) -> str:
        """How far a run that is not whole has come."""
        files = f"{self.files_done:,} of {count(self.files, 'file')}"
        if (frame := self.answers[-1].prediction.frame if self.answers else None) is None:
            return files
        frames = f"the first {count(frame + 1, 'frame')} of {self.answers[-1].name}"
        return f"{files} and {frames}" if self.files_done else frames

    def file_name(self, stem: str, suffix: str) -> str:
        """For a download, marked as `gesture classify` marks results that are not whole."""
        return stem + ".partial" * self.stopped + suffix

    def advance(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        with self._lock:
            try:
                for answer in self._pending:
                    self._files_reached += not self.answers or self.answers[-1].entry is not answer.entry
                    self.answers.append(answer)
                    if time.monotonic() >= until:
                        return
            except Exception:
                self.stopped = self.finished = True  # a broken run must not pass for a whole one
                raise
            self.finished = True

    def stop(self) -> None:
        with self._lock:
            self._pending.close()
            if not self.finished:
                self.stopped = self.finished = True


def completed_run(
    page: str, selection: Selection, options: ReadOptions, gather: Callable[[], Inputs], how: Hashable = None
) -> Run:
    """Shows progress until the files are done or the user stops. The page keeps one run.

    `how` stands for whatever else `gather` depends on.
    """
    slot, key = f"{page}-run", (selection, options, how, session.model_key())
    run = st.session_state.get(slot)
    progress = st.empty()
    if run is None or run.key != key:
        if run is not None:
            run.stop()
            del st.session_state[slot]
        with progress, st.spinner("Listing the files"):
            run = Run(key, selection, gather(), session.recognizer(), options)
        st.session_state[slot] = run
    if not run.finished:
        with progress.container(horizontal=True, vertical_alignment="bottom"):
            bar = st.empty()
            st.button("Stop", key=f"{page}-stop", on_click=run.stop, icon=":material/stop:")
        try:
            while not run.finished:
                text = f"{run.files_done:,} of {run.files:,} files, {len(run.answers):,} frames"
                bar.progress(run.files_done / run.files, text)
                run.advance(_SECONDS_BETWEEN_UPDATES)
        except GestureError as error:
            show_error(error)
        progress.empty()
    if run.stopped:
        st.warning(
            f"Stopped after {plain(run.extent)}. What follows covers only those.",
            icon=":material/warning:",
        )
    return run


def run_again_button(page: str, run: Run) -> None:
    """For a run that was stopped, or a local folder, whose files may have changed."""
    if run.stopped or run.selection.is_local:
        st.button(
            "Run again", on_click=st.session_state.pop, args=(f"{page}-run", None), icon=":material/refresh:"
        )
