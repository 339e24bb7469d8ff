"""The last of a frame's stages: how the SVM came to its answer."""

import streamlit as st

from gesture.evaluation.why import why_html
from gesture.hands.hand import Hand
from gesture.model.classifier import Classifier
from gesture.model.explanation import explain
from gesture.ui.components.report_parts import show_part


def show_why(classifier: Classifier, hand: Hand, key: str, expanded: bool = True) -> None:
    with st.expander("**6\\. Why this answer**", expanded):
        show_part(why_html(explain(classifier, hand)), f"why-{key}")
