"""How well the picked model did in training: its confusion matrix, search map and learning curve."""

from functools import partial

import altair as alt
import streamlit as st

from gesture.evaluation.phrases import percent
from gesture.model.file import model_bytes
from gesture.training.people import named
from gesture.training.report import ClassifierReport, PersonScore, classifier_reports
from gesture.ui import session
from gesture.ui.components.matrix import show_matrix
from gesture.ui.components.widgets import plain

_HEIGHT = 280


def show_report() -> None:
    path = session.model_path()
    if path is None:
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
    badges = " ".join(f":gray-badge[{plain(label)}]" for label in session.recognizer().labels)
    st.markdown(f"It knows {badges}")
    if not reports:
        st.caption("This model holds no record of its training. The Evaluate page can measure it.")
    for kind, report in reports.items():
        st.markdown(f"**{kind.capitalize()} frames.** {plain(report.summary)}")
        if report.advice:
            st.info("\n\n".join(map(plain, report.advice)), icon=":material/lightbulb:")
        _show_figures(report, kind)


def _show_figures(report: ClassifierReport, kind: str) -> None:
    with st.grid(3, min_column_width=320):
        if report.confusion:
            with st.card("Confusion matrix", caption="On held-out frames; rows are the truth"):
                show_matrix(report.labels, report.confusion, columns=report.columns, key=f"taught-{kind}")
        if report.people:
            with st.card("Each person held out", caption="Worst first, by a model trained without them"):
                _show_people(named(report.people, session.workspace()))
        if report.grid_accuracy:
            with st.card("C × gamma", caption="Validation accuracy in %; the frame marks the choice"):
                st.altair_chart(search_map(report))
        else:
            with st.card("C × gamma", caption="Not searched"):
                st.markdown(f"C = {report.C:.3g}, gamma = {report.gamma:.3g}")
                st.caption(
                    "The search needs several frames of each gesture, and a model that extends another "
                    "keeps its values."
                )
        if report.curve_frames:
            with st.card("Learning curve", caption="While the held-out line rises, more samples help"):
                st.altair_chart(learning_curve(report))


def _show_people(people: list[PersonScore]) -> None:
    with st.container(height=_HEIGHT if len(people) > 5 else "content", border=False):
        for one in people:
            share, counts = one["correct"] / one["total"], f"{one['correct']:,} of {one['total']:,}"
            st.progress(share, f"**{plain(one['person'])}** &nbsp; {percent(share)} :gray[({counts})]")


def search_map(report: ClassifierReport) -> alt.LayerChart | alt.FacetChart:
    cells = [
        {"C": C, "gamma": gamma, "accuracy": 100 * accuracy, "chosen": (C, gamma) == (report.C, report.gamma)}
        for C, row in zip(report.grid_C, report.grid_accuracy, strict=False)
        for gamma, accuracy in zip(report.grid_gamma, row, strict=False)
    ]
    least = min(90, *(cell["accuracy"] for cell in cells))
    grid = alt.Chart(alt.Data(values=cells)).encode(
        alt.X("gamma:O").axis(format=".2~g", labelAngle=0),
        alt.Y("C:O").axis(format=".3~g", titleAngle=0).sort("descending"),
    )
    shade = alt.Color("accuracy:Q").scale(domain=[least, 100], range=["#e3f4ef", "#0b7f68"]).legend(None)
    ink = alt.when(alt.datum.accuracy > least + 0.6 * (100 - least)).then(alt.value("white"))
    return alt.layer(
        grid.mark_rect().encode(shade),
        grid.mark_text().encode(
            alt.Text("accuracy:Q", format=".0f"), color=ink.otherwise(alt.value("black"))
        ),
        grid.transform_filter(alt.datum.chosen).mark_rect(fill=None, stroke="#f59e0b", strokeWidth=3),
    ).properties(height=_HEIGHT)


def learning_curve(report: ClassifierReport) -> alt.Chart:
    curves = {"training frames": report.curve_training, "held-out frames": report.curve_held_out}
    points = [
        {"frames": frames, "accuracy": accuracy, "on": name}
        for name, curve in curves.items()
        for frames, accuracy in zip(report.curve_frames, curve, strict=False)
    ]
    return (
        alt.Chart(alt.Data(values=points), height=_HEIGHT)
        .mark_line(point=True)
        .encode(
            alt.X("frames:Q").title("frames trained on").axis(tickMinStep=1),
            alt.Y("accuracy:Q").axis(format="%").scale(domain=[0, 1]),
            alt.Color("on:N")
            .scale(domain=list(curves), range=["#94a3b8", "#17a185"])
            .legend(orient="bottom", title=None),
            tooltip=["frames:Q", alt.Tooltip("accuracy:Q", format=".0%"), "on:N"],
        )
    )
