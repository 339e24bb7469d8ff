"""How the Batch and Evaluate pages take files. What the files then mean is for `sources.gather` to say."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gesture.bundled import bundled
from gesture.errors import InputError
from gesture.evaluation import SAMPLES_TITLE
from gesture.evaluation.phrases import count
from gesture.sources.datasets.uploads import Uploads, given_name
from gesture.sources.frame import ReadOptions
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
    uploader: int = 0  # an uploader is emptied by giving it a new key

    def take(self, files: list[UploadedFile]) -> None:
        present = {file.file_id: file for file in files}
        kept = [[file for file in one if present.pop(file.file_id, None)] for one in self.rounds]
        self.rounds = [one for one in (*kept, list(present.values())) if one]
        self.selection = None

    def keep_last(self) -> None:
        self.take(self.rounds[-1])
        self.uploader += 1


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
    return (local_path(page, hint) if way == LOCAL else _uploaded(page, str(way), hint)), options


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


def _uploaded(page: str, way: str, hint: str) -> Selection | None:
    state: _Uploaded = st.session_state.setdefault(f"{page}-{way}-uploaded", _Uploaded())
    key = uploader_key(f"{page}-{way}-{state.uploader}")
    st.file_uploader(
        f"{hint} Up to {MOST_UPLOADED_MB} MB in all.",
        accept_multiple_files="directory" if way == FOLDER else True,
        key=key,
        on_change=lambda: state.take(st.session_state[key] or []),
        max_upload_size=MOST_UPLOADED_MB,
    )
    if len(state.rounds) > 1:
        with st.container(horizontal=True, vertical_alignment="center"):
            earlier, last = [file for one in state.rounds[:-1] for file in one], state.rounds[-1]
            st.warning(
                f"The last upload (**{plain(_title(last))}**) is taken together with what came before "
                f"(**{plain(_title(earlier))}**).",
                icon=":material/library_add:",
            )
            st.button("Use only the last", on_click=state.keep_last)
    if state.selection is None and state.rounds:
        files = [file for one in state.rounds for file in one]
        state.selection = Selection(_title(files), stored(files))
    return state.selection


def _title(files: list[UploadedFile]) -> str:
    tops = list(dict.fromkeys(given_name(file.name).partition("/")[0] for file in files))
    return ", ".join(tops) if len(tops) <= _MOST_NAMED else count(len(files), "uploaded file")
