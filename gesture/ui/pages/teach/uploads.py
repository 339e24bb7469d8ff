"""Adds files to the samples: those of one gesture, or labelled folders and tables of several."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from gesture.errors import InputError
from gesture.evaluation.phrases import count as counted
from gesture.evaluation.phrases import listing
from gesture.remedies import BY_PERSON, BY_TABLE, LABELS_FROM
from gesture.sources.datasets.gather import Inputs, gather, gather_labelled
from gesture.sources.datasets.trees import Given
from gesture.sources.frame import ReadOptions
from gesture.training.import_job import ImportJob
from gesture.training.importing import Imported, sort_out
from gesture.ui import importer, session
from gesture.ui.components.inputs import FILES, FOLDER, LOCAL, local_path
from gesture.ui.components.reading import read_options
from gesture.ui.components.storing import at_once, show_failure
from gesture.ui.components.uploads import MOST_UPLOADED_MB, stored, uploader_key
from gesture.ui.components.widgets import plain, sentence, show_error

_AS_FOUND, _NAMED = "The folders or table", "The gesture name above"
_HINT = "Frames or short videos of the gesture named above, a folder for each gesture, or a table of labels."
_MOST_LISTED = 8
_POLL_SECONDS = 0.3


@dataclass
class _Offer:
    """What the user has chosen. Sorting it out unpacks zips, so each reading is kept."""

    key: Hashable
    given: Given
    readings: dict[str, Inputs] = field(default_factory=dict)

    def read_as(self, way: str) -> Inputs:
        if way not in self.readings:
            self.readings[way] = self._read(way)
        return self.readings[way]

    def _read(self, way: str) -> Inputs:
        if way == _NAMED:
            return gather(self.given)
        known = {*session.shipped_recognizer().labels, *session.workspace().labels()}
        if way == BY_TABLE:
            return gather_labelled(self.given, known=known, prefer_table=True)
        return sort_out(self.given, "person/label" if way == BY_PERSON else None, known)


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
                    inputs = _preview(offer, turn)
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
        return _Offer(selection, selection.given)
    uploads = st.file_uploader(
        _HINT,
        accept_multiple_files="directory" if way == FOLDER else True,
        key=uploader_key(f"samples-{way}-{turn}"),
        max_upload_size=MOST_UPLOADED_MB,
        disabled=is_storing,
    )
    if not uploads:
        return None
    ids = tuple(upload.file_id for upload in uploads)
    if offer is None or offer.key != ids:
        offer = _Offer(ids, stored(uploads))
    st.session_state["offer"] = offer
    return offer


def _preview(offer: _Offer, turn: int) -> Inputs:
    inputs = offer.read_as(_AS_FOUND)
    if any(entry.label for entry in inputs.entries):
        ways = [_AS_FOUND, BY_PERSON, BY_TABLE, _NAMED]
        inputs = offer.read_as(st.selectbox(LABELS_FROM, ways, key=f"labels-from-{turn}"))
    files = Counter(entry.label for entry in inputs.entries if not entry.problem)
    if any(files):
        parts = [
            f"**{plain(label)}** ({count:,})" if label else f"the gesture named above ({count:,})"
            for label, count in files.items()
        ]
        people = {entry.person for entry in inputs.entries} - {None}
        by = f", shown by {len(people):,} people" * (len(people) > 1)
        st.markdown(f"{counted(files.total(), 'file')} for {listing(parts, 12)}{by}.")
    for warning in inputs.warnings:
        st.warning(plain(sentence(warning)))
    for note in inputs.notes:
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
