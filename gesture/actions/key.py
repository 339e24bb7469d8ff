"""`key`: a key or chord pressed on the desktop, through pynput."""

import os
import sys
from contextlib import ExitStack, closing
from dataclasses import dataclass
from difflib import get_close_matches
from importlib.util import find_spec
from time import monotonic
from typing import Any

from gesture.actions.action import TIME_LIMIT, Action, ActionFailed, Event, Reporter, TimedOut, cause_of
from gesture.actions.table import word
from gesture.errors import InputError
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
        try:
            self._prepare()
        except _NoSuchKey as error:
            raise InputError(f"{name}: can't {self} ({error})") from None
        except ActionFailed:
            pass  # A service may start before its desktop does.

    def do(self, event: Event) -> None:
        began = monotonic()
        controller, codes = self._prepare()
        if monotonic() - began > self.timeout:  # the desktop was frozen
            raise TimedOut(self.timeout)
        try:
            with ExitStack() as pressed:  # pynput's own `pressed` leaves keys down when a later one fails
                for code in codes:
                    pressed.callback(controller.release, code)
                    controller.press(code)
        except Exception as error:
            raise ActionFailed(cause_of(error)) from None

    def _prepare(self) -> tuple[Any, list[Any]]:
        """pynput's controller and keys. They are new each time, since the desktop or its layout may be."""
        try:
            from pynput import keyboard

            if missing := [key for key in self.keys if len(key) > 1 and key not in keyboard.Key.__members__]:
                raise _NoSuchKey(f"this system has no {missing[0]} key")
            controller = keyboard.Controller()
            if sys.platform == "linux":
                return controller, _x11_codes(keyboard, self.keys)
            return controller, [keyboard.Key[key] if len(key) > 1 else key for key in self.keys]
        except _NoSuchKey:
            raise
        except Exception as error:  # each back end raises its own kinds
            remedy = "; check DISPLAY and XAUTHORITY" if sys.platform == "linux" else f": {cause_of(error)}"
            raise ActionFailed(f"no desktop can be reached{remedy}") from None


class _NoSuchKey(ActionFailed):
    pass


def _x11_codes(keyboard: Any, keys: tuple[str, ...]) -> list[Any]:
    """Keys of the layout, where it has them.

    pynput sends a character straight to the focused window: without Super, and past the desktop's shortcuts.
    """
    from Xlib.display import Display  # type: ignore[import-untyped]

    codes = []
    with closing(Display()) as display:
        for key in keys:
            # In Latin-1, a character's keysym is its code point.
            keysym = keyboard.Key[key].value.vk if len(key) > 1 else ord(key) if key <= "\xff" else 0
            level = min((level for _, level in display.keysym_to_keycodes(keysym)), default=None)
            is_named = len(key) > 1 or "a" <= key <= "z"
            if level in (0, 1) or (is_named and level is not None):
                shifted = level == 1 and not is_named
                code = keyboard.Key[key] if len(key) > 1 else keyboard.KeyCode.from_vk(keysym)
                codes += [keyboard.Key.shift, code] if shifted else [code]
            elif is_named or any(one.startswith("cmd") for one in keys):
                raise _NoSuchKey(f"the keyboard's layout has no {key} key")
            else:
                codes.append(key)
    return codes
