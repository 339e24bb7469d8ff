"""What pages share: the workspace, and the model that this tab has picked."""

from collections.abc import Hashable
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

import streamlit as st

from gesture.model.file import SIGNS_PATH
from gesture.recognizer import Recognizer
from gesture.storage.workspace import Workspace
from gesture.ui.guard import host_name, is_loopback_name

SHIPPED = "Digits 1 to 5 (shipped)"
SHIPPED_SIGNS = "Digits and signs (shipped)"


@dataclass
class Launch:
    """The options of `gesture app`."""

    workspace: Path | None = None
    model: Path | None = None
    camera: str | None = None  # a URL, which may hold a password


launch = Launch()


def workspace() -> Workspace:
    return Workspace(launch.workspace)


def is_loopback() -> bool:
    """Whether the user sits at the machine that runs the app, and so may name its files."""
    asked_for = host_name(f"//{st.context.headers.get('host', '')}")
    return is_loopback_name(st.get_option("server.address")) and is_loopback_name(asked_for)


def models() -> dict[str, Path | None]:
    """The models to pick from, by name."""
    kept = {path.name: path for path in workspace().models()}
    given = (
        {}
        if launch.model is None or launch.model in (SIGNS_PATH, *kept.values())
        else {f"{launch.model.name} (--model)": launch.model}
    )
    return {SHIPPED: None, SHIPPED_SIGNS: SIGNS_PATH} | given | kept


def short_name(name: str) -> str:
    """A user's model keeps its suffix where it would pass for a shipped one."""
    stem = name.removesuffix(".npz")
    return name if stem.casefold().endswith("(shipped)") else stem


def model_name() -> str:
    """The picked model's name. The address keeps it for this tab, and the workspace for new ones."""
    known = models()
    wishes = (
        st.session_state.get("model"),
        st.query_params.get("model"),
        _name_of(launch.model) if launch.model else workspace().picked_model(),
    )
    return next((name for name in wishes if name and name in known), SHIPPED)


def model_path() -> Path | None:
    return models().get(model_name())


def is_shipped(path: Path | None) -> bool:
    return path in (None, SIGNS_PATH)


def pick_model(path: Path | None) -> None:
    st.session_state["model"] = name = _name_of(path)
    workspace().remember_model(name)


def model_key() -> Hashable:
    """Changes with the picked model, also when its file is replaced."""
    return _key(model_path())


def recognizer() -> Recognizer:
    return load(model_path())


def shipped_recognizer() -> Recognizer:
    return load(None)


def load(path: Path | None) -> Recognizer:
    return _load(_key(path), path)


def go_to(title: str) -> NoReturn:
    st.switch_page(st.session_state["pages"][title])


@st.cache_resource(max_entries=4, show_spinner=False)
def _load(key: Hashable, _path: Path | None) -> Recognizer:
    return Recognizer.load(_path)


def _key(path: Path | None) -> Hashable:
    return path, path.stat().st_mtime_ns if path and path.exists() else None


def _name_of(model: Path | None) -> str:
    return next((name for name, path in models().items() if path == model), SHIPPED)
