"""The two small networks that tell a hand from clutter, whatever shape it makes.

The ranker is a plain stack of layers. The scorer reads the rings around a proposal once for each of `TURNS`
directions that the hand could point in; its first layer works on their Fourier series, where turning costs
next to nothing.
"""

import functools
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gesture.hands.depth_v1.rings import SPOKES

_WEIGHTS = Path(__file__).with_name("weights.npz")

TURNS = 16
HARMONICS = 14
TURN_ANGLES = np.arange(TURNS) * 2 * np.pi / TURNS

# What the scorer says for each turn. Shifts are in palm radii, along that turn's own axes.
SCORE, ANGLE, RIGHT, UP, LOG_RADIUS, LOG_SPREAD = range(6)
OUTPUTS = 6
USUAL_SPREAD = 25.0  # mm; LOG_SPREAD is relative to it


def _fourier_matrices() -> tuple[np.ndarray, np.ndarray]:
    orders = np.arange(HARMONICS)
    spokes = orders[:, None] * np.arange(SPOKES) * 2 * np.pi / SPOKES
    analysis = np.stack([np.cos(spokes), np.sin(spokes)], axis=1).reshape(-1, SPOKES) * 4 / SPOKES
    analysis[0] /= 3
    cos, sin = np.cos(TURN_ANGLES[:, None] * orders), np.sin(TURN_ANGLES[:, None] * orders)
    synthesis = np.stack([np.stack([cos, sin], -1), np.stack([-sin, cos], -1)], axis=1).reshape(TURNS, -1)
    return analysis.astype(np.float32), synthesis.astype(np.float32)


_ANALYSIS, SYNTHESIS = _fourier_matrices()


def spectrum(rings: np.ndarray) -> np.ndarray:
    """Cosine and sine terms of `Rings.values`, shaped (HARMONICS, 2, proposals, channels)."""
    terms = _ANALYSIS @ rings.reshape(SPOKES, -1)
    return np.clip(terms, -2, 2, out=terms).reshape(HARMONICS, 2, *rings.shape[1:])


@dataclass(frozen=True, eq=False)
class Network:
    """Fully connected layers with ReLU between them."""

    weights: list[np.ndarray]
    biases: list[np.ndarray]

    def layers(self, inputs: np.ndarray) -> list[np.ndarray]:
        """Every layer's output. The last is the answer."""
        layers = [self.first_layer(inputs)]
        layers[0] += self.biases[0]
        for weights, bias in zip(self.weights[1:], self.biases[1:], strict=True):
            layers.append(np.maximum(layers[-1], 0, out=layers[-1]) @ weights)
            layers[-1] += bias
        return layers

    def first_layer(self, inputs: np.ndarray) -> np.ndarray:
        return inputs @ self.weights[0]


class TurningNetwork(Network):
    """Takes a `spectrum`, and answers with a row for each turn of each proposal, turn by turn.

    Its first weights are shaped (2, HARMONICS, channels, units).
    """

    def first_layer(self, inputs: np.ndarray) -> np.ndarray:
        mixed = inputs.reshape(HARMONICS, -1, inputs.shape[-1]) @ self.weights[0]
        return (SYNTHESIS @ mixed.reshape(SYNTHESIS.shape[1], -1)).reshape(-1, len(self.biases[0]))


@dataclass(frozen=True)
class Networks:
    ranker: Network
    scorer: TurningNetwork

    @classmethod
    def load(cls, path: Path) -> "Networks":
        with np.load(path, allow_pickle=False) as file:

            def layers(prefix: str) -> list[np.ndarray]:
                return [file[key].astype(np.float32) for key in file.files if key.startswith(prefix)]

            return cls(
                Network(layers("ranker_weights"), layers("ranker_biases")),
                TurningNetwork(layers("scorer_weights"), layers("scorer_biases")),
            )


@functools.cache
def shipped_networks() -> Networks:
    return Networks.load(_WEIGHTS)
