"""A paged gallery of answers. A frame opens to show its stages, and to be corrected."""

import math
from collections.abc import Sequence

import streamlit as st

from gesture.errors import GestureError
from gesture.evaluation.answers import Answer
from gesture.evaluation.markup import render
from gesture.evaluation.review import frames_of, thumbnail
from gesture.model.prediction import NONE, OTHER
from gesture.sources.frame import Frame
from gesture.storage.corrections import correct, corrected_labels, frame_id, withdraw
from gesture.ui import session
from gesture.ui.components.report_parts import show_choices
from gesture.ui.components.run import Preview, Run
from gesture.ui.components.storing import at_once, show_failure
from gesture.ui.components.why import show_why
from gesture.ui.components.widgets import plain, show_error, show_prediction, show_stages

_OPENED = "opened-answer"
_GONE = "The file can no longer be read."


def show_gallery(
    run: Run, answers: Sequence[Answer], key: str, page_size: int, correctable: bool = False
) -> None:
    """`key` must change with `answers`, so that another list starts at its first page."""
    cards = st.container()
    pages = math.ceil(len(answers) / page_size)
    page = st.pagination(pages, key=f"pages-{key}", persist_state="session") if pages > 1 else 1
    start = (page - 1) * page_size

    def open_frame(place: str) -> None:
        st.session_state[_OPENED] = answers[start + int(place)]

    with cards:
        show_choices(
            _cards(run, answers[start : start + page_size], correctable), f"gallery-{key}", open_frame
        )
    if (opened := st.session_state.pop(_OPENED, None)) is not None:
        _show_frame(run, opened, correctable)


def _cards(run: Run, answers: Sequence[Answer], correctable: bool) -> str:
    new = [answer for answer in answers if answer not in run.previews]
    made = {
        answer: Preview(thumbnail(answer, frame), frame_id(frame) if correctable else None)
        for answer, frame in frames_of(new, run.options)
    }
    run.previews |= {answer: made.get(answer, Preview()) for answer in new}
    previews = [run.previews[answer] for answer in answers]
    frames = {preview.frame for preview in previews if preview.frame}
    corrected = corrected_labels(session.workspace(), frames) if frames else {}
    cards = [
        (place, answer, picture, answer.prediction.message or _GONE, frame and corrected.get(frame))
        for place, (answer, (picture, frame)) in enumerate(zip(answers, previews, strict=True))
    ]
    return render("gallery.html", cards=cards)


@st.dialog("Stages", width="large", on_dismiss="rerun")  # so that the card shows a correction
def _show_frame(run: Run, answer: Answer, correctable: bool) -> None:
    st.text(answer.title + (f", labelled {answer.truth}" if answer.truth else ""))
    show_prediction(answer.prediction)
    frame = next((frame for _, frame in frames_of([answer], run.options)), None)
    if frame is None:
        if answer.kind is not None:
            show_error(_GONE)
        return
    try:
        show_stages(frame, run.model)
        if correctable and answer.prediction.status in ("ok", "unknown"):
            _correct(answer, frame)
        for hand in run.model.examine(frame)[1]:
            show_why(run.model.classifier_for(frame.kind), hand, "opened")
    except GestureError as error:
        show_error(error)


def _correct(answer: Answer, frame: Frame) -> None:
    workspace, which = session.workspace(), frame_id(frame)
    saved = corrected_labels(workspace, {which}).get(which)
    key = f"correction-{id(answer)}-{saved}"
    if saved is not None:
        with st.container(horizontal=True, vertical_alignment="center"):
            message = f"Added to the samples of **{plain(saved)}**. Train on the Teach page to use it."
            st.success(message, icon=":material/check:")
            st.button(
                "Undo", icon=":material/undo:", on_click=at_once(key, lambda: withdraw(workspace, frame))
            )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        truth = st.selectbox(
            "Wrong? Say what it shows, or type a new gesture",
            [*sorted({*answer.prediction.probabilities, *workspace.labels()} - {OTHER, NONE}), OTHER],
            index=None,
            accept_new_options=True,
            placeholder=f"A gesture, or {OTHER} for a hand that shows none",
            key=key,
            width=420,
        )
        action = "Add to samples" if saved is None else "Replace the correction"
        store = at_once(key, lambda: correct(workspace, frame, st.session_state.get(key) or ""))
        st.button(action, type="primary", disabled=truth is None, on_click=store)
    show_failure(key)
