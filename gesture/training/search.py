"""Choosing how to train, by cross-validation on the training samples alone."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from gesture.model.classifier import with_direction
from gesture.training.augment import Examples
from gesture.training.folds import make_folds, thinned
from gesture.training.options import SEARCHED, TrainOptions
from gesture.training.samples import Sample
from svm.model_selection import GridSearch, Split, grid_search

CS = (0.1, 1.0, 10.0, 100.0)
GAMMA_FACTORS = (0.25, 0.5, 1.0, 2.0, 4.0)  # times 1 / the mean squared distance between two examples
USUAL_C, USUAL_GAMMA_FACTOR = 10.0, 1.0
DIRECTION_SHARE = 0.5  # the direction's weight, as a share of the typical distance between two shapes
FOLDS = 3
MOST_SAMPLES, MOST_ROWS = 480, 900


@dataclass(frozen=True)
class Settings:
    C: float
    gamma: float
    direction_weight: float = 0.0
    mirror: bool = True
    grid: GridSearch | None = field(default=None, repr=False)  # the evidence for C and gamma


class Search:
    """Starts from settings that suit most gestures, and leaves them only on clear evidence.

    Within one recording almost any setting scores well, and the angle that each gesture happened to be
    held at looks like a clue. Taking the best score would pick by noise.
    """

    def __init__(self, samples: Sequence[Sample], examples: Examples, chosen: np.ndarray) -> None:
        self._label_count = len({samples[index].label for index in chosen})
        self._chosen = thinned(samples, chosen, max(2 * FOLDS, MOST_SAMPLES // self._label_count))
        copies = max(1, MOST_ROWS // (2 * len(self._chosen)))
        self._examples = examples.of(self._chosen, mirror=True, copies=copies)
        self._splits = make_folds(samples, self._chosen, FOLDS).splits if self._label_count > 1 else []
        self._spread = max(2 * float(self._examples.shapes.var(axis=0).sum()), 1e-3)

    def views(self) -> Settings:
        """Whether to use the direction and mirror images, at the usual C and gamma."""
        plain = Settings(USUAL_C, USUAL_GAMMA_FACTOR / self._spread)
        if not self._splits:
            return plain
        directed = replace(plain, direction_weight=DIRECTION_SHARE * self._spread**0.5)
        # Telling two gestures apart at all saves about one label's worth of errors.
        clear_gain = max(1.5 / len(self._chosen), 0.35 / self._label_count)
        best, least = plain, self._error(plain)
        for rival in (directed, replace(plain, mirror=False), replace(directed, mirror=False)):
            if least >= clear_gain and (error := self._error(rival)) <= least - clear_gain:
                best, least = rival, error
        return best

    def settings(self, given: TrainOptions = SEARCHED) -> Settings:
        """`views`, then the most usual C and gamma that score within a standard error of the best.

        A value that is `given` is the only one tried.
        """
        usual = self.views()
        usual = replace(usual, C=float(given.C or usual.C), gamma=float(given.gamma or usual.gamma))
        if not self._splits or (given.C and given.gamma):
            return usual
        Cs = [usual.C] if given.C else CS
        gammas = [usual.gamma] if given.gamma else [factor / self._spread for factor in GAMMA_FACTORS]
        grid = self._grid(usual, Cs, gammas)
        least = grid.best_error
        noise = np.sqrt(least * (1 - least) / len(self._chosen))
        start = Cs.index(usual.C), gammas.index(usual.gamma)
        good = np.argwhere(grid.validation_error <= least + noise + 1e-9)
        row, column = min(good, key=lambda cell: (np.abs(cell - start).sum(), grid.validation_error[*cell]))
        return replace(usual, C=Cs[row], gamma=float(grid.gammas[column]), grid=grid)

    def _error(self, settings: Settings) -> float:
        return self._grid(settings, [settings.C], [settings.gamma]).best_error

    def _grid(self, settings: Settings, Cs: Sequence[float], gammas: Sequence[float]) -> GridSearch:
        examples = self._examples.of(self._chosen, mirror=settings.mirror)
        splits = [
            Split(
                np.flatnonzero(np.isin(examples.sample, split.training)),
                np.flatnonzero(np.isin(examples.sample, split.validation) & examples.is_original),
            )
            for split in self._splits
        ]
        rows = with_direction(examples.shapes, examples.directions, settings.direction_weight)
        return grid_search(rows, examples.labels, Cs, gammas, folds=splits, class_weight="balanced")
