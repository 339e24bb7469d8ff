"""Fits a shipped classifier to rendered patches, with C and gamma chosen on a rendered validation set."""

from collections.abc import Sequence

import numpy as np

from gesture.model.classifier import Classifier, Projection
from gesture.model.hog import hog_features
from rebuild.compaction import compacted
from svm import SVC
from svm.model_selection import Split, grid_search

_AXES = 160
_CS = (1.5, 3.0, 6.0)
_GAMMAS = np.array([0.5, 1.0, 2.0])  # times the inverse of the features' total variance
_POWERS = np.geomspace(0.5, 2, 21)
_MOST_FOR_SEARCH = 12_000
_MOST_FOR_CALIBRATION = 30_000
_MOST_FOR_AXES = 20_000
_CHUNK = 5_000


def fit_classifier(
    patch_version: int,
    patches: np.ndarray,
    labels: Sequence[str] | np.ndarray,
    validation_patches: np.ndarray,
    validation_labels: Sequence[str] | np.ndarray,
    most_vectors: int = 13_000,  # 5 MB, for six labels
) -> Classifier:
    """Patches are shaped (n, 64, 64), in random order; any that are copies of others come last."""
    projection = _principal_axes(hog_features(patches[:_MOST_FOR_AXES]))
    rows, held_rows = _features(patches, projection), _features(validation_patches, projection)
    truth, held_truth = np.asarray(labels), np.asarray(validation_labels)
    searched = min(len(rows), _MOST_FOR_SEARCH)
    search = grid_search(
        np.vstack([rows[:searched], held_rows]),
        np.concatenate([truth[:searched], held_truth]),
        _CS,
        _GAMMAS / rows.var(axis=0).sum(),
        folds=[Split(np.arange(searched), searched + np.arange(len(held_rows)))],
    )
    svm = SVC(C=search.best_C, gamma=search.best_gamma, probability=True, cache_size=2048)
    svm.fit(rows[:_MOST_FOR_CALIBRATION], truth[:_MOST_FOR_CALIBRATION])
    sigmoids = svm.to_arrays()
    if len(rows) > _MOST_FOR_CALIBRATION:
        # Cross-validating all rows would take most of the build, so the part's sigmoids serve the whole.
        svm.set_params(probability=False).fit(rows, truth)
    svm = _recalibrated(sigmoids | compacted(svm, most_vectors).to_arrays(), held_rows, held_truth)
    named = svm.classes_[svm.predict_proba(held_rows).argmax(axis=1)]
    validation = {
        "rendered": True,
        "training_frames": len(rows),
        "validation_frames": len(held_rows),
        "validation_accuracy": float(np.mean(named == held_truth)),
        "C": search.best_C,
        "gamma": search.best_gamma,
    }
    return Classifier(svm, patch_version, validation, projection)


def _features(patches: np.ndarray, projection: Projection) -> np.ndarray:
    starts = range(0, len(patches), _CHUNK)
    return np.vstack([projection(hog_features(patches[start : start + _CHUNK])) for start in starts])


def _principal_axes(rows: np.ndarray) -> Projection:
    mean = rows.mean(axis=0)
    centred = rows - mean
    _, axes = np.linalg.eigh(centred.T @ centred)
    return Projection(mean, axes[:, : -_AXES - 1 : -1].T)


def _recalibrated(arrays: dict[str, np.ndarray], rows: np.ndarray, truth: np.ndarray) -> SVC:
    """The stored SVM, with its probabilities raised to the power that fits held-out `rows` best."""
    svm = SVC.from_arrays(arrays)
    powered = np.maximum(svm.predict_proba(rows), 1e-9) ** _POWERS[:, None, None]
    of_truth = powered[:, truth[:, None] == svm.classes_] / powered.sum(axis=2)
    power = _POWERS[np.log(of_truth).sum(axis=1).argmax()]
    return SVC.from_arrays(arrays | {"probability_power": arrays["probability_power"] * power})
