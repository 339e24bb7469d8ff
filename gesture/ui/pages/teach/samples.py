"""The workspace's samples on the Teach page: thumbnails, renaming and deleting."""

from functools import partial
from pathlib import Path

import cv2
import numpy as np
import streamlit as st

from gesture.errors import InputError
from gesture.evaluation.phrases import count as counted
from gesture.model.prediction import NONE
from gesture.sources import walk
from gesture.storage.workspace import Workspace, came_without_hand
from gesture.ui import importer, session, trainer
from gesture.ui.components.thumbnails import has_hand, thumbnail
from gesture.ui.components.widgets import plain
from gesture.ui.pages.teach.controls import delete_button, paged, rename_button

_PREVIEWS = 6  # thumbnails of each take
_TAKES_SHOWN = 5
_FRAMES_A_PAGE = 24
_GESTURES_A_PAGE = 6
_AMBER = (11, 158, 245)
_RENAMING = "Models keep the name that they were taught. Train again to use the new one."


def show_samples() -> None:
    workspace = session.workspace()
    labels = workspace.labels()
    if not labels:
        st.info(
            "No samples yet. Name a gesture and record it. Two or three takes of each, from different "
            "distances, make a good model and an honest score.",
            icon=":material/back_hand:",
        )
    shown = paged(_latest_first(workspace, labels), _GESTURES_A_PAGE, "gestures")
    # A long list scrolls, so that the Train button stays in reach.
    is_long = sum(1 + len(workspace.takes(label)) for label in shown) > 5
    with st.container(height=420 if is_long else "content", border=False):
        for label in shown:
            _show_gesture(workspace, label)
    st.caption(f"Samples are ordinary folders, which `gesture train` reads too: {plain(workspace.samples)}")


def _latest_first(workspace: Workspace, labels: list[str]) -> list[str]:
    return sorted(labels, key=lambda label: -(workspace.samples / label).stat().st_mtime_ns)


def _show_gesture(workspace: Workspace, label: str) -> None:
    folder, takes = workspace.samples / label, workspace.takes(label)
    files = list(walk([folder]))
    # Looking for the hand in every frame would take too long, so this goes by what the upload found.
    handless = set(filter(came_without_hand, files))
    caption = counted(len(files), "frame") + f" in {counted(len(takes), 'take')}" * bool(takes)
    if handless:
        caption += f", :orange[{len(handless):,} without a hand]"
    with st.card(plain(label), caption=caption, height="content") as card:
        with card.header_extras:
            if st.button("All frames", key=f"frames/{label}"):
                _frames_dialog(label)
            rename_button(str(folder), label, partial(_rename, label), _RENAMING)
            delete_button(folder, "Delete all")
        if len(takes) > _TAKES_SHOWN:
            st.caption(f"The last {_TAKES_SHOWN} takes:")
        for take in takes[-_TAKES_SHOWN:]:
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                with st.grid(_PREVIEWS, min_column_width=24, wrap=False, gap="xxsmall"):
                    for file in _previews(take.files, handless):
                        _show_thumbnail(file, label)
                if take.is_test:
                    st.badge(
                        "test", color="gray", help="From a test split: tested on, and never learnt from."
                    )
                delete_button(take.folder, "Delete take")


def _previews(files: list[Path], handless: set[Path]) -> list[Path]:
    """Spread over the take, with room for the first frames that have no hand."""
    marked = [file for file in files if file in handless][: _PREVIEWS // 2]
    rest = [file for file in files if file not in marked]
    places = np.linspace(0, len(rest) - 1, min(len(rest), _PREVIEWS - len(marked))).astype(int)
    return sorted([*marked, *(rest[place] for place in places)])


@st.dialog("All frames", width="large", on_dismiss="rerun")
def _frames_dialog(label: str) -> None:
    files = list(walk([folder])) if (folder := session.workspace().samples / label).is_dir() else []
    st.markdown(f"**{plain(label)}** has {counted(len(files), 'frame')}. Deleted ones go to the trash.")
    shown = paged(files, _FRAMES_A_PAGE, f"frames/{label}")
    with st.grid(8, min_column_width=90) as grid:
        for file in shown:
            with grid.container(gap=None, horizontal_alignment="center"):
                _show_thumbnail(file, label)
                delete_button(file, "Delete")


def _show_thumbnail(file: Path, label: str) -> None:
    if label != NONE and not has_hand(file):
        st.image(_marked(thumbnail(file)), width="stretch", channels="BGR", alt=f"No hand, in {label}")
    else:
        st.image(thumbnail(file), width="stretch", channels="BGR", alt=f"A sample of {label}")


def _marked(picture: np.ndarray) -> np.ndarray:
    """Dimmed, with a band that says why."""
    marked, side = picture // 2, len(picture)
    marked[-side // 4 :] = _AMBER
    cv2.putText(marked, "no hand", (side // 14, side - side // 16), 0, side / 155, (0, 0, 0), 2, cv2.LINE_AA)
    return marked


def _rename(label: str, text: str) -> None:
    recording = (tab := st.session_state.get("tab")) and tab.recording
    if trainer.running() or importer.running() or (recording and not recording.finished):
        raise InputError("its samples are in use: wait until the training, the upload or the take has ended")
    workspace = session.workspace()
    if workspace.checked_label(text) == NONE:
        raise InputError(f'the name "{NONE}" is kept for frames with no hand')
    workspace.rename_label(label, text)
