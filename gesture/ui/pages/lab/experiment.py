"""An SVM at the Lab's settings: its fit, its cross-validation, and what its errors say."""

import math
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gesture.evaluation.phrases import percent
from gesture.ui.pages.lab.data import Data
from svm import SVC, ConvergenceWarning, NotSeparableError, OneVsRestSVC, kernel_matrix, metrics

CS = (0.01, 0.1, 1.0, 10.0, 100.0, 1000.0, math.inf)
GAMMAS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0)
MOST_STEPS = 200_000  # a machine; a hopeless setting must not hold up the page
_LARGE_ERROR, _CLEAR_GAIN = 0.05, 0.03

warnings.filterwarnings("ignore", f"SMO stopped after {MOST_STEPS:,}", ConvergenceWarning)  # the page says it


class Unworkable(Exception):
    """No SVM comes of these settings. The message says why, and what to change."""


@dataclass(frozen=True)
class Settings:
    kernel: str = "rbf"
    C: float = 10.0
    gamma: float = 0.03
    degree: int = 2
    one_vs_rest: bool = False

    @property
    def kernel_arguments(self) -> dict[str, Any]:
        """Those that this kernel uses."""
        own = {"linear": {}, "poly": {"gamma": self.gamma, "degree": self.degree, "coef0": 1}}
        return {"kernel": self.kernel} | own.get(self.kernel, {"gamma": self.gamma})

    @property
    def estimator(self) -> type[SVC | OneVsRestSVC]:
        return OneVsRestSVC if self.one_vs_rest else SVC


@dataclass(frozen=True)
class Validation:
    confusion: np.ndarray  # of every sample, when it was held out
    training_error: float

    @property
    def right(self) -> int:
        return int(self.confusion.trace())

    @property
    def accuracy(self) -> float:
        return self.right / int(self.confusion.sum())

    @property
    def error(self) -> float:
        return 1 - self.accuracy


Column = dict[float, Validation | None]  # by C; None where there is no SVM


def fit(settings: Settings, X: np.ndarray, y: np.ndarray, precomputed: bool = False) -> SVC | OneVsRestSVC:
    """Raises Unworkable."""
    kernel = {"kernel": "precomputed"} if precomputed else settings.kernel_arguments
    model = settings.estimator(C=settings.C, max_iter=MOST_STEPS, **kernel)
    try:
        model.fit(X, y)
    except NotSeparableError:
        raise Unworkable(_no_hard_margin(settings)) from None
    if model.n_iter_.max() >= MOST_STEPS:
        raise Unworkable(
            f"The solver has not settled after {MOST_STEPS:,} steps. With this kernel the classes overlap or "
            "nearly touch, and so high a C makes it fight over every point. Lower C."
        )
    return model


def _no_hard_margin(settings: Settings) -> str:
    if settings.kernel == "sigmoid":
        return (
            "There is no hard margin. The sigmoid kernel fails Mercer's condition, so without a bound on "
            "each α the dual problem has no maximum. Choose a finite C."
        )
    return (
        "There is no hard margin. It allows no point on the wrong side, and with this kernel the classes "
        "overlap. Choose a finite C, which lets points intrude at a price, or a more flexible kernel."
    )


def validate(data: Data, settings: Settings) -> Validation:
    """Raises Unworkable."""
    models = (fit(settings, data.X[training], data.y[training]) for training, _ in data.folds)
    return _scored(data, [model.predict(data.X) for model in models])


def along_C(data: Data, settings: Settings) -> Column:
    """`validate` at each of `CS`, from one kernel matrix."""
    K = kernel_matrix(data.X, **settings.kernel_arguments)
    answers: dict[int, np.ndarray] = {}
    unsettled, column = dict(enumerate(data.folds)), Column(dict.fromkeys(CS))
    for C in CS:
        with suppress(Unworkable):
            for fold, (training, _) in list(unsettled.items()):
                against = K[:, training]
                model = fit(replace(settings, C=C), against[training], data.y[training], precomputed=True)
                answers[fold] = model.predict(against)
                if np.abs(model.dual_coef_).max() < C:  # no α is at its bound, so a larger C changes nothing
                    del unsettled[fold]
            column[C] = _scored(data, [answers[fold] for fold in sorted(answers)])
    return column


def _scored(data: Data, answers: list[np.ndarray]) -> Validation:
    """`answers` are those of each fold's model, for every sample."""
    held_out, errors = data.y.copy(), []
    for own, (training, validation) in zip(answers, data.folds, strict=True):
        held_out[validation] = own[validation]
        errors.append(np.mean(own[training] != data.y[training]))
    return Validation(metrics.confusion_matrix(data.y, held_out), float(np.mean(errors)))


def verdict(settings: Settings, result: Validation, column: Column) -> tuple[str, str]:
    """The kind of fit that the errors point to, and what to try. `column` has the results at other C.

    A tiny C can leave few training errors and many others, which looks like overfitting and is not.
    """
    others = {C: each for C, each in column.items() if each and each.error <= result.error - _CLEAR_GAIN}
    better = min(others, key=lambda C: others[C].error, default=None)
    try_C = f" At C = {better:g}, the validation error is {percent(others[better].error)}." if better else ""
    try_C = try_C.replace("inf", "∞")
    knob = {"rbf": "gamma", "poly": "gamma or degree"}.get(settings.kernel)
    if better and better > settings.C and others[better].training_error < result.training_error:
        return "Underfitting", f"The margin is too soft: a higher C lowers both errors.{try_C}"
    if result.training_error > max(_LARGE_ERROR, result.error / 3):
        advice = f"a higher {knob}, or another kernel" if knob else "another kernel"
        return "Underfitting", f"It fails even on the samples that it learnt from. Try {advice}.{try_C}"
    if result.error - result.training_error > 2 * _LARGE_ERROR:
        advice = f"a lower {knob}, or more samples" if knob else "more samples"
        return "Overfitting", f"It knows its own samples far better than new ones. Try {advice}.{try_C}"
    return "A good fit", f"It learns its samples, and does nearly as well on new ones.{try_C}"
