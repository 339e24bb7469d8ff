"""Fits a shipped head to rendered patches, with C and gamma chosen on a rendered validation set."""

from collections.abc import Sequence

import numpy as np

from gesture.features import describe
from gesture.frame import Kind
from gesture.hands import PATCH_VERSIONS
from gesture.head import Head, Projection
from svm import SVC
from svm.model_selection import Split, grid_search

_AXES = 160
_CS = (2.0, 6.0, 20.0)
_GAMMAS = np.array([0.5, 1.0, 2.0])  # times the inverse of the features' total variance
_MOST_FOR_SEARCH = 12_000
_MOST_FOR_AXES = 20_000
_CHUNK = 5_000


def fit_head(
    kind: Kind,
    patches: np.ndarray,
    labels: Sequence[str] | np.ndarray,
    validation_patches: np.ndarray,
    validation_labels: Sequence[str] | np.ndarray,
) -> Head:
    """Patches are shaped (n, 64, 64), and come in random order."""
    projection = _principal_axes(describe(patches[:_MOST_FOR_AXES]))
    rows, held_rows = (
        np.vstack(
            [projection(describe(part[start : start + _CHUNK])) for start in range(0, len(part), _CHUNK)]
        )
        for part in (patches, validation_patches)
    )
    searched = min(len(rows), _MOST_FOR_SEARCH)
    search = grid_search(
        np.vstack([rows[:searched], held_rows]),
        np.concatenate([labels[:searched], validation_labels]),
        _CS,
        _GAMMAS / rows.var(axis=0).sum(),
        folds=[Split(np.arange(searched), searched + np.arange(len(held_rows)))],
    )
    svm = SVC(C=search.best_C, gamma=search.best_gamma, probability=True, cache_size=2048).fit(rows, labels)
    named = svm.classes_[svm.predict_proba(held_rows).argmax(axis=1)]
    validation = {
        "rendered": True,
        "training_frames": len(rows),
        "validation_frames": len(held_rows),
        "validation_accuracy": float(np.mean(named == np.asarray(validation_labels))),
        "C": search.best_C,
        "gamma": search.best_gamma,
    }
    return Head(svm, PATCH_VERSIONS[kind], validation, projection)


def _principal_axes(rows: np.ndarray) -> Projection:
    mean = rows.mean(axis=0)
    centred = rows - mean
    _, axes = np.linalg.eigh(centred.T @ centred)
    return Projection(mean, axes[:, : -_AXES - 1 : -1].T)
