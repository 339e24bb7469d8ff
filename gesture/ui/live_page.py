"""The first page: a source, live, and the hand shapes that the model knows."""

import cv2
import numpy as np
import streamlit as st

from gesture.render import hand_picture
from gesture.sources import walk
from gesture.ui import session
from gesture.ui.thumbnails import thumbnail
from gesture.ui.viewer import viewer
from gesture.ui.widgets import plain

_DIGIT_FORMS = {
    "index": "1",
    "index+middle": "2",
    "index+middle+ring": "3",
    "thumb+index+middle": "3",
    "middle+ring+little": "3",
    "four": "4",
    "five": "5",
}
_SIDE = 104


def page() -> None:
    viewer(session.recognizer())
    st.subheader("Hand shapes it knows", anchor=False)
    if session.model_path() is None:
        _show_digits()
    else:
        _show_taught()


def _show_digits() -> None:
    with st.container(horizontal=True):
        for form, digit in _DIGIT_FORMS.items():
            st.image(_portrait(form), f"**{digit}**", width=_SIDE, alt=f"{digit}: {form}")
    st.caption("Either hand, at any angle. Other shapes are unknown, until you add them on the Teach page.")


def _show_taught() -> None:
    """A model holds no pictures, so a gesture has one only if the workspace has samples of that name."""
    workspace, labels = session.workspace(), session.recognizer().labels
    pictured = [label for label in workspace.labels() if label in labels]
    with st.container(horizontal=True):
        for label in pictured:
            sample = next(iter(walk([workspace.samples / label])))
            st.image(thumbnail(sample), f"**{plain(label)}**", width=_SIDE, channels="BGR", alt=label)
    if others := [label for label in labels if label not in pictured]:
        badges = " ".join(f":gray-badge[{plain(label)}]" for label in others)
        st.markdown(f"{'Also' if pictured else 'Gestures'}: {badges}")


@st.cache_data(show_spinner=False)
def _portrait(form: str) -> np.ndarray:
    return cv2.cvtColor(hand_picture(form, 2 * _SIDE), cv2.COLOR_BGR2RGB)
