"""How well the picked model did in training: its confusion matrix, search map and learning curve."""

from dataclasses import replace
from functools import partial

import streamlit as st

from gesture.model.file import model_bytes
from gesture.training.panels import panels
from gesture.training.people import named
from gesture.training.plans import gestures_of
from gesture.training.report import ClassifierReport, classifier_reports
from gesture.ui import session
from gesture.ui.components.report_parts import show_part
from gesture.ui.components.widgets import plain
from gesture.ui.pages.teach.cameras import show_gestures


def show_report() -> None:
    path = session.model_path()
    if path is None or session.is_shipped(path):
        return
    reports = classifier_reports(session.recognizer().classifiers)
    st.divider()
    with st.container(horizontal=True, vertical_alignment="center"):
        st.subheader(f"How good is “{plain(path.stem)}”?", anchor=False)
        # The file itself may be from a release that stored people's names.
        content = partial(model_bytes, session.recognizer().classifiers)
        st.download_button(
            "Download the model", content, path.name, on_click="ignore", icon=":material/download:"
        )
    show_gestures("It knows", gestures_of(session.recognizer()))
    if not reports:
        st.caption("This model holds no record of its training. The Evaluate page can measure it.")
    for kind, report in reports.items():
        st.markdown(f"**{kind.capitalize()} frames.** {plain(report.summary)}")
        if report.test:
            st.markdown(plain(report.test["summary"]))
        if report.advice:
            st.info("\n\n".join(map(plain, report.advice)), icon=":material/lightbulb:")
        _show_figures(report, kind)


def _show_figures(report: ClassifierReport, kind: str) -> None:
    if report.people:
        report = replace(report, people=named(report.people, session.workspace()))
    with st.grid(3, min_column_width=320):
        for panel in panels(report):
            with st.card(panel.title, caption=panel.caption):
                show_part(panel.html, f"taught-{kind}-{panel.title}")
