"""From pairwise decision values to class probabilities."""

from dataclasses import dataclass

import numpy as np

from svm._pairs import pair_classes

LEAST_PAIR_PROBABILITY = 1e-7
LEAST_PROBABILITY = 1e-12


def sigmoid(values: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(values / 2)


def couple(wins: np.ndarray, n_classes: int) -> np.ndarray:
    """The class probabilities that agree best with the pairwise ones: (samples, pairs) → (samples, classes).

    With rᵢⱼ = P(i | i or j), minimise Σ (rⱼᵢ pᵢ − rᵢⱼ pⱼ)² subject to Σ p = 1, which is one linear
    system a sample (the second method of Wu, Lin and Weng, JMLR 5, 2004).
    """
    first, second = pair_classes(n_classes)
    wins = wins.clip(LEAST_PAIR_PROBABILITY, 1 - LEAST_PAIR_PROBABILITY)
    r = np.zeros((len(wins), n_classes, n_classes))
    r[:, first, second], r[:, second, first] = wins, 1 - wins
    # Adding 1 to every entry adds (Σ p)², which is constant, and makes the matrix invertible.
    system = 1 - r * r.transpose(0, 2, 1)
    diagonal = np.arange(n_classes)
    system[:, diagonal, diagonal] += (r * r).sum(axis=1)
    solution = np.linalg.solve(system, np.ones((len(wins), n_classes, 1)))[:, :, 0]
    return np.maximum(solution / solution.sum(axis=1, keepdims=True), LEAST_PROBABILITY)


def sharpen(probabilities: np.ndarray, power: float) -> np.ndarray:
    raised = (probabilities / probabilities.max(axis=1, keepdims=True)) ** power
    return raised / raised.sum(axis=1, keepdims=True)


@dataclass(frozen=True)
class Calibration:
    """P(first class | pair) = sigmoid(slope × decision + offset); these are coupled, then sharpened."""

    slopes: np.ndarray
    offsets: np.ndarray
    power: float

    def probabilities(self, decisions: np.ndarray, n_classes: int) -> np.ndarray:
        return sharpen(couple(sigmoid(decisions * self.slopes + self.offsets), n_classes), self.power)
