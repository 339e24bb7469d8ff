"""The workspace's models on the Teach page: renaming and deleting."""

from functools import partial
from pathlib import Path

import streamlit as st

from gesture.ui import session
from gesture.ui.components.widgets import plain
from gesture.ui.pages.teach.controls import delete_button, paged, rename_button

_A_PAGE = 6


def show_models() -> None:
    if not (models := session.workspace().models()):
        return
    picked = session.model_path()
    with st.expander("Your models", icon=":material/deployed_code:", key="models"):
        for path in paged(models, _A_PAGE, "models"):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                badge = " &nbsp; :green-badge[in use]" * (path == picked)
                st.markdown(f"**{plain(path.stem)}**{badge}", width="stretch")
                rename_button(str(path), path.stem, partial(_rename, path))
                delete_button(path, "Delete")


def _rename(path: Path, text: str) -> None:
    was_picked = path == session.model_path()
    renamed = session.workspace().rename_model(path, text)
    if was_picked:
        session.pick_model(renamed)
    if st.session_state.get("base") == path.name:
        st.session_state["base"] = renamed.name
