"""Rendered frames as files would hold them, made in parallel and the same for any number of workers."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TypeVar

import cv2
import numpy as np
from joblib import Parallel, delayed
from tqdm import tqdm

from gesture.hands.depth_v1.surface import Surface, read_surface
from gesture.render.poses import Pose
from gesture.render.scenes import Shot, Truth, render_scene
from gesture.render.sensor import store

T = TypeVar("T")

_CHUNK = 250
_CROPPED = 0.22


@dataclass(frozen=True, eq=False)
class Example:
    surface: Surface
    truth: Truth | None
    millimetre: float  # in the frame's unit; negative where greater values are nearer

    @property
    def sign(self) -> int:
        return 1 if self.millimetre > 0 else -1


def stored_frame(pose: Pose | None, shot: Shot, rng: np.random.Generator) -> Example:
    """A scene in a random encoding, sometimes cropped to the hand as data sets often are."""
    scene = render_scene(pose, shot, rng)
    pixels, step = store(scene.depth, scene.distance, rng)
    truth = scene.truth
    if truth is not None and rng.random() < _CROPPED:
        wrist = truth.joints[0]
        stub = wrist + (wrist - (truth.x, truth.y)) * rng.uniform(-0.3, 1)
        points = np.vstack([truth.joints[1:], stub])
        margins = truth.radius * (rng.uniform(-0.2, 0.4, (2, 2)) + rng.exponential(0.2))
        corners = np.rint([points.min(axis=0) - margins[0], points.max(axis=0) + margins[1]])
        (left, top), (right, bottom) = np.clip(corners, 0, pixels.shape[::-1]).astype(int)
        if min(right - left, bottom - top) > 1.3 * truth.radius:
            pixels = pixels[top:bottom, left:right]
            truth = replace(truth, x=truth.x - left, y=truth.y - top, joints=truth.joints - (left, top))
    return Example(read_surface(pixels), truth, 1 / step)


def generate(
    make: Callable[[np.random.Generator], list[T]], count: int, seed: list[int], title: str
) -> list[T]:
    """All that `count` calls of `make` return."""
    chunks = Parallel(n_jobs=-1, return_as="generator")(
        delayed(_chunk)(make, min(_CHUNK, count - start), [*seed, start]) for start in range(0, count, _CHUNK)
    )
    return [item for chunk in tqdm(chunks, title, -(-count // _CHUNK), disable=None) for item in chunk]


def _chunk(make: Callable[[np.random.Generator], list[T]], count: int, seed: list[int]) -> list[T]:
    cv2.setNumThreads(1)
    rng = np.random.default_rng(seed)
    return [item for _ in range(count) for item in make(rng)]
