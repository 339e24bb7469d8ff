"""What was deleted on the Teach page, and a way back for each."""

from contextlib import suppress
from datetime import datetime
from functools import partial

import streamlit as st

from gesture.evaluation.phrases import count as counted
from gesture.evaluation.phrases import listing
from gesture.sources.datasets.labels import folded
from gesture.storage.workspace import Deleted, Take, Workspace
from gesture.ui import session
from gesture.ui.components.thumbnails import thumbnail
from gesture.ui.components.widgets import plain
from gesture.ui.pages.teach.controls import attempt, paged

_A_PAGE = 6


def show_trash() -> None:
    workspace = session.workspace()
    if not (trash := workspace.trash()):
        return
    with st.expander("Trash", icon=":material/delete:", key="trash"):
        for deleted in paged(trash, _A_PAGE, "trash"):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                if deleted.is_model:
                    text = f":material/deployed_code: **{plain(deleted.files[0].stem)}**, a model"
                else:
                    files = deleted.files
                    for file in dict.fromkeys([files[0], files[len(files) // 2]]):
                        st.image(thumbnail(file), width=44, channels="BGR", alt=deleted.label)
                    text = f"**{plain(deleted.label)}**, {counted(len(deleted.files), 'frame')}"
                text += f"  \n:small[:gray[{plain(_history(deleted))}]]"
                label = deleted.label if deleted.is_model else workspace.restored_label(deleted)
                if is_taken := folded(label) != folded(deleted.label):
                    text += "  \n:gray[Another gesture has this name now.]"
                st.markdown(text, width="stretch")
                _restore_button(workspace, deleted, f"Restore as {plain(label)}" if is_taken else "Restore")
                if is_taken:
                    _restore_button(workspace, deleted, "Merge", merge=True)


def _history(deleted: Deleted) -> str:
    """What tells one deletion from the next."""
    takes = [Take(deleted.label, folder) for folder in {file.parent for file in deleted.files}]
    people = sorted({person for take in takes if (person := take.person)})
    facts = [counted(len(takes), "take")] * (len(takes) > 1) + [f"by {listing(people, 3)}"] * bool(people)
    with suppress(OSError):  # another tab has just restored it
        for event, path in (("added", deleted.files[0]), ("deleted", deleted.folder)):
            facts.append(f"{event} {datetime.fromtimestamp(path.stat().st_mtime):%d %b %H:%M:%S}")
    return ", ".join(facts)


def _restore_button(workspace: Workspace, deleted: Deleted, text: str, merge: bool = False) -> None:
    st.button(
        text,
        key=f"restore/{merge}/{deleted.folder}",
        help=f"Add these frames to the gesture that is called {plain(deleted.label)} now." if merge else None,
        on_click=attempt,
        args=(partial(workspace.restore, merge=merge), deleted),
    )
