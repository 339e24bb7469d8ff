"""Trains the depth finder's networks by Adam (Kingma and Ba, 2015)."""

from collections.abc import Callable

import numpy as np
from tqdm import trange

from gesture.hands.depth_v1.network import Network

# A batch is the network's input, and a function from its answer to the loss's slopes there.
Batch = tuple[np.ndarray, Callable[[np.ndarray], np.ndarray]]

_DECAY = 0.03


def random_layers(shapes: list[tuple[int, ...]], rng: np.random.Generator) -> tuple[list, list]:
    """Starting weights and biases; each shape ends in the layer's number of units."""
    weights = [
        (rng.standard_normal(shape) / np.sqrt(np.prod(shape[:-1]))).astype(np.float32) for shape in shapes
    ]
    return weights, [np.zeros(shape[-1], np.float32) for shape in shapes]


def gradients(network: Network, batch: Batch) -> list[np.ndarray]:
    """The loss's gradient in each of the network's weights, then in each of its biases."""
    inputs, loss_slopes = batch
    *hidden, answer = network.layers(inputs)
    slopes = loss_slopes(answer)
    of_weights, of_biases = [], []
    for layer, weights in zip(hidden[::-1], network.weights[:0:-1], strict=True):
        of_weights.append(layer.T @ slopes)
        of_biases.append(slopes.sum(axis=0))
        slopes = slopes @ weights.T
        slopes *= layer > 0
    return [network.first_gradient(inputs, slopes), *of_weights[::-1], slopes.sum(axis=0), *of_biases[::-1]]


def descend(network: Network, next_batch: Callable[[], Batch], steps: int, rate: float) -> None:
    """Updates `network` in place, at a rate that warms up and then falls to nothing."""
    parameters = network.weights + network.biases
    means = [np.zeros_like(parameter) for parameter in parameters]
    squares = [np.zeros_like(parameter) for parameter in parameters]
    for step in trange(steps, desc="training the finder", disable=None):
        pace = rate * min((step + 1) / 200, 1 - step / steps)
        for parameter, gradient, mean, square in zip(
            parameters, gradients(network, next_batch()), means, squares, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            # The constant keeps dead units' averages out of the subnormal range, where arithmetic crawls.
            mean += 1e-20
            square += 0.01 * (gradient * gradient + 1e-14 - square)
            parameter *= 1 - pace * _DECAY
            parameter -= pace * mean / np.sqrt(square)
