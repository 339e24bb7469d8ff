"""Fitting the probabilities, on decision values of samples that the machines did not train on.

Platt's sigmoid, fitted to each pair alone, cannot be surer than (n + 1) / (n + 2) of a class with n
samples, and coupling adds up the doubt of all its pairs: with 5 samples of 25 classes, a certain answer
would get 20%. So the pairs share their evidence. Each sigmoid is drawn towards one slope fitted to all
of them, and one power, fitted last, corrects the confidence of the coupled result.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from svm._dual import Problem, Solution, Solver
from svm._folds import assign_folds
from svm._gram import Gram, Rows, spans
from svm._pairs import Pair, PairCollector, pair_classes, pairs_among, rest_to_pairs
from svm._probability import Calibration, sharpen, sigmoid

MOST_FOLDS = 5
USUAL_SLOPE = 6.0  # log-odds at a typical training sample, where there is no evidence for another value
SLOPE_SPREAD = 0.3  # how far a pair's slope is expected to lie from the shared one, as a share of it
OFFSET_SPREAD = 0.5  # in log-odds
POWERS = np.geomspace(1 / 8, 8, 85)
POWER_SPREAD = 0.7  # of its logarithm
MOST_SAMPLES_FOR_POWER = 4000

# Maps a fold and some of its samples to the decisions (samples, pairs) of the machines trained without it.
Decide = Callable[[int, np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Evidence:
    """The held-out samples of one pair."""

    decisions: np.ndarray
    signs: np.ndarray
    weights: np.ndarray


class Calibrator:
    """Deals the folds, and fits a `Calibration` to what pairs decide about held-out samples."""

    def __init__(self, codes: np.ndarray, groups: np.ndarray, weights: np.ndarray, seed: int) -> None:
        self._codes, self._n_classes, self._seed = codes, int(codes.max()) + 1, seed
        self._fold = _held_out_folds(codes, groups, weights > 0, seed)
        self._folds = sorted(set(self._fold.tolist()) - {-1})
        self._evidence: list[Evidence] = []
        self._training_sizes: list[float] = []

        # Samples of one group say more than one sample, but less than as many independent ones.
        held = self._fold >= 0
        self._count = np.sqrt(held.sum() * np.unique(groups[held] * self._n_classes + codes[held]).size)
        self._weights = weights * (self._count / weights[held].sum()) if held.any() else weights

    def _retrain(
        self, samples: np.ndarray, problem: Problem, rows: Rows, solver: Solver, whole: Solution
    ) -> tuple[dict[int, Solution], np.ndarray]:
        """A machine's solution without each fold, and f(x) of each sample while it was held out."""
        solutions, decisions = {}, np.zeros(len(samples))
        for fold in self._folds:
            held = self._fold[samples] == fold
            solutions[fold] = solver.solve(rows, problem.without(held), _start_without(whole.beta, held))
            decisions[held] = solutions[fold].decisions[held]
        return solutions, decisions

    def _observe(self, pair: Pair, held_out: np.ndarray, in_training: np.ndarray) -> None:
        held = self._fold[pair.samples] >= 0
        self._evidence.append(Evidence(held_out[held], pair.signs[held], self._weights[pair.samples][held]))
        self._training_sizes.append(float(np.abs(in_training).mean()))

    def _fit(self, decide: Decide, *, each_pair: bool) -> Calibration:
        rivals = self._n_classes - 1
        usual = USUAL_SLOPE / (np.median(self._training_sizes) or 1.0)
        slopes, offsets = np.full(len(self._evidence), usual), np.zeros(len(self._evidence))
        if not self._folds:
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
            if each_pair and len(set(pair.signs)) == 2:
                spreads = (SLOPE_SPREAD * shared, OFFSET_SPREAD)
                slopes[index], offsets[index] = _fit_sigmoid(pair, doubt / rivals, shared, spreads)
        return Calibration(slopes, offsets, self._fit_power(decide, Calibration(slopes, offsets, 1.0), doubt))

    def _fit_power(self, decide: Decide, calibration: Calibration, doubt: float) -> float:
        held = np.flatnonzero(self._fold >= 0)
        chosen = np.random.default_rng(self._seed).permutation(held)[:MOST_SAMPLES_FOR_POWER]
        loss = np.log(POWERS) ** 2 / (2 * POWER_SPREAD**2)
        batch = max(1, 2**20 // len(pair_classes(self._n_classes)[0]))
        for fold in self._folds:
            in_fold = chosen[self._fold[chosen] == fold]
            for samples in (in_fold[part] for part in spans(len(in_fold), batch)):
                coupled = calibration.probabilities(decide(fold, samples), self._n_classes)
                right = coupled.argmax(axis=1) == self._codes[samples]
                target = np.where(right, 1 - doubt, doubt)
                confidence = np.array([sharpen(coupled, power).max(axis=1) for power in POWERS])
                confidence = confidence.clip(max=1 - 1e-12)
                likelihood = target * np.log(confidence) + (1 - target) * np.log1p(-confidence)
                loss -= likelihood @ self._weights[samples]
        return float(POWERS[loss.argmin()])


class PairCalibrator(Calibrator):
    """For one-vs-one. Each pair is added while its kernel rows are at hand."""

    def __init__(self, codes: np.ndarray, groups: np.ndarray, weights: np.ndarray, seed: int) -> None:
        super().__init__(codes, groups, weights, seed)
        self._models = {fold: PairCollector(codes, self._n_classes) for fold in self._folds}

    def add(self, pair: Pair, problem: Problem, rows: Rows, solver: Solver, whole: Solution) -> None:
        solutions, held_out = self._retrain(pair.samples, problem, rows, solver, whole)
        for fold, solution in solutions.items():
            self._models[fold].add(pair, solution)
        self._observe(pair, held_out, whole.decisions)

    def finish(self, gram: Gram) -> Calibration:
        return self._fit(lambda fold, samples: self._models[fold].decide(gram, samples), each_pair=True)


class RestCalibrator(Calibrator):
    """For one-vs-rest, where the difference of two classes' f(x) stands for their pair's decision.

    All pairs keep the shared slope. Coupling then gives a softmax of f(x), so that the most probable class
    is the one that `predict` names.
    """

    def fit(self, problems: list[Problem], rows: Rows, solver: Solver, wholes: list[Solution]) -> Calibration:
        everything = np.arange(len(self._codes))
        machines = zip(problems, wholes, strict=True)
        held_out = np.column_stack(
            [self._retrain(everything, problem, rows, solver, whole)[1] for problem, whole in machines]
        )
        in_training = np.column_stack([whole.decisions for whole in wholes])
        for pair in pairs_among(everything, self._codes, self._n_classes):
            own = pair.samples[:, None], [pair.first, pair.second] if len(problems) > 1 else [0]
            self._observe(pair, rest_to_pairs(held_out[own])[:, 0], rest_to_pairs(in_training[own])[:, 0])
        return self._fit(lambda _, samples: rest_to_pairs(held_out[samples]), each_pair=False)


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
