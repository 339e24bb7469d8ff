"""Adding samples to a head whose own samples are gone. Its support vectors stand in for them.

Only the pairs of labels that have new samples are trained. The rest keep their machines and calibration,
which could not be fitted again: support vectors are the hardest samples, and no fair test.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from gesture.familiarity import squared_distances
from gesture.frame import Kind
from gesture.head import DIRECTION_COLUMNS, Head, direction_rows, with_direction
from gesture.prediction import OTHER
from gesture.training.augment import Examples, augment
from gesture.training.pairs import Machine, Pair, put_together, take_apart, vector_labels
from gesture.training.samples import Sample
from gesture.training.search import Search, Settings
from svm import SVC

DIRECTION_EXPONENT = 0.5  # gamma × the direction's weight²
NEAR = 0.8
NEW_WEIGHT = 1.0
BIAS = 0.0


@dataclass(frozen=True)
class Table:
    """Every vector that a machine may use: the base's, then the new examples; and all of them again.

    In the first half, what had no direction still has none, and so is as near to a hand in any direction.
    In the second, the base's vectors point in random directions, as the samples behind them could have.
    """

    rows: np.ndarray
    owners: np.ndarray
    directed_from: int  # 0 if the head uses no direction: then there is only one half


class ExtendingLearner:
    def __init__(self, samples: Sequence[Sample], kind: Kind, base: Head) -> None:
        self._samples, self._base = samples, base
        examples = augment(samples, kind)
        self._examples = (
            replace(examples, shapes=base.projection(examples.shapes)) if base.projection else examples
        )
        self._machines = take_apart(base.svm)
        self._owners = vector_labels(base.svm)
        self._shapes, self._directions = np.hsplit(
            base.svm.support_vectors_, [self._examples.shapes.shape[1]]
        )
        self._slope = float(np.median([machine.slope for machine in self._machines.values()]))

    def choose(self, chosen: np.ndarray) -> Settings:
        """The kept machines fix C and gamma, so only direction and mirroring are open."""
        views, svm = Search(self._samples, self._examples, chosen).views(), self._base.svm
        weight = (DIRECTION_EXPONENT / svm.gamma_) ** 0.5 if views.direction_weight else 0.0
        return Settings(svm.C, svm.gamma_, self._base.direction_weight or weight, views.mirror)

    def fit(self, chosen: np.ndarray, settings: Settings) -> Head:
        examples = self._examples.of(chosen, mirror=settings.mirror)
        table = self._table(examples, settings.direction_weight)
        # A vector with no direction is this much further from every hand than it was in training.
        lift = np.exp(settings.gamma * settings.direction_weight**2)
        taught = set(examples.labels.tolist())
        machines = {}
        for pair in combinations(sorted(taught | set(self._owners.tolist())), 2):
            old = self._machines.get(pair)
            if old and taught.isdisjoint(pair):
                machines[pair] = old if self._base.direction_weight else _lifted(old, lift)
                continue
            stand_ins = old.vectors if old else np.flatnonzero(np.isin(self._owners, pair))
            stand_ins = self._not_overruled(stand_ins, examples, pair)
            new = np.flatnonzero(np.isin(examples.labels, pair))
            members = np.append(stand_ins, len(self._owners) + new)
            weights = np.append(np.ones(len(stand_ins)), np.full(len(new), NEW_WEIGHT))
            if old and not self._directions[old.vectors].any():
                machines[pair] = _lifted(self._train(table, members, weights, pair), lift)
            else:
                machines[pair] = self._train(table, members + table.directed_from, weights, pair)
        svm = put_together(machines, table.rows, table.owners, self._base.svm)
        familiarity = self._base.familiarity
        if familiarity:
            familiarity = replace(familiarity, outlines=np.vstack([familiarity.outlines, examples.outlines]))
        return Head(
            svm, self._base.patch_version, {}, self._base.projection, settings.direction_weight, familiarity
        )

    def _table(self, examples: Examples, weight: float) -> Table:
        shapes = np.vstack([self._shapes, examples.shapes])
        owners = np.append(self._owners, examples.labels)
        if not weight:
            return Table(shapes, owners, 0)
        count = len(self._owners)
        kept = np.zeros((len(shapes), DIRECTION_COLUMNS))
        if self._base.direction_weight:
            kept[:count] = self._directions / weight
        rng = np.random.default_rng(0)
        scattered = direction_rows(rng.uniform(-np.pi, np.pi, count), rng.random(count) < 0.5)
        given = np.where(kept[:count].any(axis=1, keepdims=True), kept[:count], scattered)
        rows = with_direction(
            np.vstack([shapes, shapes]), np.vstack([kept, given, examples.directions]), weight
        )
        return Table(rows, np.tile(owners, 2), len(shapes))

    def _not_overruled(self, stand_ins: np.ndarray, examples: Examples, pair: Pair) -> np.ndarray:
        """Leaves out the `other` vectors that lie near a gesture's new examples."""
        gesture = examples.shapes[np.isin(examples.labels, pair) & (examples.labels != OTHER)]
        others = stand_ins[self._owners[stand_ins] == OTHER]
        if not len(gesture) or not len(others):
            return stand_ins
        nearest = squared_distances(self._shapes[others], gesture).min(axis=1)
        near = self._base.svm.gamma_ * nearest < NEAR
        near[nearest.argmax()] = False  # a pair needs both its labels
        return np.setdiff1d(stand_ins, others[near])

    def _train(self, table: Table, members: np.ndarray, weights: np.ndarray, pair: Pair) -> Machine:
        svm = SVC(C=self._base.svm.C, gamma=self._base.svm.gamma_)
        svm.fit(table.rows[members], table.owners[members] == pair[0], weights)
        old = self._machines.get(pair)
        new = [label not in self._owners for label in pair]
        slope, offset = (
            (old.slope, old.offset) if old else (self._slope, self._slope * BIAS * (new[0] - new[1]))
        )
        return Machine(members[svm.support_], svm.dual_coef_[0], svm.intercept_[0], slope, offset)


def _lifted(machine: Machine, factor: float) -> Machine:
    return replace(machine, coefficients=machine.coefficients * factor)
