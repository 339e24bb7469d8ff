"""Trains the depth route's finder on rendered scenes, where the palm's place is known."""

from functools import partial

import numpy as np

from gesture.hands.depth_v1 import network as net
from gesture.hands.depth_v1.network import Finder, Network, TurningNetwork
from gesture.hands.depth_v1.proposals import TRAITS, discs, propose
from gesture.hands.depth_v1.rings import CHANNELS, sample_rings
from gesture.model.prediction import OTHER
from gesture.render.poses import DIGITS, random_pose
from gesture.render.scenes import Shot, Truth
from rebuild.descent import Batch, descend, random_layers
from rebuild.frames import Example, generate, stored_frame

_SHOT = Shot(224, 176, (7, 27), "any")
_LABELS = [*DIGITS, OTHER, OTHER, OTHER, OTHER, None]
_EMPTY = 0.12  # share of scenes with no hand
_BATCH = 256
_BYTE_SCALE = 63
_REGRESSION_WEIGHTS = np.array([6, 5, 5, 12, 2.5], np.float32)  # ANGLE to LOG_SPREAD


def train_finder(seed: int, scenes: int, steps: int) -> Finder:
    rng = np.random.default_rng([seed, 0])
    ranker = train_ranker(generate(_ranker_examples, scenes // 8, [seed, 1], "rendering discs"), rng)
    examples = generate(partial(_scorer_examples, ranker), scenes, [seed, 2], "rendering scenes")
    return Finder(ranker, train_scorer(examples, steps, rng))


def train_ranker(examples: list[tuple[np.ndarray, np.ndarray]], rng: np.random.Generator) -> Network:
    traits, is_palm = (np.concatenate(part) for part in zip(*examples, strict=True))

    def next_batch() -> Batch:
        rows = rng.integers(len(traits), size=2 * _BATCH)
        return traits[rows], lambda answer: 0.5 + 0.5 * np.tanh(answer / 2) - is_palm[rows, None]

    ranker = Network(*random_layers([(TRAITS, 32), (32, 16), (16, 1)], rng))
    descend(ranker, next_batch, 12_000, 0.006)
    return ranker


def train_scorer(
    examples: list[tuple[np.ndarray, np.ndarray]], steps: int, rng: np.random.Generator
) -> TurningNetwork:
    terms, targets = (np.concatenate(part) for part in zip(*examples, strict=True))

    def next_batch() -> Batch:
        rows = rng.integers(len(terms), size=_BATCH)
        inputs = terms[rows].transpose(1, 2, 0, 3).astype(np.float32, order="C") * np.float32(1 / _BYTE_SCALE)
        wanted = targets[rows]
        # The first half is mirrored.
        inputs[:, 1, : _BATCH // 2] *= -1
        wanted[: _BATCH // 2, [net.ANGLE, net.RIGHT]] *= -1
        return inputs, partial(scorer_slopes, wanted)

    shapes = [(2, net.HARMONICS, CHANNELS, 128), (128, 96), (96, 64), (64, net.OUTPUTS)]
    scorer = TurningNetwork(*random_layers(shapes, rng))
    descend(scorer, next_batch, steps, 0.003)
    return scorer


def scorer_slopes(targets: np.ndarray, answer: np.ndarray) -> np.ndarray:
    """Cross-entropy over the turns and "no hand", and a Huber loss on the nearest turns' corrections.

    `targets` has the scorer's columns, in the frame's axes, with SCORE 1 for a hand and 0 for none.
    """
    said = answer.reshape(net.TURNS, -1, net.OUTPUTS)
    turns = net.TURN_ANGLES[:, None].astype(np.float32)
    wanted = np.tile(targets, (net.TURNS, 1, 1))
    wanted[..., net.ANGLE] = (targets[:, net.ANGLE] - turns + np.pi) % (2 * np.pi) - np.pi
    right, up = targets[:, net.RIGHT], targets[:, net.UP]
    wanted[..., net.RIGHT] = right * np.cos(turns) - up * np.sin(turns)
    wanted[..., net.UP] = right * np.sin(turns) + up * np.cos(turns)
    turns_off = np.abs(wanted[..., net.ANGLE]) / turns[1]

    slopes = np.clip(said - wanted, -0.15, 0.15)
    slopes[..., 1:] *= (
        _REGRESSION_WEIGHTS * (targets[:, net.SCORE] * np.clip(1.6 - turns_off, 0, 1))[..., None]
    )
    top = np.maximum(said[..., net.SCORE].max(axis=0), 0)
    odds = np.exp(np.maximum(said[..., net.SCORE] - top, -30))
    shares = targets[:, net.SCORE] * np.maximum(1 - turns_off, 0)
    slopes[..., net.SCORE] = odds / (odds.sum(axis=0) + np.exp(-top)) - shares
    return slopes.reshape(answer.shape)


def _example(rng: np.random.Generator) -> Example:
    pose = None if rng.random() < _EMPTY else random_pose(_LABELS[rng.integers(len(_LABELS))], rng)
    return stored_frame(pose, _SHOT, rng)


def _miss(places: np.ndarray, truth: Truth | None) -> np.ndarray:
    """How far each of `places` is from the palm; within 1, the scorer is taught to find its way there."""
    if truth is None:
        return np.full(len(places), np.inf)
    apart = np.hypot(places[:, 0] - truth.x, places[:, 1] - truth.y) / truth.radius
    return np.hypot(apart / 1.05, np.log(places[:, 2] / truth.radius) / 0.65)


def _ranker_examples(rng: np.random.Generator) -> list[tuple[np.ndarray, np.ndarray]]:
    example = _example(rng)
    places, traits = discs(example.surface, example.sign)
    miss = _miss(places, example.truth)
    kept = (miss < 0.65) | ((miss > 1) & (rng.random(len(miss)) < 0.4))
    return [(traits[kept], (miss[kept] < 1).astype(np.float32))]


def _scorer_examples(ranker: Network, rng: np.random.Generator) -> list[tuple[np.ndarray, np.ndarray]]:
    example = _example(rng)
    truth = example.truth
    places = propose(example.surface, example.sign, ranker)
    # The search looks again from where the scorer sends it, so it must also know places off the grid.
    places = np.vstack([places[:10], _jittered(places[:4], 0.35, rng)])
    if truth is not None:
        palm = np.tile((truth.x, truth.y, truth.radius), (4, 1))
        places = np.vstack([places, _jittered(palm, np.array([[0.08], [0.15], [0.25], [0.4]]), rng)])
    miss = _miss(places, truth)
    clear = (miss < 1) | (miss > 1.35)
    examples = [_labelled(example, example.sign, places[clear], miss[clear] < 1)]
    # Read with the wrong polarity, nothing is a hand.
    if rng.random() < 0.4:
        reversed_places = propose(example.surface, -example.sign, ranker)[:6]
        examples.append(
            _labelled(example, -example.sign, reversed_places, np.zeros(len(reversed_places), bool))
        )
    return examples


def _jittered(places: np.ndarray, amount: float | np.ndarray, rng: np.random.Generator) -> np.ndarray:
    shake = rng.standard_normal(places.shape) * amount
    return np.hstack(
        [places[:, :2] + shake[:, :2] * places[:, 2:], places[:, 2:] * np.exp(0.6 * shake[:, 2:])]
    )


def _labelled(
    example: Example, sign: int, places: np.ndarray, is_hand: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    rings = sample_rings(example.surface, sign, places)
    targets = np.zeros((len(places), net.OUTPUTS), np.float32)
    if (truth := example.truth) is not None:
        x, y, radius = places.T
        targets[:, net.SCORE], targets[:, net.ANGLE] = is_hand, truth.angle
        targets[:, net.RIGHT], targets[:, net.UP] = (truth.x - x) / radius, (y - truth.y) / radius
        targets[:, net.LOG_RADIUS] = np.log(truth.radius / radius)
        targets[:, net.LOG_SPREAD] = np.log(rings.spread / abs(example.millimetre) / net.USUAL_SPREAD)
    # Bytes keep half a million examples within a laptop's memory.
    terms = np.rint(_BYTE_SCALE * net.spectrum(rings.values)).astype(np.int8)
    return terms.transpose(2, 0, 1, 3).copy(), targets
