"""The choice of source and the moving picture, for the Live and Teach pages.

Frames never pass through a script run: the component in web/ talks to the frame route, so clicks stay prompt.
"""

from pathlib import Path

import streamlit as st

from gesture.recognizer import Recognizer
from gesture.ui.live.tab import Tab

_WEB = Path(__file__).parents[1] / "web"
_SCRIPTS = ("camera.js", "link.js", "display.js", "viewer.js")  # a component is one module
_SOURCES = {"webcam": "Webcam", "realsense": "RealSense", "video": "Video", "samples": "Samples"}


def _read(*names: str) -> str:
    return "\n".join((_WEB / name).read_text(encoding="utf-8") for name in names)


_component = st.components.v2.component(
    "viewer", html=_read("viewer.html"), css=_read("viewer.css"), js=_read(*_SCRIPTS)
)


def viewer(recognizer: Recognizer, *, teaching: bool = False) -> Tab:
    """Plays the chosen source through `recognizer`. For teaching, it shows the hand and no answer."""
    if "tab" not in st.session_state:
        st.session_state["tab"] = Tab(recognizer)
    tab: Tab = st.session_state["tab"]
    tab.recognizer, tab.loops = recognizer, teaching

    with st.container(horizontal=True, vertical_alignment="center", horizontal_alignment="distribute"):
        source = st.segmented_control(
            "Source",
            list(_SOURCES),
            default="webcam",
            required=True,
            format_func=_SOURCES.__getitem__,
            key="source",
            label_visibility="collapsed",
            persist_state="session",
        )
        mirror = st.toggle(
            "Mirror", True, key="mirror", disabled=source in ("video", "samples"), persist_state="session"
        )
    # The component keeps its place among the elements, and so its state, with or without the uploader.
    with st.container():
        tab.video = None
        if source == "video":
            tab.video = st.file_uploader(
                "A colour or depth video, or a RealSense recording (.bag, .db3)", key="video"
            )
    _component(
        key=f"viewer-{teaching}",
        data={
            "token": tab.token,
            "source": source,
            "video": tab.video and {"id": tab.video.file_id, "name": tab.video.name},
            "mirror": mirror,
            "compact": teaching,
            "labels": sorted(
                {label for classifier in recognizer.classifiers.values() for label in classifier.labels}
            ),
        },
        on_rerun_change=lambda: None,
    )
    return tab
