"""The Live page's widgets for the options of `gesture watch`.

A reload starts a new session. So the browser's tab stores their values, as it does the list of entries that
was made with them, and hands them back.
"""

import shlex
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import streamlit as st

from gesture.errors import InputError
from gesture.model.file import SIGNS, SIGNS_PATH
from gesture.streaming.events import event_labels
from gesture.streaming.options import DEFAULTS, WatchOptions
from gesture.ui import session

Settings = dict[str, Any]  # each widget's value

_FIRST: Settings = {
    "two-hands": False,
    "moves": DEFAULTS.moves,
    "raised": DEFAULTS.raised,
    "hold": DEFAULTS.hold,
    "confidence": DEFAULTS.min_confidence,
    "only": [],
}


def controls(
    gestures: Sequence[str], zone: Sequence[float] | None, restored: Settings | None
) -> tuple[WatchOptions, Settings]:
    """`gestures` are those that the source can give, and `zone` is what was dragged on the picture."""
    first, settings = _FIRST | (restored or {}), {}
    suffix = "-restored" if restored else ""  # Only a new widget takes a new first value.

    def widget(kind: Callable[..., Any], label: str, name: str, *arguments: Any, **more: Any) -> Any:
        settings[name] = kind(label, *arguments, key=name + suffix, persist_state="session", **more)
        return settings[name]

    hands = 1 + widget(st.toggle, "Two hands", "two-hands", first["two-hands"])
    moves = widget(st.toggle, "Moves", "moves", first["moves"])
    raised = widget(st.toggle, "Raised only", "raised", first["raised"])
    with st.popover("Entries", icon=":material/tune:"):
        hold = widget(st.slider, "Hold, in seconds", "hold", 0.0, 3.0, float(first["hold"]), 0.05)
        least = widget(st.slider, "Least confidence", "confidence", 0.0, 1.0, float(first["confidence"]))
        # A sum or a swipe stays chosen while its switch is off.
        chosen = st.session_state.get(f"only{suffix}", first["only"])
        offered = {*event_labels(gestures, hands, moves), *chosen}
        labels = [label for label in event_labels(gestures, 2, moves=True) if label in offered]
        default = [label for label in first["only"] if label in labels]
        only = widget(st.multiselect, "Only", "only", labels, default, placeholder="All")
        options = WatchOptions(
            hands=hands, hold=hold, min_confidence=least, only=only or None, raised=raised, moves=moves
        )
        with suppress(InputError):
            options = replace(options, zone=zone or None)
        st.caption("Drag on the picture to choose a zone. As a command, these settings are:")
        command = ["gesture", "watch", "SOURCE", *_model_flag(), *flags(options)]
        st.code(shlex.join(command), None, wrap_lines=True)
    return options, settings


def _model_flag() -> list[str]:
    """A visitor from another machine is not shown this one's folders."""
    path = session.model_path()
    if path == SIGNS_PATH:
        return ["--model", SIGNS]
    return [] if path is None else ["--model", str(path) if session.is_loopback() else path.name]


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
    return given + ["--no-raised"] * (not options.raised) + ["--moves"] * options.moves
