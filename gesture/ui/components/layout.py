"""Asks what a set's folders stand for, where their names and frames leave that open."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from gesture.remedies import BY_LABEL, BY_PERSON
from gesture.sources.datasets.entry import Layout
from gesture.sources.datasets.layouts import AmbiguousLayout
from gesture.ui.components.widgets import plain, sentence

LAYOUTS: dict[str, Layout | None] = {"Automatic": None, BY_LABEL: "label", BY_PERSON: "person/label"}
LAYOUT_HELP = (
    "**Automatic:** a table of labels, or else the folders as their names and frames suggest.  \n"
    f"**{BY_LABEL}:** `3/a.png` or `3/monday/a.png`.  \n**{BY_PERSON}:** `ann/3/a.png`."
)

Result = TypeVar("Result")


def with_layout(
    page: str, subject: Hashable, layout: Layout | None, read: Callable[[Layout | None], Result]
) -> Result | None:
    """`read` by `layout`, or by the user's answer. None while the question about `subject` is open."""
    slot = f"{page}-layout-question"
    asked = st.session_state.get(slot)
    if layout or asked is None or asked[0] != subject:
        st.session_state.pop(slot, None)
        try:
            return read(layout)
        except AmbiguousLayout as doubt:
            asked = st.session_state[slot] = subject, str(doubt), doubt.choices
    _, message, choices = asked
    with st.container(border=True):
        answer = st.radio(
            plain(sentence(message)),
            list(choices),
            None,
            format_func=lambda choice: choice.replace("/", ", then ").capitalize(),
            captions=[plain(sentence(meaning)) for meaning in choices.values()],
            key=f"{slot}-{hash(subject)}",
            persist_state="session",
        )
        if answer is None:
            st.button(
                "Run again", on_click=st.session_state.pop, args=(slot, None), icon=":material/refresh:"
            )
            return None
    return read(answer)
