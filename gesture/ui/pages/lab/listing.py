"""The lines of Python that repeat what the Lab shows."""

import math

from gesture.ui.pages.lab.data import Data
from gesture.ui.pages.lab.experiment import Settings


def listing(data: Data, settings: Settings, pair: list[str], flattened: bool) -> str:
    """`flattened` is whether the pair's SVM is trained on two principal components."""
    C = "np.inf" if math.isinf(settings.C) else f"{settings.C:g}"
    arguments = ", ".join([f"C={C}", *(f"{k}={v!r}" for k, v in settings.kernel_arguments.items())])
    groups = "" if data.groups is None else ", groups=groups"
    flatten = ["points = points - points.mean(0)", "points = points @ np.linalg.svd(points, False)[2][:2].T"]
    lines = [
        "import numpy as np",
        "import svm",
        *data.imports,
        "",
        *data.lines,
        "",
        f"model = svm.{settings.estimator.__name__}({arguments})",
        "held_out, training_errors = y.copy(), []",
        f"for learn, test in svm.model_selection.stratified_folds(y, {len(data.folds)}{groups}):",
        "    held_out[test] = model.fit(X[learn], y[learn]).predict(X[test])",
        "    training_errors.append(1 - model.score(X[learn], y[learn]))",
        "print(svm.metrics.confusion_matrix(y, held_out))",
        'print(f"errors: {np.mean(training_errors):.1%} training, {np.mean(held_out != y):.1%} validation")',
        'print(len(model.fit(X, y).support_), "support vectors")',
        "",
        f"pair = np.isin(y, {pair!r})",
        "points = X[pair]",
        *flatten * flattened,
        f'print(len(svm.SVC({arguments}).fit(points, y[pair]).support_), "ringed in the plane")',
    ]
    return "\n".join(lines)
