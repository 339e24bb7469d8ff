"""Adding samples to a classifier whose own samples are gone. Its support vectors stand in for them.

Only the pairs of labels that have new samples are trained. The rest keep their machines and calibration,
which could not be fitted again: support vectors are the hardest samples, and no fair test.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from gesture.model.classifier import DIRECTION_COLUMNS, Classifier, direction_rows, with_direction
from gesture.model.directions import Directions
from gesture.model.novelty import NoveltyDetector, outlines_of, squared_distances
from gesture.model.prediction import OTHER
from gesture.sources.frame import Kind
from gesture.training.assess import answers
from gesture.training.augment import Examples, augment
from gesture.training.directions import fit_directions, joined
from gesture.training.folds import make_folds
from gesture.training.novelty import fit_novelty_detectors
from gesture.training.samples import Sample
from gesture.training.search import FOLDS, Search, Settings
from svm import SVC, PairMachine

Pair = tuple[str, str]  # in sorted order

DIRECTION_EXPONENT = 0.5  # gamma × the direction's weight²
NEAR = 0.5  # as a share of the mean squared distance between two of the base's vectors
CLAIM = 0.5  # if the base gives this share of a gesture's samples another label, they contradict it
# A few samples cover less of their gesture than the stand-ins do of theirs, so an unseen hand of a new
# gesture scores low. The even chance moves by this much of the margin, in its favour.
HEAD_START = 0.3
TOLERANCE = 0.03  # of the margin: too little to move an answer, and it saves most of the solver's steps


@dataclass(frozen=True)
class Table:
    """Every vector that a machine may use: the base's, then the new examples.

    With a direction, all come twice. In the first half, the base's are as they were, and those without a
    direction are as near to a hand in any direction. In the second, those point at random, as the samples
    behind them could have, and the new examples point as they were shown.
    """

    rows: np.ndarray
    owners: np.ndarray
    second_half: int  # where it starts; 0 if there is none


class ExtendingLearner:
    def __init__(self, samples: Sequence[Sample], kind: Kind, base: Classifier) -> None:
        self._samples, self._base = samples, base
        self._examples = augment(samples, kind, base.patch_version)
        if base.projection:
            self._examples = replace(self._examples, shapes=base.projection(self._examples.shapes))
        self._machines = base.svm.to_machines()
        self._owners = base.svm.support_labels_
        self._known = set(base.svm.classes_.tolist())
        width = self._examples.shapes.shape[1]
        self._shapes, self._directions = np.hsplit(base.svm.support_vectors_, [width])
        # A pair of known labels takes long to train, and a learning curve would do so many times.
        self.is_quick = self._known.isdisjoint(self._examples.labels.tolist())
        self._base_answers = np.array(answers(base, samples))
        shapes = base.svm_probabilities([sample.hand for sample in samples]).argmax(axis=1)
        self._base_shapes = np.array(base.labels)[shapes]  # whichever way they point
        self._near = NEAR * 2 * float(self._shapes.var(axis=0).sum())
        self._usual_slope = float(np.median([machine.slope for machine in self._machines.values()]))

    def choose(self, chosen: np.ndarray) -> Settings:
        """The kept machines fix C and gamma, so only direction and mirroring are open."""
        views, svm = Search(self._samples, self._examples, chosen).views(), self._base.svm
        weight = (DIRECTION_EXPONENT / svm.gamma_) ** 0.5 if views.direction_weight else 0.0
        return Settings(svm.C, svm.gamma_, self._base.direction_weight or weight, views.mirror)

    def fit(self, chosen: np.ndarray, settings: Settings) -> Classifier:
        base, weight = self._base, settings.direction_weight
        examples = self._examples.of(chosen, mirror=settings.mirror)
        table, taught = self._table(examples, weight), set(examples.labels.tolist())
        # A vector with no direction is further from every hand than it was in training, by this factor.
        lift = float(np.exp(settings.gamma * weight**2))
        machines = {}
        for pair in combinations(sorted(taught | self._known), 2):
            old = self._machines.get(pair)
            if old and taught.isdisjoint(pair):
                machines[pair] = old if base.direction_weight else _lifted(old, lift)
                continue
            stand_ins = old.vectors if old else np.flatnonzero(np.isin(self._owners, pair))
            new = len(self._owners) + np.flatnonzero(np.isin(examples.labels, pair))
            members = np.append(self._not_overruled(stand_ins, examples, pair), new)
            if old and not self._directions[old.vectors].any():
                machines[pair] = _lifted(self._train(table, members, pair), lift)
            else:
                machines[pair] = self._train(table, members + table.second_half, pair)
        svm = base.svm.with_machines(machines, table.rows, table.owners)
        novelty, directions = (
            self._novelty_detectors(examples, chosen),
            self._taught_directions(chosen, settings),
        )
        return Classifier(
            svm, base.patch_version, {}, base.projection, weight, novelty, directions=directions
        )

    def notes(self) -> list[str]:
        """What held-out samples can't show: that a gesture takes hands from one that the base knew."""
        totals = Counter(sample.label for sample in self._samples)
        named = Counter(
            zip((sample.label for sample in self._samples), self._base_answers.tolist(), strict=True)
        )
        return [
            f'The base model calls {count} of the {totals[label]} frames of "{label}" a "{answer}", so some '
            f'hands that were "{answer}" will now be "{label}".'
            for (label, answer), count in sorted(named.items())
            if answer not in (label, OTHER) and count >= CLAIM * totals[label]
        ]

    def _table(self, examples: Examples, weight: float) -> Table:
        shapes = np.vstack([self._shapes, examples.shapes])
        owners = np.append(self._owners, examples.labels)
        if not weight:
            return Table(shapes, owners, 0)
        count, rng = len(self._owners), np.random.default_rng(0)
        first = np.zeros((len(shapes), DIRECTION_COLUMNS))
        if self._base.direction_weight:
            first[:count] = self._directions / weight
        scattered = direction_rows(rng.uniform(-np.pi, np.pi, count), rng.random(count) < 0.5)
        second = np.where(first[:count].any(axis=1, keepdims=True), first[:count], scattered)
        directions = np.vstack([first, second, examples.directions])
        return Table(
            with_direction(np.tile(shapes, (2, 1)), directions, weight), np.tile(owners, 2), len(shapes)
        )

    def _not_overruled(self, stand_ins: np.ndarray, examples: Examples, pair: Pair) -> np.ndarray:
        """`stand_ins` without those that lie near new examples which contradict them."""
        for winner, loser in (pair, pair[::-1]):
            own = claims = examples.labels == winner
            rivals = stand_ins[self._owners[stand_ins] == loser]
            if winner in self._known or loser != OTHER:  # a new gesture always wins over `other`
                claims = own & (self._base_answers[examples.sample] == loser)
            if len(rivals) and claims.sum() >= max(1, CLAIM * own.sum()):
                nearest = squared_distances(self._shapes[rivals], examples.shapes[claims]).min(axis=1)
                near = nearest < self._near
                near[nearest.argmax()] = False  # a pair needs both its labels
                stand_ins = np.setdiff1d(stand_ins, rivals[near])
        return stand_ins

    def _train(self, table: Table, members: np.ndarray, pair: Pair) -> PairMachine:
        svm = SVC(C=self._base.svm.C, gamma=self._base.svm.gamma_, tol=TOLERANCE)
        svm.fit(table.rows[members], table.owners[members] == pair[0])
        if old := self._machines.get(pair):
            slope, offset = old.slope, old.offset
        else:
            first_is_new, second_is_new = (label not in self._known for label in pair)
            slope, offset = self._usual_slope, self._usual_slope * HEAD_START * (first_is_new - second_is_new)
        return PairMachine(members[svm.support_], svm.dual_coef_[0], svm.intercept_[0], slope, offset)

    def _novelty_detectors(self, examples: Examples, chosen: np.ndarray) -> dict[str, NoveltyDetector]:
        """A label that the base knows without outlines gets none: a few samples don't show all its forms."""
        novelty = dict(self._base.novelty)
        for label, new in fit_novelty_detectors(
            examples, make_folds(self._samples, chosen, FOLDS).splits
        ).items():
            if old := novelty.get(label):
                novelty[label] = NoveltyDetector(
                    np.vstack([old.outlines, new.outlines]), max(old.radius, new.radius)
                )
            elif label not in self._base.labels:
                novelty[label] = new
        return novelty

    def _taught_directions(self, chosen: np.ndarray, settings: Settings) -> dict[str, Directions]:
        """A gesture that held in any direction still does."""
        directions = dict(self._base.directions)
        for label, new in fit_directions(self._samples, chosen, settings.mirror).items():
            if old := directions.get(label):
                directions[label] = joined(old, new)
            elif label in self._known:
                directions[label] = replace(new, binding=False)
            else:
                own = [index for index in chosen if self._samples[index].label == label]
                directions[label] = replace(new, shape_of=self._shape_of(own))
        return directions

    def _shape_of(self, own: list[int]) -> str | None:
        """The base's gesture that has the shape of these samples. It keeps that shape in other directions."""
        ((label, count),) = Counter(self._base_shapes[own].tolist()).most_common(1)
        if detector := self._base.novelty.get(label):
            outlines = outlines_of(np.array([self._samples[index].hand.patch for index in own]))
            count = int((self._base_shapes[own] == label) @ detector.inlier_score(outlines))
        if label == OTHER or count < CLAIM * len(own):
            return None
        known = self._base.directions.get(label)
        return known.shape_of if known and known.shape_of else label


def _lifted(machine: PairMachine, factor: float) -> PairMachine:
    return replace(machine, coefficients=machine.coefficients * factor)
