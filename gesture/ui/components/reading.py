"""The pages' controls for what the command line has flags for."""

from typing import TypeVar

import streamlit as st

from gesture.remedies import READING
from gesture.sources.frame import Kind, Near, ReadOptions

_KINDS: list[Kind] = ["depth", "colour"]
_NEARS: list[Near] = ["dark", "bright"]

Value = TypeVar("Value")


def read_options(page: str) -> ReadOptions:
    """What --kind, --near and --size are to the commands."""

    def choice(label: str, values: list[Value]) -> Value | None:
        return st.selectbox(
            label, values, None, key=f"{page}-{label}", placeholder="automatic", persist_state="session"
        )

    def side(label: str) -> int | None:
        return st.number_input(
            label, 1, value=None, key=f"{page}-{label}", placeholder="automatic", persist_state="session"
        )

    with st.popover(READING, type="tertiary", icon=":material/tune:"):
        kind = choice("Kind of frame", _KINDS)
        near = choice("In depth frames, near is", _NEARS)
        width, height = side("Width of a headerless file"), side("Height of a headerless file")
    size = (width, height) if width and height else None
    # A choice that is out of sight would silently apply to the next files too.
    if chosen := [*filter(None, [kind, near and f"near is {near}", size and "{}×{}".format(*size)])]:
        st.badge(", ".join(chosen), color="orange")
    return ReadOptions(kind, near, size)
