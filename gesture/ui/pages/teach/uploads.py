"""Adds files to the samples: those of one gesture, or labelled folders and tables of several."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from gesture.batch.labelled import labelled_inputs
from gesture.errors import InputError
from gesture.evaluation.phrases import count as counted
from gesture.evaluation.phrases import listing
from gesture.remedies import LABELS_FROM
from gesture.sources.datasets.entry import Layout
from gesture.sources.datasets.gather import Inputs, gather
from gesture.sources.frame import ReadOptions
from gesture.training.import_job import ImportJob
from gesture.training.importing import Imported
from gesture.ui import importer, session
from gesture.ui.components.inputs import FILES, FOLDER, LOCAL, Selection, forget_uploads, local_path, uploaded
from gesture.ui.components.layout import LAYOUT_HELP, LAYOUTS, with_layout
from gesture.ui.components.reading import read_options
from gesture.ui.components.storing import at_once, show_failure
from gesture.ui.components.widgets import plain, sentence, show_error

_NAMED = "The gesture name above"
_HINT = "Frames or short videos of the gesture named above, a folder for each gesture, or a table of labels."
_MOST_LISTED = 8
_POLL_SECONDS = 0.3


@dataclass
class _Offer:
    """What the user has chosen. Sorting it out unpacks zips, so each reading is kept."""

    selection: Selection
    readings: dict[Hashable, Inputs] = field(default_factory=dict)

    def labelled(self, options: ReadOptions, layout: Layout | None) -> Inputs:
        if (layout, options) not in self.readings:
            model, known = session.shipped_recognizer(), session.workspace().labels()
            self.readings[layout, options] = labelled_inputs(
                self.selection.given, layout, model, options, known, keep_unlabelled=True
            )
        return self.readings[layout, options]

    def unlabelled(self) -> Inputs:
        if _NAMED not in self.readings:
            self.readings[_NAMED] = gather(self.selection.given)
        return self.readings[_NAMED]


def show_uploads(named_gesture: Callable[[], str]) -> None:
    """Everything is said beside the button, where the user is looking."""
    job = importer.followed()
    is_storing = bool(job and job.running)
    if job and not is_storing:
        _hear(job)
    with st.expander("Or upload files", icon=":material/upload:", key="uploading"):
        turn = st.session_state.get("uploads-stored", 0)
        way, options = _controls()
        choosing, messages = st.container(), st.container()
        inputs = None
        try:
            with choosing:
                if offer := _choose(way, turn, is_storing):
                    inputs = _preview(offer, turn, options)
        except InputError as error:
            with messages:
                show_error(error)
        with messages:
            show_failure("add")
        is_labelled = inputs is not None and any(entry.label for entry in inputs.entries)
        st.button(
            "Add these gestures" if is_labelled else "Add as a take",
            key="add-samples",
            disabled=inputs is None or is_storing,
            on_click=at_once("add", partial(_add, inputs, options, named_gesture)) if inputs else None,
        )
    # This stands outside the expander, which is closed after a reload or a visit to another page.
    with st.container():
        if job and is_storing:
            _follow(job)
        elif job and job.imported:
            _list_problems(job.imported)
        elif job:
            show_error(job.error)


def _controls() -> tuple[str, ReadOptions]:
    with st.container(horizontal=True, vertical_alignment="center"):
        way = st.segmented_control(
            "Samples from",
            [FILES, FOLDER, *[LOCAL] * session.is_loopback()],
            default=FILES,
            required=True,
            key="samples-way",
            label_visibility="collapsed",
        )
        options = read_options("teach")
    return str(way), options


def _choose(way: str, turn: int, is_storing: bool) -> _Offer | None:
    offer = st.session_state.pop("offer", None)
    if way == LOCAL:
        selection = local_path(f"teach-{turn}", _HINT)
        if selection is None:
            return None
        # It is not kept, since the user may be mending a table. So any click reads it anew.
        st.button("Read it again", icon=":material/refresh:")
        return _Offer(selection)
    if (selection := uploaded("samples", way, _HINT, is_storing)) is None:
        return None
    if offer is None or offer.selection != selection:
        offer = _Offer(selection)
    st.session_state["offer"] = offer
    return offer


def _preview(offer: _Offer, turn: int, options: ReadOptions) -> Inputs | None:
    way = st.selectbox(LABELS_FROM, [*LAYOUTS, _NAMED], key=f"labels-from-{turn}", help=LAYOUT_HELP)
    if way == _NAMED:
        inputs = offer.unlabelled()
    elif read := with_layout("teach", offer.selection, LAYOUTS[way], partial(offer.labelled, options)):
        inputs = read
    else:
        return None
    files = Counter(entry.label for entry in inputs.entries if not entry.problem)
    if any(files):
        parts = [
            f"**{plain(label)}** ({count:,})" if label else f"the gesture named above ({count:,})"
            for label, count in files.items()
        ]
        people = {entry.person for entry in inputs.entries} - {None}
        by = f", shown by {len(people):,} people" * (len(people) > 1)
        st.markdown(f"{counted(files.total(), 'file')} for {listing(parts, 12)}{by}.")
    for note in inputs.lines:
        st.caption(plain(sentence(note)))
    return inputs


def _add(inputs: Inputs, options: ReadOptions, named_gesture: Callable[[], str]) -> None:
    name = named_gesture() if any(not (entry.label or entry.problem) for entry in inputs.entries) else ""
    st.session_state["storing"] = st.session_state["own-storing"] = importer.start(
        inputs.entries, name, options
    )


@st.fragment(run_every=_POLL_SECONDS)
def _follow(job: ImportJob) -> None:
    if not job.running:
        st.rerun()
    st.progress(job.progress.done / job.progress.total, f"{job.progress.stage}…")


def _hear(job: ImportJob) -> None:
    """Tells of a job's end, once."""
    if st.session_state.get("heard-storing") is job or not (imported := job.imported):
        return
    st.session_state["heard-storing"] = job
    if st.session_state.get("own-storing") is job:
        # New keys empty the widgets.
        forget_uploads("samples")
        st.session_state["uploads-stored"] = st.session_state.get("uploads-stored", 0) + 1
    if imported.frames:
        gestures = listing([f"**{plain(label)}**" for label in imported.frames], _MOST_LISTED)
        frames = counted(sum(imported.frames.values()), "frame")
        st.toast(f"Added {frames} to {gestures}.", icon=":material/check:")
    if imported.problems:
        st.toast(f"{counted(len(imported.problems), 'file')} could not be read.", icon=":material/warning:")


def _list_problems(imported: Imported) -> None:
    lines = [sentence(problem) for problem in imported.problems[:_MOST_LISTED]]
    if more := imported.problems[_MOST_LISTED:]:
        lines.append(f"And {len(more):,} more.")
    if imported.without_hand:
        lines.append(
            f"No hand was found in {listing(imported.without_hand, _MOST_LISTED)}. "
            "Such frames are kept and marked, and training leaves them out."
        )
    if lines:
        st.warning("  \n".join(map(plain, lines)), icon=":material/warning:")
        st.button("Dismiss", key="dismiss-storing", on_click=st.session_state.pop, args=("storing", None))
