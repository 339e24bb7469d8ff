"""Deleting, renaming and paging, for samples and models alike."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st

from gesture.errors import GestureError
from gesture.ui import session
from gesture.ui.components.storing import at_once, show_failure
from gesture.ui.components.widgets import plain, sentence


def delete_button(path: Path, text: str) -> None:
    def delete(path: Path) -> None:
        if path.exists():  # the first click of two has done it
            session.workspace().delete(path)

    st.button(
        text, key=f"delete/{path}", type="tertiary", size="small", on_click=attempt, args=(delete, path)
    )


def attempt(change: Callable[[Any], object], subject: object) -> None:
    """Another tab may have been there first."""
    try:
        change(subject)
    except GestureError as error:
        st.toast(plain(sentence(error)), icon=":material/error:")


def rename_button(key: str, name: str, rename: Callable[[str], object], note: str = "") -> None:
    if st.button("Rename", key=f"rename/{key}", type="tertiary", size="small"):
        _rename_dialog(name, rename, note)


@st.dialog("Rename")
def _rename_dialog(name: str, rename: Callable[[str], object], note: str) -> None:
    key = f"new-name/{name}"
    with st.form("rename", border=False):
        st.text_input("New name", name, key=key)
        if note:
            st.caption(note)
        store = at_once(key, lambda: rename(st.session_state[key]))
        submitted = st.form_submit_button("Rename", type="primary", on_click=store)
    if not show_failure(key) and submitted:
        st.rerun()


def paged(items: list[Any], size: int, key: str) -> list[Any]:
    pages = -(-len(items) // size)
    page = st.pagination(pages, key=f"page/{key}") if pages > 1 else 1
    return items[(page - 1) * size : page * size]
