"""The choice of source and the moving picture, for the Live and Teach pages.

Frames never pass through a script run: the component in web/ talks to the frame route, so clicks stay prompt.
"""

from pathlib import Path

import streamlit as st
from streamlit.typing import UploadedFile

from gesture.model.prediction import OTHER
from gesture.recognizer import Recognizer
from gesture.sources.frame import Kind, ReadOptions
from gesture.streaming.options import WatchOptions
from gesture.ui import session
from gesture.ui.components.reading import read_options
from gesture.ui.components.uploads import uploader_key
from gesture.ui.live.controls import controls
from gesture.ui.live.tab import Tab

_WEB = Path(__file__).parents[1] / "web"
# They are joined into one module.
_SCRIPTS = ("camera.js", "link.js", "display.js", "entries.js", "moves.js", "zone.js", "viewer.js")
_SOURCES = {
    "camera": "Network camera",
    "webcam": "Webcam",
    "realsense": "RealSense",
    "video": "Video",
    "samples": "Samples",
}
_KINDS: dict[str, Kind] = {"camera": "colour", "webcam": "colour", "realsense": "depth", "samples": "depth"}
_ANY_HAND = WatchOptions(raised=False)  # A gesture may be taught in any direction.


def _read(*names: str) -> str:
    return "\n".join((_WEB / name).read_text(encoding="utf-8") for name in names)


_component = st.components.v2.component(
    "viewer", html=_read("viewer.html"), css=_read("viewer.css"), js=_read(*_SCRIPTS)
)


def viewer(recognizer: Recognizer, *, teaching: bool = False) -> Tab:
    """Plays the chosen source through `recognizer`. For teaching, it shows the hand and no answer."""
    if "tab" not in st.session_state:
        st.session_state["tab"] = Tab(recognizer, camera=session.launch.camera)
    tab: Tab = st.session_state["tab"]
    key = f"viewer-{teaching}"
    if (zone := st.session_state.get(key, {}).get("zone")) is not None:
        st.session_state["zone"] = zone  # the component's own state goes when the page is left
    zone = st.session_state.get("zone") or None
    stored = st.session_state.get(key, {}).get("stored") or {}
    if stored.get("token") == tab.token:  # A restarted app is also sent what an earlier session was.
        st.session_state.setdefault("restored", stored["settings"])
    restored = st.session_state.get("restored")

    with st.container(horizontal=True, vertical_alignment="center"):
        sources = [name for name in _SOURCES if name != "camera" or tab.camera]
        source = st.segmented_control(
            "Source",
            sources,
            default=sources[0],
            required=True,
            format_func=_SOURCES.__getitem__,
            key="source",
            label_visibility="collapsed",
            persist_state="session",
        )
        st.space("stretch")
        switches = st.container(horizontal=True, vertical_alignment="center", width="content")
        mirror = switches.toggle(
            "Mirror", True, key="mirror", disabled=source in ("video", "samples"), persist_state="session"
        )
    # The component keeps its place among the elements, and so its state, with or without the uploader.
    with st.container():
        video, reading = _choose_video(tab, source == "video")
        if (source, video, reading) != (tab.source, tab.video, tab.reading):
            if teaching and tab.recording and not tab.recording.finished:
                st.caption("The source changes when this take has ended.")
            else:
                if (video, reading) != (tab.video, tab.reading):
                    tab.video_kind = None
                tab.source, tab.video, tab.reading = source, video, reading
    tab.recognizer, tab.loops = recognizer, teaching
    gestures = known_gestures(tab)
    with switches:
        tab.options, settings = (_ANY_HAND, {}) if teaching else controls(gestures, zone, restored)
    _component(
        key=key,
        data={
            "token": tab.token,
            "source": tab.source,
            "video": tab.video and {"id": f"{tab.video.file_id} {tab.reading}", "name": tab.video.name},
            "mirror": mirror,
            "compact": teaching,
            "labels": [*gestures, OTHER],
            "zone": zone,
            "settings": settings,
            "restored": restored is not None,
        },
        on_rerun_change=lambda: None,
        on_zone_change=lambda: None,
        on_stored_change=lambda: None,
    )
    return tab


def source_kinds(tab: Tab) -> list[Kind]:
    """The model's kinds of frame that the chosen source gives. Until a video has played, it may give any."""
    kind = _KINDS.get(st.session_state["source"], tab.video_kind)
    return [known for known in tab.recognizer.classifiers if kind in (known, None)]


def known_gestures(tab: Tab) -> list[str]:
    """Those that the model knows in the frames of the chosen source."""
    classifiers = tab.recognizer.classifiers
    return sorted({label for kind in source_kinds(tab) for label in classifiers[kind].gestures})


def _choose_video(tab: Tab, offered: bool) -> tuple[UploadedFile | None, ReadOptions]:
    video, reading = None, tab.reading
    if offered:
        with st.container(horizontal=True, vertical_alignment="center"):
            video = st.file_uploader(
                "A colour or depth video, or a RealSense recording (.bag, .db3)",
                key=uploader_key("video"),
                label_visibility="collapsed",
            )
            reading = read_options("video")
    return video, reading
