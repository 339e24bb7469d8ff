"""Teach it new gestures: add samples, train, and see how well it went."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice
from pathlib import Path
from time import monotonic

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gesture.errors import InputError
from gesture.evaluation.phrases import count as counted
from gesture.model.prediction import NONE, OTHER
from gesture.sources import read_frames
from gesture.sources.frame import Frame
from gesture.ui import session
from gesture.ui.components.uploads import saved_uploads
from gesture.ui.components.widgets import plain, sentence, show_error
from gesture.ui.live.recording import Recording
from gesture.ui.live.tab import Tab
from gesture.ui.live.viewer import viewer
from gesture.ui.pages.teach.report import show_report
from gesture.ui.pages.teach.samples import show_samples
from gesture.ui.pages.teach.training import show_training

_VIDEO_STRIDE = 5  # neighbouring frames are nearly the same
_MOST_VIDEO_FRAMES = 100


def page() -> None:
    adding, keeping = st.columns(2, gap="medium")
    with adding:
        st.subheader("1\\. Show a gesture", anchor=False)
        _add_samples()
    with keeping:
        st.subheader("2\\. Check the samples", anchor=False)
        show_samples()
        st.subheader("3\\. Train", anchor=False)
        show_training()
    show_report()


def _add_samples() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input(
            "Gesture name",
            placeholder="fist, thumbs up, 3 …",
            key="gesture",
            help="Use a name again to add a take to it. Name it `other` for shapes that should be unknown.",
        )
        record = st.button("Record a take", type="primary", icon=":material/radio_button_checked:")
    messages = st.container()
    # Only the hand matters here, and the shipped model takes every kind of frame.
    tab = viewer(session.shipped_recognizer(), teaching=True)
    with st.expander("Or upload files", icon=":material/upload:"):
        # A new key empties the uploader once its files are stored.
        uploads = st.file_uploader(
            "Photos, depth frames or short videos of this one gesture",
            accept_multiple_files=True,
            key=f"samples-{st.session_state.get('uploads-stored', 0)}",
        )
        store = st.button("Add as a take", disabled=not uploads)
    with messages:
        try:
            if record:
                _record(tab, _label(name))
            elif store:
                _store(uploads, _label(name))
        except InputError as error:
            show_error(error)
        _tell_outcome(tab)


def _label(name: str) -> str:
    if not name.strip():
        raise InputError("name the gesture first")
    label = session.workspace().checked_label(name)
    if label == NONE:
        raise InputError(f'the name "{NONE}" is kept for frames with no hand; use "{OTHER}" for no gesture')
    return label


def _record(tab: Tab, label: str) -> None:
    if tab.playing is None:
        raise InputError("there is no picture to record yet: start the camera, or choose another source")
    tab.recording = Recording(session.workspace(), label, monotonic())


def _store(uploads: Sequence[UploadedFile], label: str) -> None:
    problems: list[str] = []

    def frames(paths: list[Path]) -> Iterator[Frame]:
        for path in paths:
            try:
                with closing(read_frames(path)) as read:
                    yield from islice(read, 0, _VIDEO_STRIDE * _MOST_VIDEO_FRAMES, _VIDEO_STRIDE)
            except InputError as error:
                problems.append(f"{path.name}: {error}")

    with st.spinner("Storing the frames"), saved_uploads(uploads) as paths:
        take = session.workspace().add_take(label, frames(paths))
    st.session_state["stored"] = (take.label, len(take.files), problems)
    st.session_state["uploads-stored"] = st.session_state.get("uploads-stored", 0) + 1
    st.rerun()


def _tell_outcome(tab: Tab) -> None:
    label, count, problems = st.session_state.pop("stored", ("", 0, []))
    if (recording := tab.recording) and recording.finished:
        tab.recording = None
        label, count = recording.take.label, recording.kept
        if recording.error or not count:
            problems = [recording.error or "nothing was recorded: keep your whole hand in the picture"]
    if count:
        st.toast(f"Added {counted(count, 'frame')} to **{plain(label)}**.", icon=":material/check:")
    if problems:
        st.warning("  \n".join(plain(sentence(problem)) for problem in problems), icon=":material/warning:")
