"""The names of a data frame's columns, which must be the same in prediction as in training.

The messages begin as scikit-learn's do, because its checks and its users' warning filters match them.
"""

import warnings
from typing import Any

import numpy as np

MOST_LISTED = 5


def column_names(X: Any) -> np.ndarray | None:
    """None for an array, and for a frame whose columns are only numbered."""
    columns = X.column_names if hasattr(type(X), "column_names") else getattr(X, "columns", ())  # Arrow's
    if not any(isinstance(name, str) for name in columns):
        return None
    return np.array([str(name) for name in columns], dtype=object)


def check_names(names: np.ndarray | None, fitted: np.ndarray | None, model: str) -> None:
    if names is None and fitted is None:
        return
    if names is None:
        message = f"X does not have valid feature names, but {model} was fitted with feature names"
        warnings.warn(f"{message}; its columns are taken in the order of feature_names_in_", stacklevel=2)
    elif fitted is None:
        message = f"X has feature names, but {model} was fitted without feature names"
        warnings.warn(f"{message}; its columns are taken in the order they have", stacklevel=2)
    elif not np.array_equal(names, fitted):
        unseen = _listed("Feature names unseen at fit time", set(names) - set(fitted))
        missing = _listed("Feature names seen at fit time, yet now missing", set(fitted) - set(names))
        cause = unseen + missing or "Feature names must be in the same order as they were in fit.\n"
        raise ValueError(
            f"The feature names should match those that were passed during fit.\n{cause}"
            "Pass X[model.feature_names_in_]."
        )


def _listed(title: str, names: set[str]) -> str:
    shown = sorted(names)[:MOST_LISTED] + ["..."] * (len(names) > MOST_LISTED)
    return f"{title}:\n" + "".join(f"- {name}\n" for name in shown) if names else ""
