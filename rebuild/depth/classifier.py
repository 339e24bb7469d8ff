"""The shipped depth classifier. It learns from the cutter's own patches, so it knows the cutter's habits."""

import math
from functools import partial

import numpy as np

from gesture.hands.depth.cutter import Cutout, cut_out
from gesture.hands.depth.finder import LIKELY
from gesture.hands.depth.network import load_networks
from gesture.hands.depth.refinement import refined
from gesture.hands.depth.version_3 import STRAIGHT, draw_patch
from gesture.model.classifier import Classifier
from gesture.model.prediction import OTHER
from gesture.render.poses import DIGITS, Pose, as_a_sign, named_pose, tensed
from gesture.render.stance import View
from gesture.sources.frame import Frame
from gesture.tracking.search import find_hands
from rebuild.depth.crops import missed
from rebuild.depth.examples import TrueHand, example_of
from rebuild.depth.shapes import labelled_shape, lookalike_shape
from rebuild.fitting import fit_classifier
from rebuild.parallel import generate
from rebuild.signs import label_among_signs, random_sign_form, with_directions

_PATCH_VERSION = 3
_LABELS = (*DIGITS, OTHER)
_SHARES = np.array([0.15, 0.12, 0.18, 0.12, 0.2, 0.23])
_LOOKALIKES = 0.22
_CROSSED = 0.5  # This share of crossed fingers is kept: they are so like a thick index that they cost 1s.
_LEAST_FINGER = 30  # pixels of the crop; a whole one has about 100
_TOUCHING = 0.6  # palm radii between two fingertips
_MORE_SIGNS = 0.3  # of the scenes of the model `signs`
_HABITS = 0.6
_REFINED = 0.7  # a still is refined, and a hand that is followed is not
_CLUTTER = 0.03  # share of frames with no hand; whatever is most like one in them is `other`


def build_depth_classifier(seed: int, frames: int) -> Classifier:
    patches, labels = rendered_patches(frames, [seed, 3], plain=True)
    with_mirrored = np.vstack([patches, patches[:, :, ::-1]]), np.tile(labels, 2)
    validation = rendered_patches(frames // 5, [seed, 4])
    return fit_classifier(_PATCH_VERSION, *with_mirrored, *validation)


def build_depth_signs(seed: int, frames: int, vectors: int) -> Classifier:
    """The same for the model `signs`, with at most `vectors` support vectors."""
    patches, labels = rendered_patches(frames, [seed, 6], signs=True, plain=True)
    with_mirrored = np.vstack([patches, patches[:, :, ::-1]]), np.tile(labels, 2)
    validation = rendered_patches(frames // 5, [seed, 7], signs=True)
    return with_directions(fit_classifier(_PATCH_VERSION, *with_mirrored, *validation, vectors))


def rendered_patches(
    frames: int, seed: list[int], signs: bool = False, plain: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """`plain` leaves out the digits that can't be told from another shape."""
    patches, labels = zip(
        *generate(partial(_patch, signs=signs, plain=plain), frames, seed, "rendering hands"), strict=True
    )
    return np.array(patches), np.array(labels)


def _among_signs(pose: Pose, view: View, rng: np.random.Generator) -> tuple[str | None, Pose, View]:
    """A shape of the digits' scenes under its label in the model `signs`, or another that is a sign."""
    if rng.random() < _MORE_SIGNS:
        pose, view = (
            named_pose(random_sign_form(rng, usual=0.6), rng),
            "shown" if rng.random() < 0.5 else "loose",
        )
        pose = tensed(pose, rng) if pose.thumb != "ring" and rng.random() < 0.4 else pose
    return label_among_signs(pose.form), as_a_sign(pose, rng) if rng.random() < _HABITS else pose, view


def _patch(rng: np.random.Generator, signs: bool, plain: bool) -> list[tuple[np.ndarray, str]]:
    kind = rng.random()
    if kind < _CLUTTER:
        surface = example_of([], rng.random() < 0.5, rng).surface
        found = find_hands(Frame(surface.pixels, "depth", surface.near), _PATCH_VERSION, doubtful=True)
        return [(hand.patch.astype(np.float16), OTHER) for hand in found.hands]
    if kind < _CLUTTER + _LOOKALIKES:
        shape = lookalike_shape(rng)
    else:
        shape = labelled_shape(str(rng.choice(_LABELS, p=_SHARES)), rng)
    if signs:
        shape = _among_signs(*shape[1:], rng)
    example, pose = example_of([shape], False, rng), shape[1]
    (hand,) = example.hands
    if example.too_close or hand.label is None:
        return []
    cutter = load_networks(_PATCH_VERSION).cutter
    # A start near the hand spares the search of the whole frame.
    cutout = cut_out(example.surface, missed(hand.palm, rng), cutter)
    if cutout.score <= LIKELY:
        return []
    if rng.random() < _REFINED:
        cutout = refined(cutout, cutter)
    if pose.form == "crossed" and (signs or rng.random() > _CROSSED):
        return []
    if plain and _passes_for_a_lookalike(hand, cutout):
        return []
    return [(draw_patch(cutout).astype(np.float16), hand.label)]


def _passes_for_a_lookalike(hand: TrueHand, cutout: Cutout) -> bool:
    """Whether a 1 is drawn as a hook is, or a 2 as crossed fingers are, which would then count as digits."""
    if hand.label == "1":
        in_frame = cutout.channels[:2].any(axis=0)
        return int(np.count_nonzero(in_frame & (cutout.drawing[STRAIGHT] > 0.5))) < _LEAST_FINGER
    return hand.label == "2" and math.dist(*hand.tips[1:3]) < _TOUCHING * hand.palm.radius
