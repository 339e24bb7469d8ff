"""What surrounds every page: the navigation, the title, the model picker and news of training."""

from functools import partial
from importlib import import_module
from pathlib import Path

import streamlit as st

from gesture.errors import GestureError
from gesture.ui.access import TOKEN_PARAMETER
from gesture.ui.components.model_picker import model_picker
from gesture.ui.components.widgets import show_error
from gesture.ui.live.reconnection import rerun_on_reconnection
from gesture.ui.trainer import show_news

_LOGO = Path(__file__).with_name("web") / "logo.svg"
_ICONS = {
    "Live": ":material/videocam:",
    "Stages": ":material/view_week:",
    "Lab": ":material/science:",
    "Batch": ":material/photo_library:",
    "Evaluate": ":material/analytics:",
    "Teach": ":material/school:",
}


def shell() -> None:
    st.query_params.pop(TOKEN_PARAMETER, None)  # the cookie has it now, and others may see the address bar
    st.set_page_config(page_icon=_LOGO, layout="wide")
    st.logo(_LOGO, size="large")
    pages = [
        st.Page(
            partial(_show, title), title=title, icon=icon, url_path=title.lower(), default=title == "Live"
        )
        for title, icon in _ICONS.items()
    ]
    st.session_state["pages"] = {page.title: page for page in pages}
    st.navigation(pages, position="top").run()


def _show(title: str) -> None:
    st.set_page_config(page_title=f"{title} · Hand gestures")
    try:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.title(title, anchor=False)
            rerun_on_reconnection()
            if title != "Lab":  # it trains its own
                model_picker()
        with st.container(key="news"):
            show_news(on_teach_page=title == "Teach")
        # A container of its own keeps one page's elements from lingering while the next one loads.
        with st.container(key=f"page-{title.lower()}"):
            import_module(f"gesture.ui.pages.{title.lower()}").page()
    except GestureError as error:
        show_error(error)
        if title in ("Batch", "Evaluate"):  # any click lists the files anew, which the user may have mended
            st.button("Run again", key="after-error", icon=":material/refresh:")
