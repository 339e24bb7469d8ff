"""Trains the detector, and then the cutter, which also learns from the mistakes of both."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import numpy as np
import torch

from gesture.hands import NEWEST_VERSIONS
from gesture.hands.depth.network import Network, network_paths, onnx_runtime_network
from rebuild.depth.architecture import Cutter, Detector
from rebuild.depth.crops import FalsePalm, false_palms, random_crop
from rebuild.depth.examples import Example, TrueHand, random_example
from rebuild.depth.export import export
from rebuild.depth.losses import cutter_losses, detector_losses
from rebuild.depth.training import train
from rebuild.depth.windows import random_window
from rebuild.parallel import generate

_ROUNDS = 3  # of mining hard negatives, then training the cutter on


def build_networks(
    folder: Path, checkpoints: Path, seed: int, scenes: int, detector_steps: int, cutter_steps: int
) -> None:
    """Writes the newest patch version's detector and cutter into `folder`."""
    checkpoints.mkdir(parents=True, exist_ok=True)
    detector, cutter = network_paths(NEWEST_VERSIONS["depth"], folder)
    examples = generate(random_example, scenes, [seed, 1], "rendering scenes")
    _build_detector(examples, detector_steps, seed, checkpoints, detector)
    _build_cutter(examples, cutter_steps, seed, checkpoints, onnx_runtime_network(detector), cutter)


def _build_detector(
    examples: Sequence[Example], steps: int, seed: int, checkpoints: Path, path: Path
) -> None:
    torch.manual_seed(seed)
    detector, draw = Detector(), partial(random_window, examples)
    train(detector, draw, detector_losses, steps, steps, [seed, 2], checkpoints / "detector.pt")
    export(detector, draw, ["maps"], True, path)


def _build_cutter(
    examples: Sequence[Example], steps: int, seed: int, checkpoints: Path, detector: Network, path: Path
) -> None:
    torch.manual_seed(seed)
    hands = [(example, hand) for example in examples for hand in example.hands if _is_in_frame(example, hand)]
    cutter = Cutter()
    false: list[FalsePalm] = []
    draw = partial(random_crop, hands, false)
    save = partial(export, cutter, draw, ["drawing", "verdict"], False)
    for turn in range(_ROUNDS):
        save(checkpoints / "cutter.onnx")
        so_far = onnx_runtime_network(checkpoints / "cutter.onnx")
        rng = np.random.default_rng([seed, 5, turn])
        false += false_palms(examples[turn :: _ROUNDS + 1], detector, so_far, rng)
        until = steps * (turn + 1) // _ROUNDS
        train(cutter, draw, cutter_losses, until, steps, [seed, 6], checkpoints / "cutter.pt")
    save(path)


def _is_in_frame(example: Example, hand: TrueHand) -> bool:
    height, width = example.surface.pixels.shape
    return 0 <= hand.palm.x < width and 0 <= hand.palm.y < height
