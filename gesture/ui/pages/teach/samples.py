"""The workspace's samples on the Teach page: thumbnails, deleting and restoring."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import streamlit as st

from gesture.errors import GestureError
from gesture.evaluation.phrases import count as counted
from gesture.sources import walk
from gesture.storage.workspace import Workspace
from gesture.ui import session
from gesture.ui.components.thumbnails import thumbnail
from gesture.ui.components.widgets import plain, sentence

_PREVIEWS = 6  # thumbnails of each take
_TAKES_SHOWN = 5
_FRAMES_A_PAGE = 24
_GESTURES_A_PAGE = 6
_TRASH_A_PAGE = 6


def show_samples() -> None:
    workspace = session.workspace()
    labels = workspace.labels()
    if not labels:
        st.info(
            "No samples yet. Name a gesture and record it. Two or three takes of each, from different "
            "distances, make a good model and an honest score.",
            icon=":material/back_hand:",
        )
    shown = _paged(_latest_first(workspace, labels), _GESTURES_A_PAGE, "gestures")
    # A long list scrolls, so that the Train button stays in reach.
    is_long = sum(1 + len(workspace.takes(label)) for label in shown) > 5
    with st.container(height=420 if is_long else "content", border=False):
        for label in shown:
            _show_gesture(workspace, label)
    _show_trash(workspace)
    st.caption(f"Samples are ordinary folders, which `gesture train` reads too: {plain(workspace.samples)}")


def _latest_first(workspace: Workspace, labels: list[str]) -> list[str]:
    return sorted(labels, key=lambda label: -(workspace.samples / label).stat().st_mtime_ns)


def _show_gesture(workspace: Workspace, label: str) -> None:
    folder, takes = workspace.samples / label, workspace.takes(label)
    frames = counted(len(list(walk([folder]))), "frame")
    with st.card(
        plain(label),
        caption=f"{frames} in {counted(len(takes), 'take')}" if takes else frames,
        height="content",
    ) as card:
        with card.header_extras:
            if st.button("All frames", key=f"frames/{label}"):
                _frames_dialog(label)
            _delete_button(folder, "Delete all")
        if len(takes) > _TAKES_SHOWN:
            st.caption(f"The last {_TAKES_SHOWN} takes:")
        for take in takes[-_TAKES_SHOWN:]:
            files = take.files
            chosen = np.unique(np.linspace(0, len(files) - 1, _PREVIEWS).astype(int))
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                with st.grid(_PREVIEWS, min_column_width=24, wrap=False, gap="xxsmall"):
                    for index in chosen:
                        _show_thumbnail(files[index], label)
                _delete_button(take.folder, "Delete take")


@st.dialog("All frames", width="large", on_dismiss="rerun")
def _frames_dialog(label: str) -> None:
    files = list(walk([folder])) if (folder := session.workspace().samples / label).is_dir() else []
    st.markdown(f"**{plain(label)}** has {counted(len(files), 'frame')}. Deleted ones go to the trash.")
    shown = _paged(files, _FRAMES_A_PAGE, f"frames/{label}")
    with st.grid(8, min_column_width=90) as grid:
        for file in shown:
            with grid.container(gap=None, horizontal_alignment="center"):
                _show_thumbnail(file, label)
                _delete_button(file, "Delete")


def _show_trash(workspace: Workspace) -> None:
    if not (trash := workspace.trash()):
        return
    with st.expander("Trash", icon=":material/delete:", key="trash"):
        for deleted in _paged(trash, _TRASH_A_PAGE, "trash"):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.image(thumbnail(deleted.files[0]), width=44, channels="BGR", alt=deleted.label)
                st.markdown(
                    f"**{plain(deleted.label)}**, {counted(len(deleted.files), 'frame')}", width="stretch"
                )
                st.button(
                    "Restore",
                    key=f"restore/{deleted.folder}",
                    on_click=_try,
                    args=(workspace.restore, deleted),
                )


def _show_thumbnail(file: Path, label: str) -> None:
    st.image(thumbnail(file), width="stretch", channels="BGR", alt=f"A sample of {label}")


def _delete_button(path: Path, text: str) -> None:
    delete = session.workspace().delete
    st.button(text, key=f"delete/{path}", type="tertiary", size="small", on_click=_try, args=(delete, path))


def _try(change: Callable[[Any], object], subject: object) -> None:
    """Another tab may have been there first."""
    try:
        change(subject)
    except GestureError as error:
        st.toast(plain(sentence(error)), icon=":material/error:")


def _paged(items: list[Any], size: int, key: str) -> list[Any]:
    pages = -(-len(items) // size)
    page = st.pagination(pages, key=f"page/{key}") if pages > 1 else 1
    return items[(page - 1) * size : page * size]
