"""The Lab's settings. XOR keeps its own, since what suits hands does not suit it."""

import math
from typing import Any

import streamlit as st

from gesture.model.hog import CELL, ORIENTATIONS
from gesture.ui.pages.lab.experiment import CS, GAMMAS, Settings

_PRESETS = {"hands": Settings(), "xor": Settings("poly", C=10.0, gamma=1.0)}
_KERNELS = {
    "linear": ("Linear", "x·z"),
    "poly": ("Polynomial", "(gamma x·z + 1) ^ degree"),
    "rbf": ("Gaussian (RBF)", "exp(−gamma ‖x − z‖²)"),
    "sigmoid": ("Sigmoid", "tanh(gamma x·z)"),
}


def svm_settings(preset: str) -> Settings:
    start = _PRESETS[preset]

    def kept(name: str) -> dict[str, Any]:
        st.session_state.setdefault(key := f"lab-{preset}-{name}", getattr(start, name))
        return {"key": key, "persist_state": "session"}

    kernel = st.selectbox("Kernel", list(_KERNELS), format_func=lambda k: _KERNELS[k][0], **kept("kernel"))
    st.caption(f"K(x, z) = {_KERNELS[kernel][1]}")
    C = st.select_slider(
        "C",
        CS,
        format_func=lambda C: "hard margin" if math.isinf(C) else f"{C:g}",
        help="The price of a sample that intrudes on the margin. A high C gives a narrow margin, and an "
        "infinite one allows no intruder.",
        **kept("C"),
    )
    gamma, degree, one_vs_rest = start.gamma, start.degree, False
    if kernel != "linear":
        hint = "The higher it is, the more sharply the boundary can bend."
        gamma = st.select_slider("gamma", GAMMAS, format_func="{:g}".format, help=hint, **kept("gamma"))
    if kernel == "poly":
        degree = st.slider("Degree", 1, 6, **kept("degree"))
    if preset == "hands":
        one_vs_rest = st.segmented_control(
            "Many classes",
            [False, True],
            format_func=lambda rest: "One-vs-rest" if rest else "One-vs-one",
            required=True,
            help="One-vs-one trains a machine for each pair of gestures, and they vote. One-vs-rest trains "
            "one for each gesture against all others, and the highest value wins.",
            **kept("one_vs_rest"),
        )
    return Settings(kernel, C, gamma, degree, one_vs_rest)


def choose_cell(preset: str, cell: str) -> None:
    """Moves the sliders to a cell of the map, which is named by its row and column."""
    row, column = map(int, cell.split("-"))
    st.session_state[f"lab-{preset}-C"] = CS[row]
    if st.session_state[f"lab-{preset}-kernel"] != "linear":
        st.session_state[f"lab-{preset}-gamma"] = GAMMAS[column]


def hog_settings() -> tuple[int, int]:
    """The orientations, and the side of a cell in pixels."""
    orientations = st.slider(
        "HOG orientations", 2, 18, ORIENTATIONS, key="lab-orientations", persist_state="session"
    )
    cell = st.select_slider(
        "HOG cell size", (4, 8, 16, 32), CELL, "{} px".format, key="lab-cell", persist_state="session"
    )
    return orientations, cell
