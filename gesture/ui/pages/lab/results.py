"""What the Lab shows of an experiment."""

from collections.abc import Callable

import numpy as np
import streamlit as st

from gesture.drawing import data_url
from gesture.evaluation.markup import part, render
from gesture.ui.components.matrix import show_matrix
from gesture.ui.components.report_parts import show_choices, show_part
from gesture.ui.components.widgets import plain
from gesture.ui.pages.lab.data import Data
from gesture.ui.pages.lab.experiment import (
    CS,
    Column,
    Settings,
    Unworkable,
    Validation,
    fit,
    validate,
    verdict,
)
from gesture.ui.pages.lab.plane import SIZE, feature_plane, input_plane, principal_components

_INPUTS, _FEATURES = "Input space", "Feature space"


def show_scores(data: Data, settings: Settings, column: Column) -> Validation | None:
    try:
        result, support = validate(data, settings), len(fit(settings, data.X, data.y).support_)
    except Unworkable as reason:
        show_part(part("notes", [str(reason)]), "lab-scores")
        return None
    html = render(
        "lab_scores.html", data=data, result=result, support=support, fit=verdict(settings, result, column)
    )
    show_part(html, "lab-scores")
    return result


def show_confusion(data: Data, result: Validation | None) -> None:
    if result is None:
        st.caption("There is no SVM at this setting.")
    else:
        show_matrix(data.labels, result.confusion.tolist(), key="lab-confusion")


def show_map(settings: Settings, columns: dict[float, Column], on_choice: Callable[[str], None]) -> None:
    """`columns` are by gamma."""
    accuracies = [[cell.accuracy if (cell := own[C]) else None for own in columns.values()] for C in CS]
    is_linear = settings.kernel == "linear"
    gammas, chosen = ([None], None) if is_linear else (list(columns), settings.gamma)
    show_choices(part("search_map", CS, gammas, accuracies, (settings.C, chosen), True), "lab-map", on_choice)
    st.caption(
        "The linear kernel has no gamma. " * is_linear
        + "C = ∞ is the hard margin. "
        + "A dash is a setting that can't work. " * any(None in row for row in accuracies)
        + "The best cell flatters a little, since it is chosen on the samples that score it."
    )


def show_errors(settings: Settings, columns: dict[float, Column]) -> None:
    lines = {
        "C": columns[settings.gamma],
        "gamma": {gamma: own[settings.C] for gamma, own in columns.items()},
    }
    axis = "C"
    if len(columns) > 1:
        axis = st.segmented_control(
            "Along",
            list(lines),
            default="C",
            required=True,
            format_func="Along {}".format,
            label_visibility="collapsed",
        )
    html = render("lab_errors.html", axis=axis, points=lines[axis], chosen=getattr(settings, axis))
    show_part(html, "lab-errors")


def show_plane(data: Data, settings: Settings) -> tuple[list[str], bool]:
    """Returns the two labels, and whether their samples were cut down to two principal components."""
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        pair = _choose_pair(data.labels)
        space = st.segmented_control(
            "Plane",
            [_INPUTS, _FEATURES],
            default=_INPUTS,
            required=True,
            key="lab-space",
            persist_state="session",
            label_visibility="collapsed",
        )
    rows = np.flatnonzero(np.isin(data.y, pair))
    X, y, values = data.X[rows], data.y[rows], data.X.shape[1]
    flattened = space == _INPUTS and values > 2
    if space == _FEATURES:
        try:
            plane = feature_plane(settings, X, y)
        except Unworkable as reason:
            show_part(part("notes", [str(reason)]), "lab-plane")
            return pair, flattened
        meaning = (
            f"The SVM of these two on all {values:,} values, in the space that the kernel maps them to. "
            "There the boundary is flat, and here it is seen edge-on. The horizontal axis is the decision "
            "value f(x). The vertical one is the direction along the boundary in which the samples vary most."
        )
    elif flattened:
        points, share = principal_components(X)
        plane = input_plane(settings, points, y)
        meaning = (
            f"The plane of these hands' two principal components, which hold {share:.0%} of the variance of "
            f"their {values:,} HOG values. The boundary is that of a new SVM with your settings, trained on "
            "these two coordinates alone, so it is not the one that is scored above."
        )
    else:
        plane, meaning = input_plane(settings, X, y), "The points' own two coordinates."
    tips = [
        (data.names[row], data_url(np.rint(255 * data.patches[row]).astype(np.uint8)))
        if data.names and data.patches is not None
        else (None, None)
        for row in rows
    ]
    html = render("plane.html", plane=plane, size=SIZE.tolist(), pair=pair, labels=y.tolist(), tips=tips)
    show_part(html, "lab-plane")
    st.caption(plain(meaning))
    return pair, flattened


def _choose_pair(labels: list[str]) -> list[str]:
    if len(labels) == 2:
        return labels

    width = 84 if max(map(len, labels)) <= 2 else 150

    def choose(title: str, options: list[str], index: int) -> str:
        key = f"lab-{title}"
        return st.selectbox(
            title, options, index, key=key, persist_state="session", label_visibility="collapsed", width=width
        )

    first = choose("First gesture", labels, 1)
    return sorted([first, choose("Second gesture", [label for label in labels if label != first], 1)])
