"""What sensors do at the limits of their range. Depths are in millimetres, and 0 is invalid."""

import cv2
import numpy as np

from gesture.render.sensor import noise
from gesture.render.surroundings import FAR


def scatter(
    depth: np.ndarray, dim: np.ndarray, subject: float, radius: float, rng: np.random.Generator
) -> None:
    """A time-of-flight lens scatters the light of a near subject, so what is `dim` speckles at its depth."""
    spread = np.float32(rng.uniform(60, 400))
    drift = noise(depth.shape, radius * rng.uniform(1.5, 5), rng) * np.float32(rng.uniform(0.3, 1.2))
    speckle = subject + spread * (noise(depth.shape, 1, rng) + drift + np.float32(rng.uniform(-0.5, 1.2)))
    np.copyto(depth, np.abs(speckle), where=dim)


def lose_pixels(depth: np.ndarray, subject: float, radius: float, rng: np.random.Generator) -> None:
    """Holes, and all that lies beyond a band of depths."""
    if rng.random() < 0.2:
        depth[noise(depth.shape, radius * rng.uniform(0.15, 0.7), rng) > rng.uniform(1.3, 2.4)] = 0
    if rng.random() < 0.16:
        fringe = noise(depth.shape, radius * rng.uniform(0.2, 1), rng) * np.float32(rng.uniform(0, 30))
        depth[depth + fringe > subject + rng.uniform(70, 320)] = 0


def wrap(depth: np.ndarray, subject: float, rng: np.random.Generator) -> None:
    """Time of flight starts again at 0 beyond its range, so that a wall may read as nearer than the hand."""
    np.fmod(depth, np.float32(subject + np.exp(rng.uniform(np.log(220), np.log(1800)))), out=depth)


def lose_what_is_close(
    depth: np.ndarray, layer: np.ndarray, subject: float, rng: np.random.Generator
) -> bool:
    """Leaves a hole where `layer` shows something, which many sensors sprinkle with random depths.

    Returns False, and changes nothing, where no hole would show.
    """
    limit, shown = subject + rng.uniform(30, 160), layer < FAR
    around = cv2.dilate(shown.view(np.uint8), np.ones((7, 7), np.uint8)) > shown
    density = rng.uniform(0.05, 0.95) if rng.random() < 0.7 else 0
    if density < 0.3 and np.count_nonzero(depth[around] > limit) < 0.6 * np.count_nonzero(around):
        return False
    hole = (layer < limit) | ((depth > 0) & (depth < limit))
    count, greatest = np.count_nonzero(hole), subject * np.exp(rng.uniform(0.5, 2.5))
    depth[hole] = rng.uniform(1, greatest, count) * (rng.random(count) < density)
    return True
