"""The Evaluate page: how the picked model does on labelled frames, and where it goes wrong."""

from functools import partial

import streamlit as st

from gesture.batch.labelled import labelled_inputs
from gesture.evaluation import inputs_of
from gesture.evaluation.charts import figures
from gesture.evaluation.markup import part
from gesture.evaluation.phrases import EXPLANATIONS, count, thresholds_explained
from gesture.evaluation.report import html_report
from gesture.evaluation.result import Evaluation, summarise
from gesture.evaluation.scores import Scores
from gesture.remedies import LABELS_FROM
from gesture.sources.datasets.entry import Layout
from gesture.sources.datasets.gather import Inputs
from gesture.sources.frame import ReadOptions
from gesture.ui import session
from gesture.ui.components.gallery import show_gallery
from gesture.ui.components.inputs import FOLDER, LOCAL, SAMPLES, ZIP, Selection, choose_files
from gesture.ui.components.layout import LAYOUT_HELP, LAYOUTS, with_layout
from gesture.ui.components.report_parts import show_choices, show_part
from gesture.ui.components.run import Run, completed_run, run_again_button
from gesture.ui.components.widgets import plain

_PAGE = "evaluate"
_UNREAD = "Unreadable files"
_GROUPS = {"splits": "Each split", "people": "Each person"}


def page() -> None:
    hint = "One folder for each label, such as 1, 2, other and none, or a table of labels with its frames."
    selection, options = choose_files(_PAGE, [SAMPLES, FOLDER, ZIP, LOCAL], hint)
    if selection is None:
        return
    layout = None if selection.is_samples else LAYOUTS[_labels_from()]

    def run_by(layout: Layout | None) -> Run:
        return completed_run(_PAGE, selection, options, partial(_inputs, selection, layout, options), layout)

    if (run := with_layout(_PAGE, selection, layout, run_by)) is None:
        return
    if run.answers:
        # Keyed by the run, so that nothing of the previous one lingers.
        with st.container(key=f"results-{run.id}"):
            _show_evaluation(run, _evaluation_of(run))
    else:
        run_again_button(_PAGE, run)


def _labels_from() -> str:
    return st.segmented_control(
        LABELS_FROM,
        list(LAYOUTS),
        default=next(iter(LAYOUTS)),
        required=True,
        key=f"{_PAGE}-layout",
        help=LAYOUT_HELP,
        persist_state="session",
    )


def _inputs(selection: Selection, layout: Layout | None, options: ReadOptions) -> Inputs:
    if selection.is_samples:
        return inputs_of(session.recognizer(), ())
    return labelled_inputs(selection.given, layout, session.recognizer(), options)


def _evaluation_of(run: Run) -> Evaluation:
    if st.session_state.get("evaluation-of") != run.id:
        rendered = run.selection.is_samples
        evaluation = summarise(
            session.recognizer(), run.answers, run.shareable_title, run.options, rendered, run.omissions
        )
        st.session_state.update({"evaluation": evaluation, "evaluation-of": run.id})
    return st.session_state["evaluation"]


def _show_evaluation(run: Run, evaluation: Evaluation) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(
            f"**{plain(run.title)}** &nbsp; :gray[{count(len(run.answers), 'frame')}]", width="stretch"
        )
        run_again_button(_PAGE, run)
        st.download_button(
            "Download the report",
            partial(html_report, evaluation, model.name if (model := session.model_path()) else None),
            run.file_name("evaluation", ".html"),
            "text/html",
            on_click="ignore",
            icon=":material/download:",
        )
    titles = [*evaluation.sections, *([_UNREAD] if evaluation.unread else [])]
    title = titles[0]
    if len(titles) > 1:
        title = st.segmented_control(
            "Kind of frame",
            titles,
            default=title,
            required=True,
            key=f"kind-{run.id}",
            persist_state="session",
            label_visibility="collapsed",
        )
    key = f"{run.id}-{titles.index(title)}"
    if title == _UNREAD:
        show_gallery(run, evaluation.unread, key, 24)
        if evaluation.overall.splits or evaluation.overall.people:
            _heading("All frames together", EXPLANATIONS["joint"])
            _show_group(evaluation.overall, "splits", key)
            _show_group(evaluation.overall, "people", key)
        return
    scores = evaluation.sections[title]
    show_part(
        part("headline", scores, evaluation.rendered)
        + part("notes", [*run.omissions.notes, *evaluation.notes])
        + part("skipped", run.omissions),
        f"headline-{key}",
    )
    _show_group(scores, "splits", key)
    _show_confusions(run, scores, key)
    _show_group(scores, "people", key)
    if scores.total:
        _show_charts(scores, key)
        _show_tables(scores, key)


def _show_group(scores: Scores, group: str, key: str) -> None:
    if getattr(scores, group):
        with st.container(width=640):
            _heading(_GROUPS[group], EXPLANATIONS[group])
            show_part(part(group, scores), f"{group}-{key}")


@st.fragment
def _show_confusions(run: Run, scores: Scores, key: str) -> None:
    """The matrix, and beside it the frames of the chosen cell."""
    slot, matrix = f"cell-{key}", scores.matrix
    chosen = matrix.cell(st.session_state.get(slot))

    def choose(name: str | None) -> None:
        st.session_state[slot] = None if name == st.session_state.get(slot) else name

    is_wide = len(matrix.gestures) > 16
    left, right = st.columns([7, 3] if is_wide else [1, 1], gap="medium")
    with left:
        _heading("Confusion matrix", EXPLANATIONS["matrix"])
        show_choices(
            part("matrix", matrix, buttons=True, chosen=chosen and chosen.name), f"matrix-{key}", choose
        )
    with right:
        answers = chosen.answers if chosen else scores.mistakes
        title = f"{plain(answers[0].truth)} read as {plain(answers[0].said)}" if chosen else "Mistakes"
        hint = "Choose one to see its stages." if chosen else "Choose one, or a cell of the matrix."
        if not answers:
            _heading(title, "There are none. Choose a cell of the matrix to see its frames.")
            return
        _heading(title, f"{count(len(answers), 'frame')}. {hint}")
        show_gallery(run, answers, f"{key}-{chosen.name if chosen else 'mistakes'}", 6 if is_wide else 8)
        if chosen:
            st.button(
                "Back to the mistakes",
                on_click=choose,
                args=(None,),
                type="tertiary",
                icon=":material/arrow_back:",
            )


def _show_charts(scores: Scores, key: str) -> None:
    for column, figure in zip(st.columns(3, gap="medium"), figures(scores), strict=False):
        with column:
            st.subheader(figure.title, anchor=False)
            show_part(part("chart", figure), f"{figure.title}-{key}")
            st.caption(figure.explanation)


def _show_tables(scores: Scores, key: str) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("Each gesture", anchor=False)
        show_part(part("classes", scores), f"classes-{key}")
        st.caption(EXPLANATIONS["classes"])
    with right:
        st.subheader("Confidence thresholds", anchor=False)
        show_part(part("thresholds", scores), f"thresholds-{key}")
        st.caption(thresholds_explained())


def _heading(title: str, caption: str) -> None:
    st.subheader(title, anchor=False)
    st.caption(caption)
