"""The Batch page: classify many files, look through the answers, and correct the wrong ones."""

from collections import Counter
from dataclasses import replace
from functools import partial

import streamlit as st

from gesture.batch.records import csv_bytes
from gesture.evaluation.answers import STATUS_TITLES, Answer
from gesture.evaluation.markup import part
from gesture.evaluation.phrases import count
from gesture.sources.datasets.gather import Inputs, gather
from gesture.sources.datasets.uploads import Uploads
from gesture.ui.components.gallery import show_gallery
from gesture.ui.components.inputs import FILES, FOLDER, LOCAL, SAMPLES, Selection, choose_files
from gesture.ui.components.report_parts import show_part
from gesture.ui.components.run import Run, completed_run, run_again_button
from gesture.ui.components.widgets import plain

_PAGE = "batch"
_PAGE_SIZE = 24
_STATUSES = {"ok": "gesture"} | STATUS_TITLES
_ORDERS = ("Path order", "Least sure first", "Most sure first")


def page() -> None:
    hint = "Depth frames, photos or videos."
    selection, options = choose_files(_PAGE, [FILES, FOLDER, LOCAL, SAMPLES], hint)
    if selection is None:
        return
    run = completed_run(_PAGE, selection, options, partial(_inputs, selection))
    with st.container(key=f"results-{run.id}"):
        with st.container(horizontal=True, vertical_alignment="center"):
            rendered = " &nbsp; :gray[rendered]" if selection.is_samples else ""
            st.markdown(f"**{plain(run.title)}**{rendered}", width="stretch")
            run_again_button(_PAGE, run)
            st.download_button(
                "Download the CSV",
                partial(_csv, run),
                run.file_name("predictions", ".csv"),
                "text/csv",
                on_click="ignore",
                icon=":material/download:",
            )
        if run.answers:
            statuses = Counter(answer.prediction.status for answer in run.answers)
            omissions = part("notes", run.omissions.notes) + part("skipped", run.omissions)
            show_part(part("tally", statuses) + omissions, "tally")
            _show_frames(run)


def _inputs(selection: Selection) -> Inputs:
    """A card names an upload as the user picked it, and a local file from the given folder down."""
    inputs = gather(selection.given)
    if isinstance(selection.given, Uploads):
        return replace(inputs, entries=[replace(entry, name=entry.shown) for entry in inputs.entries])
    return inputs


def _csv(run: Run) -> bytes:
    """What `gesture classify` writes, but that the samples go without the folder they are installed in."""
    return csv_bytes(
        [
            replace(answer.prediction, path=answer.name if run.selection.is_samples else answer.shown)
            for answer in run.answers
        ],
        sorted({label for classifier in run.model.classifiers.values() for label in classifier.labels}),
    )


def _show_frames(run: Run) -> None:
    found = Counter(answer.said for answer in run.answers if answer.prediction.status == "ok")
    by_label, by_status, by_confidence, by_order = st.columns(4, gap="medium")
    labels = by_label.multiselect(
        "Label",
        sorted(found),
        format_func=lambda label: f"{label} ({found[label]:,})",
        placeholder="Any",
        key=f"labels-{run.id}",
        persist_state="session",
    )
    statuses = by_status.multiselect(
        "Status",
        list(_STATUSES),
        format_func=_STATUSES.__getitem__,
        placeholder="Any",
        key=f"statuses-{run.id}",
        persist_state="session",
    )
    low, high = by_confidence.slider(
        "Confidence", 0, 100, (0, 100), format="%d%%", key=f"confidence-{run.id}", persist_state="session"
    )
    order = by_order.selectbox("Order", _ORDERS, key=f"order-{run.id}", persist_state="session")

    answers = filtered(run.answers, labels, statuses, low, high)
    if order != _ORDERS[0]:
        sign = 1 if order == _ORDERS[1] else -1
        answers.sort(key=lambda answer: (answer.prediction.confidence is None, sign * answer.confidence))
    if not answers:
        st.info("No frame passes these filters.", icon=":material/filter_alt_off:")
        return
    passing = f"{len(answers):,} of {count(len(run.answers), 'frame')}"
    st.caption(f"{passing}. Choose one to see its stages or to correct it.")
    view = hash((*labels, None, *statuses, low, high, order))
    show_gallery(run, answers, f"{run.id}-{view}", _PAGE_SIZE, correctable=True)


def filtered(
    answers: list[Answer], labels: list[str], statuses: list[str], low: int, high: int
) -> list[Answer]:
    """An empty list allows all. The range is in whole percent, as the cards show it.

    A frame with no confidence passes only the full range.
    """

    def passes(answer: Answer) -> bool:
        prediction = answer.prediction
        in_range = (low, high) == (0, 100) or (
            prediction.confidence is not None and low <= round(100 * answer.confidence) <= high
        )
        has_label = not labels or prediction.label in labels
        return in_range and has_label and (not statuses or prediction.status in statuses)

    return [answer for answer in answers if passes(answer)]
