"""`key`: a key or chord pressed on the desktop, through pynput."""

import os
import sys
from dataclasses import dataclass
from difflib import get_close_matches
from importlib.util import find_spec
from time import monotonic
from typing import Any

from gesture.actions.action import TIME_LIMIT, Action, ActionFailed, Reporter, TimedOut, cause_of
from gesture.actions.table import word
from gesture.errors import InputError
from gesture.streaming.events import HeldGesture
from gesture.urls import refuse_url

# pynput's names, listed here because it can't be imported where there is no desktop.
_MODIFIERS = (
    *(name + side for name in ("alt", "cmd", "ctrl", "shift") for side in ("", "_l", "_r")),
    "alt_gr",
)
NAMES = (
    *_MODIFIERS,
    *("left", "right", "up", "down", "home", "end", "page_up", "page_down"),
    *("enter", "space", "tab", "esc", "backspace", "delete", "insert", "menu", "pause", "print_screen"),
    *("caps_lock", "num_lock", "scroll_lock"),
    *(f"f{number}" for number in range(1, 21)),
    *("media_play_pause", "media_next", "media_previous"),
    *("media_volume_up", "media_volume_down", "media_volume_mute"),
)
_ALIASES = {
    **dict.fromkeys(("super", "win", "meta", "command"), "cmd"),
    **{"control": "ctrl", "option": "alt", "return": "enter", "escape": "esc", "del": "delete"},
    **{"pageup": "page_up", "pagedown": "page_down", "pgup": "page_up", "pgdn": "page_down"},
    **{"plus": "+", "minus": "-"},
}


def parse_chord(text: str) -> tuple[str, ...]:
    """Names and characters, from text such as "Ctrl+Page Down". Raises InputError."""
    refuse_url(text)
    text = text.strip().lower()
    if text == "+" or text.endswith("++"):
        text = text[:-1] + "plus"
    names = (part.strip().replace(" ", "_") for part in text.split("+"))
    keys = tuple(_ALIASES.get(name, name) for name in names)
    for key in keys:
        if key not in NAMES and not (len(key) == 1 and key.isprintable()):
            like = get_close_matches(key, NAMES, 1)
            hint = f"did you mean {like[0]!r}?" if like else 'write a chord as "ctrl+right"'
            raise InputError(f"no key is called {key!r}; {hint}")
    return keys


def read(value: object, **_: object) -> "Key":
    return Key(parse_chord(word(value)))


@dataclass(frozen=True)
class Key(Action):
    keys: tuple[str, ...]
    timeout: float = TIME_LIMIT
    target = "keyboard"

    def __str__(self) -> str:
        return f"press {'+'.join(self.keys)}"

    def check(self, name: str, reporter: Reporter, dry_run: bool) -> None:
        if not dry_run and find_spec("pynput") is None:
            raise InputError("a key rule needs pynput. Install it with: pip install pynput")
        if not dry_run and os.environ.get("XDG_SESSION_TYPE") == "wayland":
            reach = "under Wayland, keys reach only windows of X11 programs; for others, use run with ydotool"
            reporter.failed("wayland", reach)

    def do(self, event: HeldGesture) -> None:
        began = monotonic()
        try:
            from pynput import keyboard

            controller = keyboard.Controller()  # a new connection, since the desktop may be a new one
        except Exception as error:  # each back end raises its own kinds
            remedy = "; check DISPLAY and XAUTHORITY" if sys.platform == "linux" else f": {cause_of(error)}"
            raise ActionFailed(f"no desktop can be reached{remedy}") from None
        if monotonic() - began > self.timeout:  # the desktop was frozen
            raise TimedOut(self.timeout)
        try:
            with controller.pressed(*[_key_code(keyboard, key) for key in self.keys]):
                pass
        except Exception as error:
            raise ActionFailed(cause_of(error)) from None


def _key_code(keyboard: Any, key: str) -> Any:
    if len(key) > 1:
        if key not in keyboard.Key.__members__:
            raise ActionFailed(f"this system has no {key} key")
        return keyboard.Key[key]
    if sys.platform == "linux" and "a" <= key <= "z":
        # pynput sends a character straight to the focused window, past the desktop's own shortcuts.
        return keyboard.KeyCode.from_vk(ord(key))
    return key
