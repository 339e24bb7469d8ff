"""Adds files to the samples: those of one gesture, or labelled folders and tables of several."""

import os
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st

from gesture.errors import InputError
from gesture.evaluation.phrases import count as counted
from gesture.evaluation.phrases import listing
from gesture.sources.gather import Inputs, gather
from gesture.sources.trees import Given
from gesture.sources.uploads import store_uploads
from gesture.training.importing import Imported, import_entries, sort_out
from gesture.training.report import Progress
from gesture.ui import session
from gesture.ui.components.widgets import plain, sentence, show_error

_FILES, _FOLDER, _LOCAL = "Files or zip", "Folder", "Local path"
_GESTURES, _PEOPLE, _TAKES = "Gestures", "People, each with gestures", "Takes of one gesture"
_HINT = "Frames or short videos of the gesture named above, a folder for each gesture, or a table of labels."
_MOST_LISTED = 8


@dataclass
class _Offer:
    """What the user has chosen. Sorting it out unpacks zips, so each reading is kept."""

    key: Hashable
    given: Given
    readings: dict[str, Inputs] = field(default_factory=dict)

    def read_as(self, folders: str) -> Inputs:
        if folders not in self.readings:
            known = {*session.shipped_recognizer().labels, *session.workspace().labels()}
            layout = "person/label" if folders == _PEOPLE else None
            self.readings[folders] = (
                gather(self.given) if folders == _TAKES else sort_out(self.given, layout, known)
            )
        return self.readings[folders]


def show_uploads(named_gesture: Callable[[], str]) -> None:
    """Everything is said just above the button, where the user is looking."""
    with st.expander("Or upload files", icon=":material/upload:", key="uploading"):
        # New keys empty the widgets once the files are stored.
        turn = st.session_state.get("uploads-stored", 0)
        choosing, messages = st.container(), st.container()
        inputs = None
        try:
            with choosing:
                if offer := _choose(turn):
                    inputs = _preview(offer, turn)
        except InputError as error:
            with messages:
                show_error(error)
        is_labelled = inputs is not None and any(entry.label for entry in inputs.entries)
        add = st.button("Add these gestures" if is_labelled else "Add as a take", disabled=inputs is None)
        with messages:
            if add and inputs:
                try:
                    _add(inputs, named_gesture)
                except InputError as error:
                    show_error(error)
            if imported := st.session_state.pop("imported", None):
                _tell_outcome(imported)


def _choose(turn: int) -> _Offer | None:
    ways = [_FILES, _FOLDER, *[_LOCAL] * session.is_loopback()]
    way = st.segmented_control(
        "Samples from", ways, default=_FILES, required=True, key="samples-way", label_visibility="collapsed"
    )
    offer, key = st.session_state.pop("offer", None), f"samples-{way}-{turn}"
    if way == _LOCAL:
        text = st.text_input(f"Path on this machine. {_HINT}", key=key).strip().strip('"')
        if not text:
            return None
        if not os.path.exists(path := os.path.expanduser(text)):  # noqa: PTH110, PTH111 (Path's may raise)
            raise InputError(f"{text}: no such file or folder")
        offer = _Offer(text, [Path(path)])  # anew each time, since the user may be mending the table
    else:
        uploads = st.file_uploader(_HINT, accept_multiple_files=way == _FILES or "directory", key=key)
        if not uploads:
            return None
        ids = tuple(upload.file_id for upload in uploads)
        if offer is None or offer.key != ids:
            offer = _Offer(ids, store_uploads(uploads))
        st.session_state["offer"] = offer
    return offer


def _preview(offer: _Offer, turn: int) -> Inputs:
    inputs = offer.read_as(_GESTURES)
    if any(entry.label for entry in inputs.entries):
        folders = st.selectbox("The folders are", [_GESTURES, _PEOPLE, _TAKES], key=f"folders-{turn}")
        inputs = offer.read_as(folders)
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
        st.warning(plain(sentence(warning.replace("use --layout person/label", f"choose “{_PEOPLE}”"))))
    for note in inputs.notes:
        st.caption(plain(sentence(note)))
    return inputs


def _add(inputs: Inputs, named_gesture: Callable[[], str]) -> None:
    name = named_gesture() if any(not (entry.label or entry.problem) for entry in inputs.entries) else ""
    bar = st.empty()

    def show(progress: Progress) -> None:
        bar.progress(progress.done / progress.total, f"{progress.stage}…")

    st.session_state["imported"] = import_entries(session.workspace(), inputs.entries, name, on_progress=show)
    st.session_state["uploads-stored"] = st.session_state.get("uploads-stored", 0) + 1
    st.rerun()


def _tell_outcome(imported: Imported) -> None:
    if imported.frames:
        gestures = listing([f"**{plain(label)}**" for label in imported.frames], _MOST_LISTED)
        frames = counted(sum(imported.frames.values()), "frame")
        st.toast(f"Added {frames} to {gestures}.", icon=":material/check:")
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
    if imported.problems:
        st.toast(f"{counted(len(imported.problems), 'file')} could not be read.", icon=":material/warning:")
