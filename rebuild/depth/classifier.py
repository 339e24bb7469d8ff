"""The shipped depth classifier. It learns from the cutter's own patches, so it knows the cutter's habits."""

import numpy as np

from gesture.hands.depth.cutter import cut_out
from gesture.hands.depth.network import load_networks
from gesture.hands.depth.patch import draw_patch
from gesture.hands.depth.search import PRESENT, search
from gesture.model.classifier import Classifier
from gesture.model.prediction import OTHER
from gesture.render.poses import DIGITS
from rebuild.depth.crops import missed
from rebuild.depth.examples import example_of, labelled_shape
from rebuild.fitting import fit_classifier
from rebuild.parallel import generate

_PATCH_VERSION = 2
_LABELS = (*DIGITS, OTHER)
_SHARES = np.array([0.12, 0.11, 0.17, 0.12, 0.16, 0.32])
_CLUTTER = 0.05  # share of frames with no hand; whatever passes for one in them is `other`


def build_depth_classifier(seed: int, frames: int) -> Classifier:
    patches, labels = rendered_patches(frames, [seed, 3])
    with_mirrored = np.vstack([patches, patches[:, :, ::-1]]), np.tile(labels, 2)
    return fit_classifier(_PATCH_VERSION, *with_mirrored, *rendered_patches(frames // 15, [seed, 4]))


def rendered_patches(frames: int, seed: list[int]) -> tuple[np.ndarray, np.ndarray]:
    patches, labels = zip(*generate(_patch, frames, seed, "rendering hands"), strict=True)
    return np.array(patches), np.array(labels)


def _patch(rng: np.random.Generator) -> list[tuple[np.ndarray, str]]:
    if rng.random() < _CLUTTER:
        cutouts = search([example_of([], True, rng).surface], load_networks(), 1)
        return [(draw_patch(cutout).astype(np.float16), OTHER) for cutout in cutouts]
    example = example_of([labelled_shape(str(rng.choice(_LABELS, p=_SHARES)), rng)], False, rng)
    (hand,) = example.hands
    if hand.label is None or example.too_close:
        return []
    # Starting near the palm spares the search of the whole frame.
    cutout = cut_out(example.surface, missed(hand.palm, rng), load_networks().cutter)
    return [(draw_patch(cutout).astype(np.float16), hand.label)] if cutout.presence > PRESENT else []
