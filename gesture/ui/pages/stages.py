"""One frame, a sample or an upload, with each stage on its way to a digit."""

from collections.abc import Sequence
from pathlib import PurePath

import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.typing import UploadedFile

from gesture.errors import GestureError, InputError
from gesture.hands.colour.download import ensure_networks, networks_ready
from gesture.sources import read_frame
from gesture.sources.datasets.gather import gather
from gesture.sources.frame import Frame, ReadOptions
from gesture.ui import session
from gesture.ui.components.reading import read_options
from gesture.ui.components.uploads import stored, uploader_key
from gesture.ui.components.why import show_why
from gesture.ui.components.widgets import plain, show_error, show_prediction, show_stages
from gesture.ui.live.playback import sample_files

_MOST_UPLOADS = 10
_EXPLANATIONS = {
    "depth": "The background is removed, and the hand is found and cut off at the wrist. Turned upright and "
    "scaled by its palm, it becomes the patch. Any hatching marks a finger that is extended.",
    "colour": "A network finds 21 points of the hand. Turned to face the camera and drawn in relief, "
    "they become the patch.",
}


def page() -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        uploads = st.file_uploader(
            "Try your own depth frame or photo",
            accept_multiple_files=True,
            key=uploader_key("stages"),
            help="A RealSense Viewer .raw needs its _metadata.csv: add both.",
        )
        options = read_options("stages")
    with _cleared_for([upload.file_id for upload in uploads]):
        if uploads:
            _show_uploads(uploads, options)
        else:
            _show_sample()


def _cleared_for(files: list[str]) -> DeltaGenerator:
    """A container that is empty at once when the files change.

    Streamlit keeps each old element until a new one takes its place, so a new file's name would stand over
    the last one's answer. Two places take turns instead, and the idle one is emptied.
    """
    shown, turn = st.session_state.get("stages-shown", (files, 0))
    turn ^= shown != files
    st.session_state["stages-shown"] = files, turn
    return [st.empty(), st.empty()][turn].container()


def _show_sample() -> None:
    files = sample_files()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        digit = st.segmented_control("Rendered sample of", list(files), default="3", required=True)
        number = st.slider("Number", 1, len(files[digit]), width=320)
    _show(read_frame(files[digit][number - 1]), "sample")


def _show_uploads(uploads: Sequence[UploadedFile], options: ReadOptions) -> None:
    """The newest first, so that it stands right below the uploader."""
    given = stored(uploads)
    inputs = gather(given)
    entries = sorted(inputs.entries, key=lambda entry: -given.arrival.index(PurePath(entry.shown).parts[0]))
    for entry in entries[:_MOST_UPLOADS]:
        try:
            if entry.problem:
                raise InputError(entry.problem)
            frame = read_frame(entry.path, options)
            st.subheader(plain(entry.shown), anchor=False)
            _show(frame, entry.shown, in_full=entry is entries[0])
        except GestureError as error:
            show_error(f"{entry.shown}: {error}")
    if len(entries) > _MOST_UPLOADS:
        st.info(f"These are {_MOST_UPLOADS} of {len(entries):,} files. The Batch page takes them all.")
    for note in inputs.notes:
        st.info(plain(f"{note}."))


def _show(frame: Frame, key: str, in_full: bool = True) -> None:
    if frame.kind == "colour" and not networks_ready():
        _download_networks()
    recognizer = session.recognizer()
    (prediction,), hands = recognizer.examine(frame)
    if prediction.status != "error":
        show_stages(frame, recognizer)
    show_prediction(prediction)
    if hands:
        st.caption(f"{_EXPLANATIONS[frame.kind]} The SVM sees only HOG: the directions of the patch's edges.")
        show_why(recognizer.classifier_for(frame.kind), hands[0], key, in_full)


def _download_networks() -> None:
    bar = st.empty()

    def show(share: float) -> None:
        bar.progress(share, "Downloading the networks that find a hand, once…")

    try:
        show(0.0)
        ensure_networks(show)
    finally:
        bar.empty()
