"""The app's one training, which outlives the tab that started it, and the news of it on every page."""

import threading
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from gesture.errors import InputError
from gesture.training.workspace_job import CutOff, Request, WorkspaceJob, cut_off_trainings
from gesture.ui import session
from gesture.ui.components.widgets import plain, sentence

_POLL_SECONDS = 2.0


@dataclass
class _Trainer:
    job: WorkspaceJob | None = None  # until some tab has heard how it ended
    starting: threading.Lock = field(default_factory=threading.Lock)


_trainer = _Trainer()


def running() -> WorkspaceJob | None:
    job = _trainer.job
    return job if job and job.status.state == "running" else None


def start(request: Request) -> None:
    with _trainer.starting:
        if job := running():
            raise InputError(f'"{job.request.name}" is still being trained; wait for it, or cancel it')
        _trainer.job = WorkspaceJob(session.workspace(), request)


def followed() -> WorkspaceJob | None:
    """The job whose end this tab has yet to hear of."""
    if job := _trainer.job:
        st.session_state["training"] = job
    return st.session_state.get("training")


def heard(job: WorkspaceJob) -> None:
    if st.session_state.get("training") is job:
        del st.session_state["training"]
    with _trainer.starting:
        if _trainer.job is job:
            _trainer.job = None


def show_news(*, on_teach_page: bool) -> None:
    """The Teach page follows a training in its own place."""
    for cut_off in cut_off_trainings(session.workspace()):
        _show_cut_off(cut_off)
    if on_teach_page or not (job := followed()):
        return
    if job.status.state == "running":
        _wait_for(job)
    elif job.status.state in ("cancelled", "cut off"):
        heard(job)
    else:
        _show_end(job)


@st.fragment(run_every=_POLL_SECONDS)
def _wait_for(job: WorkspaceJob) -> None:
    if job.status.state != "running":
        st.rerun()
    st.caption(f":material/model_training: Training **{plain(job.request.name)}**…")


def _show_end(job: WorkspaceJob) -> None:
    """The model is not picked unasked here: that would change a live picture, or restart a long run."""
    if st.session_state.get("announced") is not job:
        st.session_state["announced"] = job
        st.toast("Training has ended.", icon=":material/model_training:")  # the page may be scrolled down
    with st.container(horizontal=True, vertical_alignment="center"):
        if job.status.state == "done":
            st.success(f"**{plain(job.output.stem)}** is trained.", icon=":material/check:")
            if job.output != session.model_path():
                st.button("Use it", type="primary", on_click=_use, args=(job,))
        else:
            reason = plain(sentence(job.status.message))
            st.error(f"Training **{plain(job.request.name)}** failed. {reason}", icon=":material/error:")
        st.button("Dismiss", key="dismiss-training", on_click=heard, args=(job,))


def _use(job: WorkspaceJob) -> None:
    if job.output.exists():
        session.pick_model(job.output)
    heard(job)


def _show_cut_off(cut_off: CutOff) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.warning(
            f"The training of **{plain(cut_off.request.name)}** was cut off before it ended. "
            "Your samples and models are as they were.",
            icon=":material/warning:",
        )
        key = cut_off.folder.name
        st.button("Start it again", key=f"again{key}", on_click=partial(_start_again, cut_off))
        st.button("Dismiss", key=f"dismiss{key}", on_click=cut_off.forget)


def _start_again(cut_off: CutOff) -> None:
    try:
        start(cut_off.request)
    except InputError as error:
        st.toast(plain(sentence(error)), icon=":material/error:")
    else:
        cut_off.forget()
