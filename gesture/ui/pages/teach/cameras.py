"""Says which gestures work with which camera. A model learns depth and colour apart."""

from collections.abc import Collection

import streamlit as st

from gesture.training.plans import Gestures
from gesture.training.report import CAMERAS
from gesture.ui.components.widgets import plain


def show_gestures(opening: str, gestures: Gestures, marked: Collection[str] = ()) -> None:
    lines = [opening]
    for kind, camera in CAMERAS.items():
        badges = [
            f":{'orange' if label in marked else 'gray'}-badge[{plain(label)}]"
            for label in gestures.get(kind, ())
        ]
        lines.append(f"with {camera}: {' '.join(badges) or '**no gesture**'}")
    st.markdown("  \n".join(lines))
