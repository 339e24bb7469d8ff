"""A paged gallery of answers. A frame opens to show its stages, and to be corrected."""

import math
from collections.abc import Sequence

import streamlit as st

from gesture.errors import GestureError
from gesture.evaluation.answers import Answer
from gesture.evaluation.markup import part
from gesture.evaluation.review import frames_of, thumbnail
from gesture.model.prediction import NONE, OTHER
from gesture.sources.frame import Frame
from gesture.ui import session
from gesture.ui.components.report_parts import show_choices
from gesture.ui.components.run import Run
from gesture.ui.components.widgets import plain, show_error, show_prediction, show_stages

_OPENED = "opened-answer"


def show_gallery(
    run: Run, answers: Sequence[Answer], key: str, page_size: int, correctable: bool = False
) -> None:
    """`key` must change with `answers`, so that another list starts at its first page."""
    cards = st.container()
    pages = math.ceil(len(answers) / page_size)
    start = (st.pagination(pages, key=f"pages-{key}") - 1) * page_size if pages > 1 else 0
    shown = answers[start : start + page_size]
    new = [answer for answer in shown if answer not in run.thumbnails]
    made = {answer: thumbnail(answer, frame) for answer, frame in frames_of(new, run.options)}
    run.thumbnails |= {answer: made.get(answer) for answer in new}

    def open_frame(place: str) -> None:
        st.session_state[_OPENED] = answers[int(place)]

    with cards:
        listed = [(place, answer, run.thumbnails[answer]) for place, answer in enumerate(shown, start)]
        show_choices(part("gallery", listed), f"gallery-{key}", open_frame)
    if (opened := st.session_state.pop(_OPENED, None)) is not None:
        _show_frame(run, opened, correctable)


@st.dialog("Stages", width="large")
def _show_frame(run: Run, answer: Answer, correctable: bool) -> None:
    st.text(answer.title + (f", labelled {answer.truth}" if answer.truth else ""))
    show_prediction(answer.prediction)
    frame = next((frame for _, frame in frames_of([answer], run.options)), None)
    if frame is None:
        if answer.kind is not None:
            show_error("the file can no longer be read")
        return
    try:
        show_stages(frame, run.model)
        if correctable and answer.prediction.status in ("ok", "unknown"):
            _correct(run, answer, frame)
    except GestureError as error:
        show_error(error)


def _correct(run: Run, answer: Answer, frame: Frame) -> None:
    workspace = session.workspace()
    saved = run.corrections.get(answer)
    if saved is not None and saved.exists():
        label = saved.relative_to(workspace.samples).parts[0]
        with st.container(horizontal=True, vertical_alignment="center"):
            message = f"Added to the samples of **{plain(label)}**. Train on the Teach page to use it."
            st.success(message, icon=":material/check:")
            if st.button("Undo", icon=":material/undo:"):
                workspace.delete(saved)
                st.rerun(scope="fragment")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        truth = st.selectbox(
            "Wrong? Say what it shows, or type a new gesture",
            [*sorted({*answer.prediction.probabilities, *workspace.labels()} - {OTHER, NONE}), OTHER],
            index=None,
            accept_new_options=True,
            placeholder=f"A gesture, or {OTHER} for a hand that shows none",
            key=f"correction-{id(answer)}",
            width=420,
        )
        if st.button("Add to samples", type="primary", disabled=truth is None) and truth is not None:
            run.corrections[answer] = workspace.add_correction(truth, frame)
            st.rerun(scope="fragment")
