"""The shipped depth classifier. It learns from the cutter's own patches, so it knows the cutter's habits."""

import numpy as np

from gesture.hands.depth.cutter import Cutout, cut_out
from gesture.hands.depth.network import load_networks
from gesture.hands.depth.palm import Palm
from gesture.hands.depth.patch import draw_patch
from gesture.hands.depth.search import PRESENT, search
from gesture.hands.depth.surface import Surface
from gesture.model.classifier import Classifier
from gesture.model.prediction import OTHER
from gesture.render.poses import DIGITS
from rebuild.depth.crops import missed
from rebuild.depth.examples import example_of, labelled_shape, lookalike_shape
from rebuild.fitting import fit_classifier
from rebuild.parallel import generate

_PATCH_VERSION = 2
_LABELS = (*DIGITS, OTHER)
_SHARES = np.array([0.12, 0.11, 0.18, 0.13, 0.2, 0.26])
_LOOKALIKES = 0.22
_CLUTTER = 0.03  # share of frames with no hand; whatever is most like one in them is `other`


def build_depth_classifier(seed: int, frames: int) -> Classifier:
    patches, labels = rendered_patches(frames, [seed, 3])
    with_mirrored = np.vstack([patches, patches[:, :, ::-1]]), np.tile(labels, 2)
    return fit_classifier(_PATCH_VERSION, *with_mirrored, *rendered_patches(frames // 15, [seed, 4]))


def rendered_patches(frames: int, seed: list[int]) -> tuple[np.ndarray, np.ndarray]:
    patches, labels = zip(*generate(_patch, frames, seed, "rendering hands"), strict=True)
    return np.array(patches), np.array(labels)


def _patch(rng: np.random.Generator) -> list[tuple[np.ndarray, str]]:
    surface, start, label = _scene(rng)
    if label is None or (cutout := _cutout(surface, start)) is None:
        return []
    return [(draw_patch(cutout).astype(np.float16), label)]


def _scene(rng: np.random.Generator) -> tuple[Surface, Palm | None, str | None]:
    """With a place near its hand, which spares the search of the whole frame, and its label."""
    kind = rng.random()
    if kind < _CLUTTER:
        return example_of([], rng.random() < 0.5, rng).surface, None, OTHER
    if kind < _CLUTTER + _LOOKALIKES:
        shape = lookalike_shape(rng)
    else:
        shape = labelled_shape(str(rng.choice(_LABELS, p=_SHARES)), rng)
    example = example_of([shape], False, rng)
    (hand,) = example.hands
    return example.surface, missed(hand.palm, rng), None if example.too_close else hand.label


def _cutout(surface: Surface, start: Palm | None) -> Cutout | None:
    if start is None:
        return next(iter(search([surface], load_networks(), 1)), None)
    cutout = cut_out(surface, start, load_networks().cutter)
    return cutout if cutout.score > PRESENT else None
