"""How the pages take files. What the files then mean is for `datasets.gather` to say."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st
from streamlit.typing import UploadedFile

from gesture.bundled import bundled
from gesture.errors import InputError
from gesture.evaluation import SAMPLES_TITLE
from gesture.evaluation.phrases import count
from gesture.sources.datasets.uploads import Uploads, given_name
from gesture.sources.frame import ReadOptions
from gesture.sources.readers.label_table import SUFFIXES
from gesture.ui import session
from gesture.ui.components.reading import read_options
from gesture.ui.components.uploads import MOST_UPLOADED_MB, stored, uploader_key
from gesture.ui.components.widgets import plain
from gesture.urls import refuse_url

SAMPLES, FILES, FOLDER, ZIP, LOCAL = "Samples", "Files or zip", "Folder", "Zip or table", "Local path"
_MOST_NAMED = 3


@dataclass(frozen=True)
class Selection:
    """Two are equal if they name the same path, or are the same upload."""

    title: str
    given: tuple[Path] | Uploads

    @property
    def is_samples(self) -> bool:
        return self.given == (bundled("samples"),)

    @property
    def is_local(self) -> bool:
        return not (isinstance(self.given, Uploads) or self.is_samples)


@dataclass
class _Uploaded:
    """It outlives the uploader, which is emptied by a visit to another page."""

    selection: Selection | None = None
    rounds: list[list[UploadedFile]] = field(default_factory=list)  # the files that came together
    listed: set[str] = field(default_factory=set)  # the ids of those that the uploader shows
    uploader: int = 0  # an uploader is emptied by giving it a new key

    def take(self, files: list[UploadedFile]) -> None:
        present = {file.file_id for file in files}
        kept = [[file for file in one if file.file_id not in self.listed - present] for one in self.rounds]
        self.rounds = [*filter(None, (*kept, [file for file in files if file.file_id not in self.listed]))]
        self.listed, self.selection = present, None

    def keep(self, rounds: list[list[UploadedFile]]) -> None:
        self.rounds, self.selection = rounds, None
        self.uploader += 1

    def current(self) -> list[list[UploadedFile]]:
        """`rounds` without the folders, zips and tables that were uploaded again."""
        last = {_replaceable(file): number for number, one in enumerate(self.rounds) for file in one}
        rounds = (
            [file for file in one if (name := _replaceable(file)) is None or last[name] == number]
            for number, one in enumerate(self.rounds)
        )
        return [*filter(None, rounds)]


def _replaceable(file: UploadedFile) -> str | None:
    """Loose frames of one name are all kept, since cameras number theirs alike."""
    top, slash, _ = file.name.partition("/")
    if slash or (suffix := Path(top).suffix.lower()) == ".zip":
        return top
    return top if suffix in SUFFIXES else None


def choose_files(page: str, ways: Sequence[str], hint: str) -> tuple[Selection | None, ReadOptions]:
    """The files to work on, once there are any, and how to read them."""
    offered = [way for way in ways if way != LOCAL or session.is_loopback()]
    with st.container(horizontal=True, vertical_alignment="center"):
        way = st.segmented_control(
            "Frames from",
            offered,
            default=offered[0],
            required=True,
            wrap=True,
            key=f"{page}-way",
            label_visibility="collapsed",
            persist_state="session",
        )
        options = ReadOptions() if way == SAMPLES else read_options(page)
    if way == SAMPLES:
        return Selection(SAMPLES_TITLE, (bundled("samples"),)), options
    return (local_path(page, hint) if way == LOCAL else uploaded(page, str(way), hint)), options


def local_path(page: str, hint: str) -> Selection | None:
    typed = st.text_input(f"Path on this machine. {hint}", key=f"{page}-path", persist_state="session")
    # Windows' "Copy as path" adds the quotes.
    text = typed.strip().strip('"')
    if not text:
        return None
    path = os.path.expanduser(text)  # noqa: PTH111 (Path.expanduser raises for a user that doesn't exist)
    if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises for a name that is too long)
        refuse_url(text)
        raise InputError(f"{text}: no such file or folder")
    return Selection(text, (Path(path),))


def uploaded(page: str, way: str, hint: str, disabled: bool = False) -> Selection | None:
    state = _state(page, way)
    key = uploader_key(f"{page}-{way}-{state.uploader}")
    if key not in st.session_state:
        state.listed = set()
    st.file_uploader(
        f"{hint} Up to {MOST_UPLOADED_MB} MB in all.",
        accept_multiple_files="directory" if way == FOLDER else True,
        key=key,
        on_change=lambda: state.take(st.session_state[key] or []),
        max_upload_size=MOST_UPLOADED_MB,
        disabled=disabled,
    )
    rounds = state.current()
    files = [file for one in rounds for file in one]
    taken = {file.file_id for file in files}
    if replaced := [file for one in state.rounds for file in one if file.file_id not in taken]:
        st.caption(f"A later upload of the same name replaces **{plain(_title(replaced))}**.")
    if len(rounds) > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(
                f"The last upload (**{plain(_title(rounds[-1]))}**) is taken together with what came before "
                f"(**{plain(_title(files[: -len(rounds[-1])]))}**).",
                icon=":material/library_add:",
            )
            st.button("Use only the last", on_click=state.keep, args=(rounds[-1:],), disabled=disabled)
    elif taken - state.listed:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(f"Uploaded before: **{plain(_title(files))}**", width="content")
            st.button("Remove", on_click=state.keep, args=([],), type="tertiary", disabled=disabled)
    if state.selection is None and files:
        state.selection = Selection(_title(files), stored(files))
    return state.selection


def forget_uploads(page: str) -> None:
    for way in (FILES, FOLDER):
        _state(page, way).keep([])


def _state(page: str, way: str) -> _Uploaded:
    return st.session_state.setdefault(f"{page}-{way}-uploaded", _Uploaded())


def _title(files: list[UploadedFile]) -> str:
    tops = list(dict.fromkeys(given_name(file.name).partition("/")[0] for file in files))
    return ", ".join(tops) if len(tops) <= _MOST_NAMED else count(len(files), "uploaded file")
