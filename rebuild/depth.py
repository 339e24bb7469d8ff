"""The shipped depth classifier. Rendered frames pass the real finder, so the SVM learns its habits too."""

import math
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from gesture.hands.depth_v1.cutout import cut_out
from gesture.hands.depth_v1.network import Networks
from gesture.hands.depth_v1.palm import Palm, close_in, search
from gesture.hands.depth_v1.patch import draw_patch
from gesture.model.classifier import Classifier
from gesture.model.prediction import OTHER
from gesture.render.poses import DIGITS, Pose, random_pose
from gesture.render.scenes import Shot, Truth
from gesture.render.stance import View
from rebuild.fitting import fit_classifier
from rebuild.frames import generate, stored_frame

_PATCH_VERSION = 1
_LABELS = (*DIGITS, OTHER)
_SHARES = np.array([0.125, 0.105, 0.18, 0.14, 0.23, 0.22])
# Steep views vary the most, and the more so the more fingers are up, so they get extra frames.
_OUTSTRETCHED = {"1": 0.15, "2": 0.15, "3": 0.2, "4": 0.4, "5": 0.55, OTHER: 0.1}
_CLUTTER = 0.05  # share of frames with no hand; the most hand-like thing in them is `other`
_MERGED_KEPT = 0.5
_PALMS = (9, 26)  # pixels


def build_depth_classifier(networks: Networks, seed: int, frames: int) -> Classifier:
    patches, labels = rendered_patches(networks, frames, [seed, 3])
    with_mirrored = np.vstack([patches, patches[:, :, ::-1]]), np.tile(labels, 2)
    return fit_classifier(
        _PATCH_VERSION, *with_mirrored, *rendered_patches(networks, frames // 15, [seed, 4])
    )


def rendered_patches(networks: Networks, frames: int, seed: list[int]) -> tuple[np.ndarray, np.ndarray]:
    patches, labels = zip(*generate(partial(_patch, networks), frames, seed, "rendering hands"), strict=True)
    return np.array(patches), np.array(labels)


def _patch(networks: Networks, rng: np.random.Generator) -> list[tuple[np.ndarray, str]]:
    label = OTHER if (clutter := rng.random() < _CLUTTER) else str(rng.choice(_LABELS, p=_SHARES))
    radius = math.exp(rng.uniform(*np.log(_PALMS)))
    side = 200 if clutter else round(8 * radius)
    view: View = "any" if label == OTHER and rng.random() < 0.3 else "loose"
    pose = None if clutter else random_pose(label, rng)
    if pose is not None and rng.random() < _OUTSTRETCHED[label]:
        view, pose = "outstretched", _splayed(pose, rng)
    example = stored_frame(pose, Shot(side, side, (radius, radius), view), rng)
    if (truth := example.truth) is None:
        palm = search(example.surface, example.sign, networks)
    elif pose is not None and pose.raised.any() and not truth.shows(pose):
        return []
    else:
        # Starting near the palm spares the search of the whole frame.
        start = (truth.x, truth.y, truth.radius) + truth.radius * rng.normal(0, 0.15, (2, 3))
        palm = close_in(example.surface, example.sign, start, networks.scorer)
    if palm is None or (cutout := cut_out(example.surface, palm)) is None:
        return []
    # A patch that lost a finger would teach the wrong digit, and so would too many whose fingers merge.
    if pose is not None and truth is not None and label != OTHER:
        if not _is_whole(truth, palm, cutout.outline):
            return []
        if _has_merged_fingers(pose, truth, cutout.outline) and rng.random() > _MERGED_KEPT:
            return []
    return [(draw_patch(cutout, palm.radius).astype(np.float16), label)]


def _splayed(pose: Pose, rng: np.random.Generator) -> Pose:
    """With the raised fingers, and a free thumb, stretched as far apart as they go."""
    wider = np.clip(pose.spread * rng.uniform(1, 1.6), np.radians(-48), np.radians(27))
    thumb = "reaching" if pose.thumb == "out" and rng.random() < 0.6 else pose.thumb
    flexion = pose.flexion.copy()
    if pose.raised.all() and thumb == "reaching":
        # In a hand that reaches out, the outer fingers droop.
        flexion[:, 0] += np.array([0, 0.15, 0.8, 1]) * np.radians(rng.uniform(-10, 85))
    return replace(pose, flexion=flexion, spread=np.where(pose.raised, wider, pose.spread), thumb=thumb)


def _is_whole(truth: Truth, palm: Palm, outline: np.ndarray) -> bool:
    """Whether the outline holds the whole hand and nothing else, the right way up."""
    polygon = outline.astype(np.float32)
    inside = min(cv2.pointPolygonTest(polygon, joint, True) for joint in truth.joints[3::4].tolist())
    astray = np.linalg.norm(outline[:, None] - truth.joints, axis=2).min(axis=1).max()
    upright = math.cos(palm.angle - truth.angle) > 0.3
    return upright and inside > -0.3 * truth.radius and astray < 1.35 * truth.radius


def _has_merged_fingers(pose: Pose, truth: Truth, outline: np.ndarray) -> bool:
    tips = truth.joints[8::4][pose.raised]
    gaps = ((tips[1:] + tips[:-1]) / 2).tolist()
    return any(
        cv2.pointPolygonTest(outline.astype(np.float32), gap, True) > 0.08 * truth.radius for gap in gaps
    )
