"""The textbook experiment by hand: choose an SVM, and see how it does and where its margin lies."""

from collections.abc import Hashable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import streamlit as st

from gesture.dataset import Dataset, load_dataset
from gesture.drawing import hog_picture, patch_picture
from gesture.errors import InputError
from gesture.model.file import KINDS
from gesture.sources import walk
from gesture.ui import session
from gesture.ui.components.widgets import plain, sentence
from gesture.ui.pages.lab import controls, results
from gesture.ui.pages.lab.data import Data, hands, xor
from gesture.ui.pages.lab.experiment import GAMMAS, Column, Settings, along_C
from gesture.ui.pages.lab.listing import listing

_SAMPLES, _OWN, _XOR = "Samples", "Yours", "XOR"


# Where they fit, the settings stay in view while the results scroll.
_STICKY = """<style>@media (min-width: 641px) and (min-height: 800px) {
  [data-testid="stColumn"]:has(.st-key-lab-data) { position: sticky; top: 4rem; align-self: flex-start; }
}</style>"""


def page() -> None:
    st.html(_STICKY)
    side, main = st.columns([1, 3.2], gap="medium")
    source = side.segmented_control(
        "Data",
        [_SAMPLES, _OWN, _XOR],
        default=_SAMPLES,
        required=True,
        key="lab-data",
        persist_state="session",
        help="The 150 rendered depth frames, your gestures from the Teach page, or four clouds of points "
        "that no line can part.",
    )
    if source == _XOR:
        with side:
            settings = controls.svm_settings("xor")
        with main:
            _show_experiment(_XOR, xor(), settings, "xor")
        return

    workspace = session.workspace()
    folder = workspace.samples if source == _OWN else None
    files = tuple(walk([folder])) if folder and workspace.labels() else ()
    with main:
        datasets = _datasets(folder, files)
    with side:
        kind = next(iter(datasets), None)
        if len(datasets) > 1:
            kind = st.segmented_control("Frames", list(datasets), default=kind, required=True)
        settings = controls.svm_settings("hands")
        orientations, cell = controls.hog_settings()
    if kind is None:
        main.info("Record or upload two gestures on the Teach page, and they appear here.")
        return
    key = (folder, hash(files), kind, orientations, cell)
    with main:
        try:
            data = _hands(key, datasets[kind], folder, orientations, cell)
        except InputError as error:
            st.info(sentence(error))
            return
        for note in data.notes:
            st.caption(plain(note))
    with side:
        _show_features(data, orientations)
    with main:
        _show_experiment(key, data, settings, "hands")


def _show_features(data: Data, orientations: int) -> None:
    assert data.patches is not None
    patch, stars = patch_picture(data.patches[-1]), hog_picture(data.X[-1], orientations, 2)
    caption = f"A patch, and its {data.X.shape[1]:,} HOG values"
    st.image(np.hstack([patch, stars]), caption, width=260, alt=caption)


def _show_experiment(key: Hashable, data: Data, settings: Settings, preset: str) -> None:
    def column(gamma: float) -> Column:
        return _along_C(key, data, replace(settings, C=0, gamma=gamma))

    result = results.show_scores(data, settings, column(settings.gamma))
    cards = st.grid(2, min_column_width=340)
    with cards.card("The boundary between two classes"):
        pair, flattened = results.show_plane(data, settings)
    search = cards.card("C × gamma", caption="Cross-validated accuracy in %. Choose a cell to try it.")
    with cards.card("Confusion matrix", caption="Each sample is named by the SVM that did not learn it."):
        results.show_confusion(data, result)
    errors = cards.card(
        "Training and validation error", caption="Both high: underfitting. Far apart: overfitting."
    )
    st.subheader("In Python", anchor=False)
    st.code(listing(data, settings, pair, flattened))

    # The map takes longest, so all else is on screen by now.
    gammas = [settings.gamma] if settings.kernel == "linear" else GAMMAS
    columns = {gamma: column(gamma) for gamma in gammas}
    # Where a huge gamma leaves the answers to rounding, the two ways of fitting can differ.
    columns[settings.gamma] = columns[settings.gamma] | {settings.C: result}
    with search:
        results.show_map(settings, columns, lambda cell: controls.choose_cell(preset, cell))
    with errors:
        results.show_errors(settings, columns)


@st.cache_resource(max_entries=3, show_spinner="Finding the hands")
def _datasets(folder: Path | None, files: tuple[Path, ...]) -> dict[str, Dataset]:
    """Those of each kind of frame in `folder`, the larger first. Without a folder, the samples."""
    if folder is None:
        return {"depth": load_dataset()}
    found = []
    for kind in KINDS if files else ():
        with suppress(InputError):  # there is no hand of this kind
            found.append(load_dataset(folder, kind=kind))
    return {each.kind: each for each in sorted(found, key=lambda each: -len(each.labels))}


@st.cache_resource(max_entries=4, show_spinner="Computing HOG")
def _hands(key: Hashable, _dataset: Dataset, folder: Path | None, orientations: int, cell: int) -> Data:
    return hands(_dataset, folder, orientations, cell)


@st.cache_resource(max_entries=400, show_spinner=False)
def _along_C(key: Hashable, _data: Data, settings: Settings) -> Column:
    return along_C(_data, settings)
