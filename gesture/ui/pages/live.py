"""The first page: a source, live, and the hand shapes that the model knows."""

import cv2
import numpy as np
import streamlit as st

from gesture.recognizer import Recognizer
from gesture.render import hand_picture
from gesture.render.poses import SIGN_FORMS
from gesture.sources import walk
from gesture.sources.frame import Kind
from gesture.ui import session
from gesture.ui.components.thumbnails import thumbnail
from gesture.ui.components.widgets import plain
from gesture.ui.live.viewer import known_gestures, source_kinds, viewer

_SHAPES = [
    ("1", "index"),
    ("2", "index+middle"),
    ("3", "index+middle+ring"),
    ("3", "thumb+index+middle"),
    ("3", "middle+ring+little"),
    ("4", "four"),
    ("5", "five"),
    ("thumbs_down", "thumb"),
    *((sign, forms[0]) for sign, forms in SIGN_FORMS.items()),
]
_SIDE = 104


def page() -> None:
    recognizer = session.recognizer()
    tab = viewer(recognizer)
    known = known_gestures(tab)
    st.subheader("Hand shapes it knows", anchor=False)
    forms = _shipped_shapes(recognizer, source_kinds(tab))
    # A model holds no pictures, so a taught gesture has one only if the workspace has samples of that name.
    workspace = session.workspace()
    taught = [] if session.is_shipped(session.model_path()) else workspace.labels()
    taught = [label for label in taught if label in known]
    with st.container(horizontal=True):
        for label in taught:
            sample = thumbnail(next(walk([workspace.samples / label])))
            st.image(sample, f"**{plain(label)}**", width=_SIDE, channels="BGR", alt=label)
        for label, form in forms:
            st.image(_portrait(label, form), f"**{plain(label)}**", width=_SIDE, alt=f"{label}: {form}")
    if others := [label for label in known if label not in (*taught, *dict(forms))]:
        badges = " ".join(f":gray-badge[{plain(label)}]" for label in others)
        st.markdown(f"{'Also' if taught or forms else 'Gestures'}: {badges}")
    if elsewhere := len(recognizer.labels) - len(known):
        st.caption(
            f"{elsewhere} of this model's gestures can't be read from this source: "
            "depth and colour cameras are taught apart."
        )
    if session.is_shipped(path := session.model_path()):
        more = (
            "" if path else f" For a thumb up, a fist and more, pick **{session.SHIPPED_SIGNS}** at the top."
        )
        st.caption(f"Either hand. Other shapes are unknown, until you add them on the Teach page.{more}")


def _shipped_shapes(recognizer: Recognizer, kinds: list[Kind]) -> list[tuple[str, str]]:
    """The labels and forms that it has from a shipped model. Any other "3" may be any shape."""
    own = [recognizer.classifiers[kind].shipped_gestures for kind in kinds]
    return [(label, form) for label, form in _SHAPES if own and all(label in each for each in own)]


@st.cache_data(show_spinner=False)
def _portrait(label: str, form: str) -> np.ndarray:
    picture = cv2.cvtColor(hand_picture(form, 2 * _SIDE), cv2.COLOR_BGR2RGB)
    # A portrait's thumb points to the right.
    return np.rot90(picture, {"thumbs_up": 1, "thumbs_down": -1}.get(label, 0))
