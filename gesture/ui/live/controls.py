"""The Live page's widgets for the options of `gesture watch`. They last as long as the session."""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import streamlit as st

from gesture.errors import InputError
from gesture.streaming.events import event_labels
from gesture.streaming.options import DEFAULTS, WatchOptions


def controls(gestures: Sequence[str], zone: Sequence[float] | None) -> WatchOptions:
    """`gestures` are those that the source can give, and `zone` is what was dragged on the picture."""
    hands = 1 + st.toggle("Two hands", key="two-hands", persist_state="session")
    raised = st.toggle("Raised only", True, key="raised", persist_state="session")
    with st.popover("Entries", icon=":material/tune:"):
        hold = st.slider(
            "Hold, in seconds", 0.0, 3.0, DEFAULTS.hold, 0.05, key="hold", persist_state="session"
        )
        min_confidence = st.slider(
            "Least confidence", 0.0, 1.0, DEFAULTS.min_confidence, key="confidence", persist_state="session"
        )
        labels = event_labels(gestures, hands)
        chosen = st.multiselect("Only", labels, key="only", placeholder="All", persist_state="session")
        options = WatchOptions(
            hands=hands,
            hold=hold,
            min_confidence=min_confidence,
            only=[label for label in chosen if label in labels] or None,
            raised=raised,
        )
        with suppress(InputError):
            options = replace(options, zone=zone or None)
        st.caption("Drag on the picture to choose a zone. As a command, these settings are:")
        st.code(shlex.join(["gesture", "watch", "SOURCE", *flags(options)]), None, wrap_lines=True)
    return options


def flags(options: WatchOptions) -> list[str]:
    """The arguments that give `gesture watch` these options."""
    values = {
        "--hands": options.hands != DEFAULTS.hands and str(options.hands),
        "--hold": options.hold != DEFAULTS.hold and f"{options.hold:g}",
        "--min-confidence": options.min_confidence != DEFAULTS.min_confidence
        and f"{options.min_confidence:g}",
        "--only": options.only
        and ",".join(f'"{each}"' if "," in each else each for each in sorted(map(str, options.only))),
        "--zone": options.zone and ",".join(f"{float(part):g}" for part in options.zone),
    }
    given = [part for flag, value in values.items() if value for part in (flag, str(value))]
    return given + ["--raised"] * options.raised
