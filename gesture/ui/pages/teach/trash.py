"""What was deleted on the Teach page, and a way back for each."""

import streamlit as st

from gesture.evaluation.phrases import count as counted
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
                    st.image(thumbnail(deleted.files[0]), width=44, channels="BGR", alt=deleted.label)
                    text = f"**{plain(deleted.label)}**, {counted(len(deleted.files), 'frame')}"
                st.markdown(text, width="stretch")
                st.button(
                    "Restore",
                    key=f"restore/{deleted.folder}",
                    on_click=attempt,
                    args=(workspace.restore, deleted),
                )
