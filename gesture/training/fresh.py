"""Training a head from nothing but the user's samples."""

from collections.abc import Sequence

import numpy as np

from gesture.errors import InputError
from gesture.frame import Kind
from gesture.hands import PATCH_VERSIONS
from gesture.head import Head, with_direction
from gesture.training.augment import Examples, augment
from gesture.training.folds import make_folds
from gesture.training.samples import Sample
from gesture.training.search import FOLDS, Search, Settings
from svm import SVC

REACH = 0.8


class FreshLearner:
    def __init__(self, samples: Sequence[Sample], kind: Kind) -> None:
        labels = {sample.label for sample in samples}
        if len(labels) < 2:
            raise InputError(
                f"the {kind} frames show only {labels.pop()!r}, and a new model needs two labels; "
                "add another gesture or frames of `other`, or extend a model"
            )
        self._samples, self._kind = samples, kind
        self._examples = augment(samples, kind)

    def choose(self, chosen: np.ndarray) -> Settings:
        return Search(self._samples, self._examples, chosen).settings()

    def fit(self, chosen: np.ndarray, settings: Settings) -> Head:
        examples = self._examples.of(chosen, mirror=settings.mirror)
        rows = with_direction(examples.shapes, examples.directions, settings.direction_weight)
        svm = SVC(C=settings.C, gamma=settings.gamma, class_weight="balanced", probability=True)
        svm.fit(rows, examples.labels, groups=self._calibration_groups(chosen)[examples.sample])
        return Head(svm, PATCH_VERSIONS[self._kind], {}, None, settings.direction_weight, _reach(examples))

    def _calibration_groups(self, chosen: np.ndarray) -> np.ndarray:
        groups = np.arange(len(self._samples)) + FOLDS
        for fold, split in enumerate(make_folds(self._samples, chosen, FOLDS).splits):
            groups[split.validation] = fold
        return groups


def _reach(examples: Examples) -> float:
    return REACH * float(np.sqrt(2 * examples.shapes.var(axis=0).sum()))
