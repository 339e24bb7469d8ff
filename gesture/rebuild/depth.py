"""The shipped depth head: rendered frames go through the real finder, so the SVM learns its habits too."""

import math
from functools import partial

import numpy as np

from gesture.hands.depth.cutout import cut_out
from gesture.hands.depth.network import Finder
from gesture.hands.depth.palm import Palm, close_in, find_palm
from gesture.head import Head
from gesture.prediction import OTHER
from gesture.rebuild.fitting import fit_head
from gesture.rebuild.frames import generate, stored_frame
from gesture.render.poses import DIGITS, random_pose
from gesture.render.scenes import Shot, Truth

_LABELS = (*DIGITS, OTHER)
_SHARES = np.array([0.15, 0.13, 0.2, 0.1, 0.08, 0.34])
_CLUTTER = 0.05  # share of frames with no hand; whatever the finder takes for one is `other`
_PALMS = (8, 27)  # pixels


def build_depth_head(finder: Finder, seed: int, frames: int) -> Head:
    training = rendered_patches(finder, frames, [seed, 3])
    return fit_head("depth", *training, *rendered_patches(finder, frames // 15, [seed, 4]))


def rendered_patches(finder: Finder, frames: int, seed: list[int]) -> tuple[np.ndarray, np.ndarray]:
    patches, labels = zip(*generate(partial(_patch, finder), frames, seed, "rendering hands"), strict=True)
    return np.array(patches), np.array(labels)


def _patch(finder: Finder, rng: np.random.Generator) -> list[tuple[np.ndarray, str]]:
    label = OTHER if (clutter := rng.random() < _CLUTTER) else str(rng.choice(_LABELS, p=_SHARES))
    radius = math.exp(rng.uniform(*np.log(_PALMS)))
    side = 200 if clutter else round(8 * radius)
    shot = Shot(side, side, (radius, radius), any_view=label == OTHER and rng.random() < 0.3)
    example = stored_frame(None if clutter else random_pose(label, rng), shot, rng)
    if (truth := example.truth) is None:
        palm = find_palm(example.surface, None, finder)
    else:
        # Starting near the palm spares the search of the whole frame.
        start = (truth.x, truth.y, truth.radius) + truth.radius * rng.normal(0, 0.15, (2, 3))
        palm = close_in(example.surface, 1, start, finder.scorer)
        if label != OTHER and not _is_found(palm, truth):
            return []
    cutout = cut_out(example.surface, palm) if palm else None
    return [(cutout.patch.astype(np.float16), label)] if cutout else []


def _is_found(palm: Palm, truth: Truth) -> bool:
    return (
        math.hypot(palm.x - truth.x, palm.y - truth.y) < truth.radius
        and math.cos(palm.angle - truth.angle) > 0.5
    )
