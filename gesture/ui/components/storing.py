"""Buttons that store something do it in a callback.

Any widget restarts the page's script, and a click that the script has not reached by then is forgotten.
Callbacks run before the script does.
"""

from collections.abc import Callable

import streamlit as st

from gesture.errors import GestureError
from gesture.ui.components.widgets import show_error


def at_once(place: str, work: Callable[[], object]) -> Callable[[], None]:
    """An `on_click` that does `work`, and leaves an error for `show_failure(place)`."""

    def callback() -> None:
        try:
            work()
        except GestureError as error:
            st.session_state[f"failure/{place}"] = str(error)

    return callback


def show_failure(place: str) -> bool:
    """Shows the error of the last click, once, and tells whether there was one."""
    if message := st.session_state.pop(f"failure/{place}", None):
        show_error(message)
    return bool(message)
