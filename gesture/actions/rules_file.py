"""Reads a rules file, and names all that is wrong with it at once."""

import re
import socket
import tomllib
from collections.abc import Callable, Sequence
from dataclasses import fields, replace
from functools import partial
from pathlib import Path
from typing import Any, get_args

from gesture.actions import hook, key, mqtt, run
from gesture.actions.action import Action
from gesture.actions.broker import PASSWORD_VARIABLE, PORTS, Broker
from gesture.actions.home_assistant import DISCOVERY_PREFIX, Device
from gesture.actions.rules import Rule, Rules
from gesture.actions.table import Table, flag, from_home, listed, one_of, seconds, text, word
from gesture.errors import InputError
from gesture.model.file import model_file
from gesture.sources.frame import Kind, Near
from gesture.streaming.events import MOVES, SWIPES, event_labels
from gesture.streaming.options import DEFAULTS, WatchOptions
from gesture.urls import parse_url, refuse_url

MAX_BYTES = 1_000_000
# The table of actions: the key of each in a rule, its `read(value, rule, broker)`, and its other keys.
ACTIONS: dict[str, tuple[Callable[..., Any], tuple[str, ...]]] = {
    "post": (partial(hook.read, "POST"), ("payload", "headers")),
    "get": (partial(hook.read, "GET"), ("headers",)),
    "run": (run.read, ()),
    "key": (key.read, ()),
    "mqtt": (mqtt.read, ("payload",)),
}
_TIMING = {"cooldown": seconds(0), "repeat": seconds(0.05), "within": seconds(0.1)}
_NOT_IN_NAME = re.compile(r"[^A-Za-z0-9_-]")  # Home Assistant ignores a discovery topic with any other


class RulesFile:
    """It is read in two steps, since `[watch]` decides which gestures there are."""

    def __init__(self, path: Path) -> None:
        """Raises InputError only if it is no TOML file."""
        self._path = path
        self._problems: list[str] = []
        self._top = Table("", _read(path), ("arm", "armed_for", "watch", "mqtt", "rule"), self._problems)
        self.watch = self._watch()  # the good values of [watch], by the names of the flags

    def rules(self, gestures: Sequence[str], hands: int) -> Rules:
        """Raises InputError with a line for each problem in the whole file."""
        top, label = self._top, partial(_label, gestures, hands)
        arm = _given(arm=top.get("arm", label), armed_for=top.get("armed_for", seconds(0.1)))
        if "armed_for" in top and "arm" not in top:
            top.problem("armed_for needs arm")
        broker, swipes = self._broker(), set(SWIPES) - set(gestures)  # A taught gesture may have such a name.
        tables = enumerate(top.get("rule", _tables) or [], 1)
        rules = [self._rule(f"rule {number}", values, label, swipes, broker) for number, values in tables]
        if not rules and "mqtt" not in top and not self._problems:
            top.problem("there is no [[rule]] and no [mqtt], so nothing to do")
        if self._problems:
            raise InputError("\n".join(f"{self._path}: {problem}" for problem in self._problems))
        read = Rules(tuple(filter(None, rules)), broker=broker, **arm)
        return replace(read, need_moves=bool(read.gestures & swipes) or any(rule.move for rule in read.rules))

    def _watch(self) -> dict[str, Any]:
        readers: dict[str, Callable[[Any], Any]] = {
            **{field.name: partial(_watch_option, field.name) for field in fields(WatchOptions)},
            "releases": flag,
            "reconnect": flag,
            "model": self._model,
            "kind": one_of(get_args(Kind)),
            "near": one_of(get_args(Near)),
        }
        table = Table("[watch]", self._top.get("watch", _table) or {}, readers, self._problems)
        return _given(**{name: table.get(name, reader) for name, reader in readers.items()})

    def _model(self, value: object) -> Path:
        refuse_url(text(value))
        return model_file(from_home(text(value)), self._path.parent)

    def _broker(self) -> Broker | None:
        if (values := self._top.get("mqtt", _table)) is None:
            return None
        table = Table("[mqtt]", values, ("url", "password", "name", "discovery"), self._problems)
        url = table.get("url", lambda value: parse_url(text(value), PORTS, PASSWORD_VARIABLE))
        password = table.get("password", word)
        name = table.get("name", _name) or _NOT_IN_NAME.sub("_", socket.gethostname().partition(".")[0])
        prefix = table.get("discovery", _discovery_prefix) if "discovery" in table else DISCOVERY_PREFIX
        if "url" not in table:
            table.problem('it needs a url, such as "mqtt://user@127.0.0.1:1883"')
        if url is None:
            return None
        if url.target.strip("/"):
            table.problem("url: a broker's URL ends after its port; a topic belongs in a rule")
        if password is not None and url.user is None:
            table.problem(f"a password needs a user, as in {url.scheme}://USER@{url.address}")
        return Broker(replace(url, **_given(password=password)), Device(name, prefix))

    def _rule(
        self,
        name: str,
        values: dict[str, Any],
        label: Callable[[Any], str],
        swipes: set[str],
        broker: Broker | None,
    ) -> Rule | None:
        others = dict.fromkeys(other for _, keys in ACTIONS.values() for other in keys)
        keys = ("gesture", "sequence", "move", "when", *ACTIONS, *others, *_TIMING, "timeout")
        table = Table(name, values, keys, self._problems)
        gesture = table.get("gesture", label)
        sequence = table.get("sequence", lambda value: tuple(map(label, listed(value, '["1", "3"]'))))
        triggers = ("gesture" in table) + ("sequence" in table)
        if triggers == 2 or (triggers == 0 and not table.unknown):
            table.problem("it needs either a gesture or a sequence")
        for other in ("within", *others):
            needed = [kind for kind in ACTIONS if other in ACTIONS[kind][1]] or ["sequence"]
            if other in table and not any(one in table for one in needed):
                table.problem(f"{other} goes only with {' or '.join(needed)}")
        action = self._action(table, broker)
        timing = _given(**{one: table.get(one, reader) for one, reader in _TIMING.items()})
        sequence = (gesture,) if gesture else sequence
        on_release = table.get("when", one_of(("entered", "released"))) == "released"
        move = table.get("move", one_of(MOVES))
        # Each of these says at which moment the rule acts.
        moments = {
            "a swipe": sequence is not None and sequence[-1] in swipes,
            "move": "move" in table,
            'when = "released"': on_release,
            "repeat": "repeat" in table,
        }
        if len(given := [moment for moment in moments if moments[moment]]) > 1:
            table.problem(f"{given[1]} can't go with {given[0]}")
        if "move" in table and "sequence" in table:
            table.problem("move goes only with gesture")
        if not sequence or not action:
            return None
        return Rule(name, sequence, action, on_release=on_release, move=move, **timing)

    def _action(self, table: Table, broker: Broker | None) -> Action | None:
        kinds = [kind for kind in ACTIONS if kind in table]
        if len(kinds) > 1:
            table.problem(f"it has {' and '.join(kinds)}; give each action its own rule, on the same gesture")
        if not kinds and not table.unknown:
            table.problem(f"it needs an action: {', '.join(ACTIONS)}")
        if "mqtt" in table and "mqtt" not in self._top:
            table.problem("mqtt needs an [mqtt] section with the broker's url")
        actions = [table.get(kind, partial(ACTIONS[kind][0], rule=table, broker=broker)) for kind in kinds]
        limit = _given(timeout=table.get("timeout", seconds(0.1, 3600)))
        return next((replace(action, **limit) for action in actions if action), None)


def _read(path: Path) -> dict[str, Any]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
        if len(content) > MAX_BYTES:
            raise InputError(f"{path}: past the limit of {MAX_BYTES // 10**6} MB for a rules file")
        return tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise InputError(f"{path}: a rules file must be saved as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        # Its message may quote a character, but never a line.
        hint = "; write a Windows path in 'single quotes'" if re.search(r"hex|'\\'", str(error)) else ""
        raise InputError(f"{path}: not valid TOML: {error}{hint}") from None


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _table(value: object) -> dict[str, Any]:
    if not isinstance(value, dict):
        raise InputError("must be a section, with its name in single brackets")
    return value


def _tables(value: object) -> list[dict[str, Any]]:
    if not isinstance(value, list) or not all(isinstance(one, dict) for one in value):
        raise InputError("each must start with [[rule]], in double brackets")
    return value


def _watch_option(name: str, value: Any) -> Any:
    refuse_url(str(value))
    if type(getattr(DEFAULTS, name)) in (int, float) and type(value) not in (int, float):
        raise InputError("must be a number, without quotes")
    WatchOptions(**{name: value})
    return value


def _label(gestures: Sequence[str], hands: int, value: object) -> str:
    label = word(value)
    if label in event_labels(gestures, hands, moves=True):
        return label
    if label in event_labels(gestures, 2):
        raise InputError(f"{label!r} takes two hands: set hands = 2 under [watch]")
    raise InputError(f"the model has no gesture {label!r}; it knows {', '.join(gestures)}")


def _name(value: object) -> str:
    name = word(value)
    if not 0 < len(name) <= 64 or _NOT_IN_NAME.search(name):
        raise InputError("may have up to 64 of the letters a to z, digits, _ and -")
    return name


def _discovery_prefix(value: object) -> str | None:
    if isinstance(value, bool):
        return DISCOVERY_PREFIX if value else None
    return mqtt.read_topic(value)
