"""One frame, a sample or an upload, with each stage on its way to a digit."""

from collections.abc import Sequence

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from gesture.errors import GestureError
from gesture.hands.colour.download import ensure_networks, networks_ready
from gesture.sources import read_frame
from gesture.sources.frame import Frame
from gesture.ui import session
from gesture.ui.components.uploads import saved_uploads
from gesture.ui.components.widgets import plain, show_error, show_prediction, show_stages
from gesture.ui.live.playback import sample_files

_MOST_UPLOADS = 10
_EXPLANATIONS = {
    "depth": "The background is removed, and the hand is found and cut off at the wrist. Turned upright and "
    "scaled by its palm, it becomes the patch.",
    "colour": "A network finds 21 points of the hand. Turned to face the camera and drawn in relief, "
    "they become the patch.",
}


def page() -> None:
    result = st.container()
    uploads = st.file_uploader(
        "Try your own depth frame or photo",
        accept_multiple_files=True,
        help="A RealSense Viewer .raw needs its _metadata.csv: add both.",
    )
    with result:
        if uploads:
            _show_uploads(uploads)
        else:
            _show_sample()


def _show_sample() -> None:
    files = sample_files()
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
        digit = st.segmented_control("Rendered sample of", list(files), default="3", required=True)
        number = st.slider("Number", 1, len(files[digit]), width=320)
    _show(read_frame(files[digit][number - 1]))


def _show_uploads(uploads: Sequence[UploadedFile]) -> None:
    with saved_uploads(uploads) as paths:
        if not paths:
            st.info("There is no frame here yet. A _metadata.csv needs its .raw file too.")
        if len(paths) > _MOST_UPLOADS:
            st.info(f"These are the first {_MOST_UPLOADS} files. The Batch page takes many more.")
        for path in paths[:_MOST_UPLOADS]:
            try:
                frame = read_frame(path)
                st.subheader(plain(path.name), anchor=False)
                _show(frame)
            except GestureError as error:
                show_error(f"{path.name}: {error}")


def _show(frame: Frame) -> None:
    if frame.kind == "colour" and not networks_ready():
        _download_networks()
    recognizer = session.recognizer()
    (prediction,), hands = recognizer.examine(frame)
    if prediction.status != "error":
        show_stages(frame, recognizer)
    show_prediction(prediction)
    if hands:
        st.caption(f"{_EXPLANATIONS[frame.kind]} The SVM sees only HOG: the directions of the patch's edges.")


def _download_networks() -> None:
    bar = st.empty()

    def show(share: float) -> None:
        bar.progress(share, "Downloading the networks that find a hand, once…")

    try:
        show(0.0)
        ensure_networks(show)
    finally:
        bar.empty()
