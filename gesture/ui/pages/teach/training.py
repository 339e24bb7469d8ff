"""Starts training from the Teach page, and follows it."""

import threading
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st

from gesture.errors import InputError
from gesture.evaluation.phrases import count as counted
from gesture.training.job import TrainingJob
from gesture.ui import session
from gesture.ui.components.widgets import plain, show_error

_NO_BASE = "Nothing: only my gestures"
_POLL_SECONDS = 0.5


@dataclass
class _Trainer:
    """The app's one job, which outlives the tab that started it."""

    job: TrainingJob | None = None
    starting: threading.Lock = field(default_factory=threading.Lock)

    @property
    def running(self) -> TrainingJob | None:
        return self.job if self.job and self.job.status.state == "running" else None


_trainer = _Trainer()


def show_training() -> None:
    models = session.models()
    bases = [session.SHIPPED, _NO_BASE, *list(models)[1:]]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        base = st.selectbox(
            "Add my gestures to", bases, format_func=session.short_name, key="base", persist_state="session"
        )
        name = st.text_input("Model name", "my model", key="model-name", width=160, persist_state="session")
        busy = _trainer.running is not None
        start = st.button("Train", type="primary", disabled=busy or not session.workspace().labels())
    if start:
        try:
            _start(name, base != _NO_BASE, models.get(base))
        except InputError as error:
            show_error(error)
    if running := _trainer.running:
        st.session_state["training"] = running
        _follow(running)
    elif ended := st.session_state.pop("training", None):
        st.session_state["trained"] = ended
        if ended.status.state == "done":
            session.pick_model(ended.output)
            st.rerun()  # the picker is already drawn
    if not running and "trained" in st.session_state:
        _tell_outcome(st.session_state["trained"])


def _start(name: str, extend: bool, base: Path | None) -> None:
    workspace = session.workspace()
    with _trainer.starting:
        if not _trainer.running:
            _trainer.job = TrainingJob(
                workspace.samples, workspace.new_model_path(name), extend=extend, base=base
            )
    st.session_state["training"] = _trainer.job
    st.rerun()


@st.fragment(run_every=_POLL_SECONDS)
def _follow(job: TrainingJob) -> None:
    if job.status.state != "running":
        st.rerun()
    progress = job.status.progress
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.progress(min(progress.done / max(progress.total, 1), 1.0), f"{progress.stage}…")
        st.button("Cancel", on_click=job.cancel)


def _tell_outcome(job: TrainingJob) -> None:
    status = job.status
    if status.state == "failed":
        show_error(status.message)
    elif status.state == "cancelled":
        st.info("Training was cancelled. Your samples and models are as they were.")
    elif job.output == session.model_path():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.success(f"**{plain(job.output.stem)}** is trained, and in use.", icon=":material/check:")
            if st.button("Try it live", type="primary", icon=":material/videocam:"):
                session.go_to("Live")
    if status.skipped:
        with st.expander(f"Left out: {counted(len(status.skipped), 'frame')}"):
            samples = str(session.workspace().samples)
            st.text(
                "\n".join(f"{one.path.removeprefix(samples)[1:]}: {one.reason}" for one in status.skipped)
            )
