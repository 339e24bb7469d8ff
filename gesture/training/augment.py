"""More examples from few: each hand a little turned, scaled and moved, and mirrored."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from gesture.hands.hand import PATCH_SIZE
from gesture.model.classifier import direction_rows
from gesture.model.hog import hog_features
from gesture.model.novelty import outlines_of
from gesture.sources.frame import Kind
from gesture.training.samples import Sample

MOST_COPIES = 12  # of one sample, itself included

# Standard deviations
TURN = np.radians(7)
STRETCH = 0.06
SHIFT = 1.5  # pixels
DIRECTION = np.radians(15)


@dataclass(frozen=True)
class _Copying:
    rows: int = 1500  # before mirroring; with more samples than this, copies add time and little else
    pivot: tuple[float, float] = (0.5, 0.7)  # in the patch's sides
    more_turn: float = 0.0  # of each copy than of the last


# The learned depth finders are less sure of where a hand points, and centre the whole hand, not its palm.
_COPYING: dict[tuple[Kind, int], _Copying] = {
    ("depth", 2): _Copying(3000, (0.5, 0.6), np.radians(1.5)),
    ("depth", 3): _Copying(5800, (0.5, 0.6), np.radians(1.5)),
}


@dataclass(frozen=True)
class Examples:
    """A row for each copy. Every copy knows its sample, so that it can follow it into a fold."""

    shapes: np.ndarray
    outlines: np.ndarray
    directions: np.ndarray
    labels: np.ndarray
    sample: np.ndarray
    copy: np.ndarray  # 0 is the sample as it was found
    mirrored: np.ndarray

    def __getitem__(self, rows: np.ndarray) -> "Examples":
        return Examples(*(column[rows] for column in vars(self).values()))

    def __len__(self) -> int:
        return len(self.sample)

    def of(self, samples: np.ndarray, *, mirror: bool, copies: int = MOST_COPIES) -> "Examples":
        return self[np.isin(self.sample, samples) & (self.copy < copies) & (mirror | ~self.mirrored)]

    @property
    def is_original(self) -> np.ndarray:
        return (self.copy == 0) & ~self.mirrored


def augment(
    samples: Sequence[Sample], kind: Kind, patch_version: int, *, reverse_fingers: bool = False
) -> Examples:
    """The colour route draws either hand as the same one, so a mirror changes only the direction.

    With `reverse_fingers`, half its mirror images have their patch mirrored instead, as depth's all do.
    That passes the little finger for the index, which suits only a model with no other use for it.
    """
    copying = _COPYING.get((kind, patch_version), _Copying())
    copies = int(np.clip(copying.rows // len(samples), 1, MOST_COPIES))
    in_patch = np.full(copies, True) if kind == "depth" else reverse_fingers & (np.arange(copies) % 2 == 1)
    rng = np.random.default_rng(0)
    shapes, outlines, directions = [], [], []
    for hand in (sample.hand for sample in samples):
        patches = np.array(
            [hand.patch, *(_warped(hand.patch, copying, copy, rng) for copy in range(copies - 1))]
        )
        patches = np.vstack([patches, np.where(in_patch[:, None, None], patches[:, :, ::-1], patches)])
        angles = hand.angle + np.append(0, rng.normal(0, DIRECTION, copies - 1))
        flipped = np.append(np.full(copies, hand.flipped), in_patch == hand.flipped)
        shapes.append(hog_features(patches))
        outlines.append(outlines_of(patches))
        directions.append(direction_rows(np.append(angles, -angles), flipped))
    index, mirrored, copy = np.indices((len(samples), 2, copies)).reshape(3, -1)
    labels = np.array([sample.label for sample in samples])[index]
    return Examples(
        np.vstack(shapes), np.vstack(outlines), np.vstack(directions), labels, index, copy, mirrored == 1
    )


def _warped(patch: np.ndarray, copying: _Copying, copy: int, rng: np.random.Generator) -> np.ndarray:
    turn, pivot = rng.normal(0, TURN + copy * copying.more_turn), PATCH_SIZE * np.array(copying.pivot)
    scales = np.exp(rng.normal(0, STRETCH) + rng.normal(0, STRETCH / 2, 2))
    linear = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]]) * scales
    offset = pivot - linear @ pivot + rng.normal(0, SHIFT, 2)
    return cv2.warpAffine(patch, np.column_stack([linear, offset]), patch.shape)
