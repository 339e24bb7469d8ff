"""The pages' controls for what the command line has flags for, and words that point to them."""

from typing import TypeVar

import streamlit as st

from gesture.sources.frame import Kind, Near, ReadOptions

READING = "How frames are read"
LABELS_FROM, BY_PERSON, BY_TABLE = "Labels from", "Person, then label", "A table"
_KINDS: list[Kind] = ["depth", "colour"]
_NEARS: list[Near] = ["dark", "bright"]

# Messages are written once, for the command line.
_FOR_PAGES = {
    "give --size WxH": f"give its width and height under “{READING}”",
    **{f"give --kind {kind}": f"choose the kind “{kind}” under “{READING}”" for kind in _KINDS},
    "use --layout person/label": f"set “{LABELS_FROM}” to “{BY_PERSON}”",
    "give that file instead of its folder": f"set “{LABELS_FROM}” to “{BY_TABLE}”",
    "classify or watch it instead": "open it on the Batch or Live page",
    "classify it instead": "open it on the Batch page",
    "evaluate it instead": "open it on the Evaluate page",
    "try --jobs 1": "close other programs, or take fewer files at once",
    "make one with `gesture train`": "make one on the Teach page",
    "What --min-confidence would": "What a least confidence would",
}

Value = TypeVar("Value")


def for_page(message: object) -> str:
    text = str(message)
    for words, replacement in _FOR_PAGES.items():
        text = text.replace(words, replacement)
    return text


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
