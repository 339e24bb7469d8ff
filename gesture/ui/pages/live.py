"""The first page: a source, live, and the hand shapes that the model knows."""

import cv2
import numpy as np
import streamlit as st

from gesture.recognizer import Recognizer
from gesture.render import hand_picture
from gesture.sources import walk
from gesture.sources.frame import Kind
from gesture.ui import session
from gesture.ui.components.thumbnails import thumbnail
from gesture.ui.components.widgets import plain
from gesture.ui.live.viewer import known_gestures, source_kinds, viewer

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
    recognizer = session.recognizer()
    tab = viewer(recognizer)
    known = known_gestures(tab)
    st.subheader("Hand shapes it knows", anchor=False)
    forms = _DIGIT_FORMS if _knows_the_shipped_digits(recognizer, source_kinds(tab)) else {}
    # A model holds no pictures, so a taught gesture has one only if the workspace has samples of that name.
    workspace = session.workspace()
    taught = [] if session.model_path() is None else workspace.labels()
    taught = [label for label in taught if label in known]
    with st.container(horizontal=True):
        for label in taught:
            sample = thumbnail(next(walk([workspace.samples / label])))
            st.image(sample, f"**{plain(label)}**", width=_SIDE, channels="BGR", alt=label)
        for form, digit in forms.items():
            st.image(_portrait(form), f"**{digit}**", width=_SIDE, alt=f"{digit}: {form}")
    if others := [label for label in known if label not in (*taught, *forms.values())]:
        badges = " ".join(f":gray-badge[{plain(label)}]" for label in others)
        st.markdown(f"{'Also' if taught or forms else 'Gestures'}: {badges}")
    if elsewhere := len(recognizer.labels) - len(known):
        st.caption(
            f"{elsewhere} of this model's gestures can't be read from this source: "
            "depth and colour cameras are taught apart."
        )
    if session.model_path() is None:
        st.caption("Either hand. Other shapes are unknown, until you add them on the Teach page.")


def _knows_the_shipped_digits(recognizer: Recognizer, kinds: list[Kind]) -> bool:
    """Only a shipped classifier, or one that extends it, has a projection. Any other "3" may be any shape."""
    return bool(kinds) and all(recognizer.classifiers[kind].projection for kind in kinds)


@st.cache_data(show_spinner=False)
def _portrait(form: str) -> np.ndarray:
    return cv2.cvtColor(hand_picture(form, 2 * _SIDE), cv2.COLOR_BGR2RGB)
