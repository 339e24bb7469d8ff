"""The model picker that every page has."""

import streamlit as st

from gesture.ui import session
from gesture.ui.components.storing import at_once, show_failure
from gesture.ui.components.widgets import plain


def model_picker() -> None:
    models, name = session.models(), session.model_name()
    if (before := st.session_state.get("model", name)) != name:
        old, new = (plain(session.short_name(each)) for each in (before, name))
        st.toast(f"**{old}** was deleted or renamed, so **{new}** is in use.", icon=":material/info:")
    st.session_state["model"] = st.session_state["model-choice"] = name
    if name != session.SHIPPED or not all(map(session.is_shipped, models.values())):
        if st.query_params.get("model") != name:
            st.query_params["model"] = name
    elif "model" in st.query_params:
        del st.query_params["model"]
    with st.container(horizontal=True, wrap=False, width=360, gap="xsmall"):
        st.selectbox(
            "Model",
            list(models),
            format_func=session.short_name,
            key="model-choice",
            on_change=lambda: session.pick_model(models[st.session_state["model-choice"]]),
            label_visibility="collapsed",
            icon=":material/deployed_code:",
        )
        with st.popover("Add model"):
            st.file_uploader(
                "A model from the Teach page or from `gesture train`",
                type="npz",
                key="model-upload",
                on_change=at_once("model-upload", _keep_upload),
                width=320,
            )
            show_failure("model-upload")


def _keep_upload() -> None:
    if upload := st.session_state["model-upload"]:
        session.pick_model(session.workspace().add_model(upload.name, upload.getvalue()))
