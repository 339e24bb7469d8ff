"""Teach it new gestures: add samples, train, and see how well it went."""

import streamlit as st

from gesture.ui.pages.teach.adding import show_adding
from gesture.ui.pages.teach.models import show_models
from gesture.ui.pages.teach.report import show_report
from gesture.ui.pages.teach.samples import show_samples
from gesture.ui.pages.teach.training import show_training
from gesture.ui.pages.teach.trash import show_trash


def page() -> None:
    adding, keeping = st.columns(2, gap="medium")
    with adding:
        st.subheader("1\\. Show a gesture", anchor=False)
        show_adding()
    with keeping:
        st.subheader("2\\. Check the samples", anchor=False)
        # Containers keep what follows in its place, however much they hold.
        with st.container():
            show_samples()
        st.subheader("3\\. Train", anchor=False)
        with st.container():
            show_training()
        with st.container():
            show_models()
        show_trash()
    show_report()
