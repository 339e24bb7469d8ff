"""Fitting the probabilities, on decision values of samples that the machines did not train on.

Platt's sigmoid, fitted to each pair alone, cannot be surer than (n + 1) / (n + 2) of a class with n
samples, and coupling adds up the doubt of all its pairs: with 5 samples of 25 classes, a certain answer
would get 20%. So the pairs share their evidence. Each sigmoid is drawn towards one slope fitted to all
of them, and one power, fitted last, corrects the confidence of the coupled result.
"""

from dataclasses import dataclass

import numpy as np

from svm._dual import Problem, Solution, Solver
from svm._folds import assign_folds
from svm._gram import Gram, Rows, spans
from svm._pairs import Pair, PairCollector, pair_classes
from svm._probability import Calibration, sharpen, sigmoid

MOST_FOLDS = 5
USUAL_SLOPE = 6.0  # log-odds at a typical training sample, where there is no evidence for another value
SLOPE_SPREAD = 0.3  # how far a pair's slope is expected to lie from the shared one, as a share of it
OFFSET_SPREAD = 0.5  # in log-odds
POWERS = np.geomspace(1 / 8, 8, 85)
POWER_SPREAD = 0.7  # of its logarithm
MOST_SAMPLES_FOR_POWER = 4000


@dataclass(frozen=True)
class Evidence:
    """The held-out samples of one pair."""

    decisions: np.ndarray
    signs: np.ndarray
    weights: np.ndarray


class Calibrator:
    """Trains each pair again without each fold, while its kernel rows are at hand."""

    def __init__(self, codes: np.ndarray, groups: np.ndarray, weights: np.ndarray, seed: int) -> None:
        self._codes, self._n_classes, self._seed = codes, int(codes.max()) + 1, seed
        self._fold = _held_out_folds(codes, groups, weights > 0, seed)
        self._models = {fold: PairCollector(codes, self._n_classes) for fold in set(self._fold) - {-1}}
        self._evidence: list[Evidence] = []
        self._training_sizes: list[float] = []

        # Samples of one group say more than one sample, but less than as many independent ones.
        held = self._fold >= 0
        self._count = np.sqrt(held.sum() * np.unique(groups[held] * self._n_classes + codes[held]).size)
        self._weights = weights * (self._count / weights[held].sum()) if held.any() else weights

    def add(self, pair: Pair, rows: Rows, costs: np.ndarray, solver: Solver, whole: Solution) -> None:
        fold_of, costs = self._fold[pair.samples], costs[pair.samples]
        decisions = np.zeros(len(fold_of))
        for fold, model in self._models.items():
            held = fold_of == fold
            problem = Problem.classification(pair.signs, np.where(held, 0.0, costs))
            solution = solver.solve(rows, problem, _start_without(whole.beta, held))
            model.add(pair, solution)
            decisions[held] = solution.decisions[held]
        held = fold_of >= 0
        self._evidence.append(Evidence(decisions[held], pair.signs[held], self._weights[pair.samples][held]))
        self._training_sizes.append(float(np.abs(whole.decisions).mean()))

    def finish(self, gram: Gram) -> Calibration:
        rivals = self._n_classes - 1
        usual = USUAL_SLOPE / (np.median(self._training_sizes) or 1.0)
        slopes, offsets = np.full(len(self._evidence), usual), np.zeros(len(self._evidence))
        if not self._models:
            # Nothing could be held out. Fits to two groups a class give about this power.
            return Calibration(slopes, offsets, 1 + float(np.log10(rivals)))

        doubt = 1 / (self._count + 2)  # Laplace's rule: the chance of an error after none in so many
        pooled = Evidence(
            np.concatenate([pair.decisions for pair in self._evidence]),
            np.concatenate([pair.signs for pair in self._evidence]),
            np.concatenate([pair.weights for pair in self._evidence]) / rivals,
        )
        shared = slopes[:] = _fit_sigmoid(pooled, doubt / rivals, usual, (usual, 1e-6))[0]
        for index, pair in enumerate(self._evidence):
            if len(set(pair.signs)) == 2:
                spreads = (SLOPE_SPREAD * shared, OFFSET_SPREAD)
                slopes[index], offsets[index] = _fit_sigmoid(pair, doubt / rivals, shared, spreads)
        return Calibration(slopes, offsets, self._fit_power(gram, Calibration(slopes, offsets, 1.0), doubt))

    def _fit_power(self, gram: Gram, calibration: Calibration, doubt: float) -> float:
        held = np.flatnonzero(self._fold >= 0)
        chosen = np.random.default_rng(self._seed).permutation(held)[:MOST_SAMPLES_FOR_POWER]
        loss = np.log(POWERS) ** 2 / (2 * POWER_SPREAD**2)
        batch = max(1, 2**20 // len(pair_classes(self._n_classes)[0]))
        for fold, model in self._models.items():
            in_fold = chosen[self._fold[chosen] == fold]
            for samples in (in_fold[part] for part in spans(len(in_fold), batch)):
                coupled = calibration.probabilities(model.decide(gram, samples), self._n_classes)
                right = coupled.argmax(axis=1) == self._codes[samples]
                target = np.where(right, 1 - doubt, doubt)
                confidence = np.array([sharpen(coupled, power).max(axis=1) for power in POWERS])
                confidence = confidence.clip(max=1 - 1e-12)
                likelihood = target * np.log(confidence) + (1 - target) * np.log1p(-confidence)
                loss -= likelihood @ self._weights[samples]
        return float(POWERS[loss.argmin()])


def _held_out_folds(codes: np.ndarray, groups: np.ndarray, used: np.ndarray, seed: int) -> np.ndarray:
    """Each sample's fold, or −1 if it is never held out because its class would vanish from training."""
    n_classes = codes.max() + 1
    codes, groups = codes[used], np.unique(groups[used], return_inverse=True)[1]

    def distinct_per_class(values: np.ndarray) -> np.ndarray:
        return np.bincount(np.unique(values * n_classes + codes) % n_classes)

    # No more folds than a typical class has groups: a fold that thins only some classes handicaps them.
    n_folds = int(np.clip(np.median(distinct_per_class(groups)), 2, MOST_FOLDS))
    dealt = assign_folds(codes, groups, n_folds, seed)
    fold = np.full(len(used), -1)
    fold[used] = np.where(distinct_per_class(dealt)[codes] > 1, dealt, -1)
    return fold


def _start_without(beta: np.ndarray, held: np.ndarray) -> np.ndarray:
    """A feasible point near β that leaves out the held samples: the heavier side is scaled down."""
    start = np.where(held, 0.0, beta)
    up, down = start[start > 0].sum(), -start[start < 0].sum()
    if up > down:
        start[start > 0] *= down / up
    elif down > up:
        start[start < 0] *= up / down
    return start


def _fit_sigmoid(
    evidence: Evidence, doubt: float, slope: float, spreads: tuple[float, float]
) -> tuple[float, float]:
    """Logistic regression by Newton's method, with a Gaussian prior around (`slope`, 0)."""
    inputs = np.column_stack([evidence.decisions, np.ones(len(evidence.decisions))])
    target = np.where(evidence.signs > 0, 1 - doubt, doubt)
    prior, precision = np.array([slope, 0.0]), 1 / np.square(spreads)

    def loss(at: np.ndarray) -> float:
        odds = inputs @ at
        return evidence.weights @ (np.logaddexp(0, odds) - target * odds) + precision @ (at - prior) ** 2 / 2

    point, value = prior, loss(prior)
    for _ in range(100):
        p = sigmoid(inputs @ point)
        gradient = (evidence.weights * (p - target)) @ inputs + precision * (point - prior)
        hessian = (inputs.T * (evidence.weights * p * (1 - p))) @ inputs + np.diag(precision)
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < 1e-6:
            break
        while (trial := loss(point - step)) > value:
            step /= 2
        point, value = point - step, trial
    # A slope below zero would turn the machine's answer round, on evidence that can only be noise.
    return max(point[0], slope / 100), point[1]
