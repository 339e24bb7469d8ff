"""Adds samples: a take from the playing source, or files."""

from time import monotonic

import streamlit as st

from gesture.errors import InputError
from gesture.evaluation.phrases import count as counted
from gesture.model.prediction import NONE, OTHER
from gesture.training.advice import STILL_POSES
from gesture.ui import session
from gesture.ui.components.storing import at_once, show_failure
from gesture.ui.components.widgets import plain, sentence
from gesture.ui.live.recording import Recording
from gesture.ui.live.tab import Tab
from gesture.ui.live.viewer import viewer
from gesture.ui.pages.teach.uploads import show_uploads


def show_adding() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input(
            "Gesture name",
            placeholder="fist, thumbs up, 3 …",
            key="gesture",
            help="Use a name again to add a take to it. Name it `other` for shapes that should be unknown.",
        )
        st.button(
            "Record a take",
            type="primary",
            icon=":material/radio_button_checked:",
            on_click=at_once("record", _record),
        )
    st.caption(STILL_POSES)
    messages = st.container()
    # Only the hand matters here, and the shipped model takes every kind of frame.
    tab = viewer(session.shipped_recognizer(), teaching=True)
    with messages:
        _tell_outcome(tab)
        show_failure("record")
    show_uploads(_label)


def _label() -> str:
    name = st.session_state.get("gesture", "")
    if not name.strip():
        raise InputError("name the gesture first")
    label = session.workspace().checked_label(name)
    if label == NONE:
        raise InputError(f'the name "{NONE}" is kept for frames with no hand; use "{OTHER}" for no gesture')
    return label


def _record() -> None:
    tab: Tab = st.session_state["tab"]
    if tab.recording and not tab.recording.finished:
        label = plain(tab.recording.take.label)
        st.toast(f"A take of **{label}** is still being recorded.", icon=":material/radio_button_checked:")
        return
    label = _label()
    if tab.playing is None:
        raise InputError("there is no picture to record yet: start the camera, or choose another source")
    tab.recording = Recording(session.workspace(), label, monotonic())


def _tell_outcome(tab: Tab) -> None:
    if not (recording := tab.recording) or not recording.finished:
        return
    tab.recording = None
    if recording.kept:
        label = plain(recording.take.label)
        st.toast(f"Added {counted(recording.kept, 'frame')} to **{label}**.", icon=":material/check:")
    if recording.error or not recording.kept:
        problem = recording.error or "nothing was recorded: keep your whole hand in the picture"
        st.warning(plain(sentence(problem)), icon=":material/warning:")
