"""Training a classifier from nothing but the user's samples."""

from collections.abc import Sequence

import numpy as np

from gesture.hands import NEWEST_VERSIONS
from gesture.model.classifier import Classifier, with_direction
from gesture.sources.frame import Kind
from gesture.training.augment import augment
from gesture.training.directions import fit_directions
from gesture.training.folds import make_folds
from gesture.training.novelty import fit_novelty_detectors
from gesture.training.options import SEARCHED, TrainOptions
from gesture.training.samples import Sample
from gesture.training.search import FOLDS, Search, Settings
from svm import SVC


class FreshLearner:
    is_quick = True

    def __init__(self, samples: Sequence[Sample], kind: Kind, given: TrainOptions = SEARCHED) -> None:
        self._samples, self._kind, self._given = samples, kind, given
        self._examples = augment(samples, kind, NEWEST_VERSIONS[kind], reverse_fingers=True)

    def choose(self, chosen: np.ndarray) -> Settings:
        return Search(self._samples, self._examples, chosen).settings(self._given)

    def fit(self, chosen: np.ndarray, settings: Settings) -> Classifier:
        examples = self._examples.of(chosen, mirror=settings.mirror)
        rows = with_direction(examples.shapes, examples.directions, settings.direction_weight)
        svm = SVC(C=settings.C, gamma=settings.gamma, class_weight="balanced", probability=True)
        splits = make_folds(self._samples, chosen, FOLDS).splits
        groups = len(splits) + np.arange(len(self._samples))
        for fold, split in enumerate(splits):
            groups[split.validation] = fold
        svm.fit(rows, examples.labels, groups=groups[examples.sample])
        return Classifier(
            svm,
            NEWEST_VERSIONS[self._kind],
            direction_weight=settings.direction_weight,
            novelty=fit_novelty_detectors(examples, splits),
            directions=fit_directions(self._samples, chosen, settings.mirror),
        )
