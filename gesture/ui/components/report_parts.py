"""Shows the HTML that the pages share with the report, and hears clicks on it."""

from collections.abc import Callable
from importlib.resources import files

import streamlit as st

from gesture.evaluation.markup import parts_style

_SCRIPT = """
export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".part");
  if (root.shown !== data) {
    const focused = parentElement.activeElement?.dataset.choice;
    root.innerHTML = root.shown = data;
    if (focused) root.querySelector(`[data-choice="${focused}"]`)?.focus({ preventScroll: true });
  }
  root.onclick = (event) => {
    const chosen = event.target.closest("[data-choice]");
    if (chosen) setTriggerValue("chosen", chosen.dataset.choice);
  };
}
"""

_STYLE = parts_style() + (files("gesture.evaluation") / "templates" / "pages.css").read_text(encoding="utf-8")
_component = st.components.v2.component("parts", html='<div class="part"></div>', css=_STYLE, js=_SCRIPT)


def show_part(html: str, key: str) -> None:
    """`html` must come from gesture.evaluation.markup, which escapes the user's text."""
    _component(data=html, key=key, on_chosen_change=lambda: None)


def show_choices(html: str, key: str, on_choice: Callable[[str], None]) -> None:
    """Calls `on_choice` with the `data-choice` of what was clicked, before the page is drawn again."""

    def clicked() -> None:
        if (choice := st.session_state[key].get("chosen")) is not None:
            on_choice(choice)

    _component(data=html, key=key, on_chosen_change=clicked)
