"""What the cutter learns from: crops that miss their hand a little, and the detector's mistakes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from tqdm import tqdm

from gesture.hands.depth.channels import cutter_channels
from gesture.hands.depth.cutter import HAND, INVERTED_HAND, NO_HAND, cut_once
from gesture.hands.depth.detector import propose
from gesture.hands.depth.network import Network
from gesture.hands.depth.palm import CROP_SIZE, MIRRORED_CORRECTION, Palm
from gesture.hands.finder import View
from gesture.render.poses import FORMS
from rebuild.depth.examples import Example, TrueHand

NO_FORM = -1
_FORM_NUMBERS = {name: number for number, name in enumerate(FORMS)}
_PARTS_SIZE = CROP_SIZE // 2
_PARTS_TO_CROP = np.array([[2, 0, 0.5], [0, 2, 0.5], [0, 0, 1]])

_FALSE = 0.2
_INVERTED = 0.035
_FAR_OFF = 0.25
# Shares of crops that are turned to the farthest fingertip, as when a thumb is taken for an index.
_AIMED, _AIMED_AT_THUMB = 0.08, 0.55
# Standard deviations of a miss: right and down in radii, the log of the size, and radians.
_SMALL_MISS = np.array([0.12, 0.12, 0.08, 0.15])
_LARGE_MISS = np.array([0.3, 0.3, 0.28, 0.5])


@dataclass(frozen=True, eq=False)
class FalsePalm:
    example: Example
    inverted: bool
    palm: Palm


def false_palms(
    examples: Sequence[Example], detector: Network, cutter: Network, rng: np.random.Generator
) -> list[FalsePalm]:
    """Hard negatives: proposals that are plainly no hand, the more often the more they fool `cutter`."""
    found = []
    for example in tqdm(examples, "looking for false palms", disable=None):
        inverted = rng.random() < 0.4
        surface = example.inverted() if inverted else example.surface
        area = round(min(example.surface.pixels.size, 160 * 120) * math.exp(rng.uniform(-3, 0.3)))
        height, width = surface.pixels.shape
        whole = View(width / 2, height / 2, max(width, height), surface.near)
        for proposal in propose(surface, detector, [max(area, 600)], whole):
            palm = Palm(**vars(proposal.palm))
            # The search follows the cutter to where it sees a hand, so this does too.
            for _ in range(3):
                if any(_may_be(hand.palm, palm) for hand in example.hands):
                    break
                cutout = cut_once(surface, palm, cutter)
                found += [FalsePalm(example, inverted, palm)] * (1 + int(8 * cutout.presence**0.5))
                if cutout.presence < 0.05:
                    break
                palm = cutout.palm
    return found


def _may_be(truth: Palm, palm: Palm) -> bool:
    off = truth.distance(palm) * min(1, truth.radius / palm.radius)
    return off < 1.5 and 0.45 < palm.radius / truth.radius < 2.2


def missed(palm: Palm, rng: np.random.Generator, far_off: float = _FAR_OFF) -> Palm:
    """`palm` as the detector, or the frame before, might give it."""
    is_far = rng.random() < far_off
    right, down, growth, turn = rng.normal(0, _LARGE_MISS if is_far else _SMALL_MISS)
    if is_far and rng.random() < 0.2:
        turn = rng.uniform(-math.pi, math.pi)
    return palm.corrected(np.array([right, down, growth, math.cos(turn), math.sin(turn)]))


def random_crop(
    hands: Sequence[tuple[Example, TrueHand]], false: Sequence[FalsePalm], rng: np.random.Generator
) -> tuple[np.ndarray, ...]:
    """Channels, and then the targets that `cutter_losses` takes."""
    drawing, parts = np.zeros((CROP_SIZE, CROP_SIZE, 2), np.uint8), np.zeros((_PARTS_SIZE,) * 2, np.uint8)
    correction, states, form = np.zeros(5), np.zeros(6, np.float32), NO_FORM
    if (chance := rng.random()) < _FALSE and false:  # a barely trained detector proposes nothing
        mistake = false[int(rng.integers(len(false)))]
        example, inverted, kind = mistake.example, mistake.inverted, NO_HAND
        palm = missed(mistake.palm, rng, 0)
    else:
        example, hand = hands[int(rng.integers(len(hands)))]
        inverted = chance < _FALSE + _INVERTED and not example.too_close
        palm, kind = missed(hand.palm, rng), INVERTED_HAND if inverted else HAND
        is_thumb = hand.form == "thumb"
        if rng.random() < (_AIMED_AT_THUMB if is_thumb else _AIMED):
            x, y = max(hand.tips - (hand.palm.x, hand.palm.y), key=np.linalg.norm)
            radius = palm.radius * (rng.uniform(0.7, 1.05) if is_thumb else 1)  # A thumb is short.
            palm = replace(palm, radius=radius, angle=math.atan2(x, -y) + rng.normal(0, 0.2))
        to_drawing = hand.to_drawing @ np.vstack([palm.crop_to_frame(), (0, 0, 1)])
        drawing[:] = _sampled(hand, to_drawing, CROP_SIZE, cv2.INTER_LINEAR)[..., :2]
        parts[:] = _sampled(hand, to_drawing @ _PARTS_TO_CROP, _PARTS_SIZE, cv2.INTER_NEAREST)[..., 2]
        correction, states, form = (
            palm.correction(hand.palm),
            hand.states,
            _FORM_NUMBERS.get(hand.form, NO_FORM),
        )
    channels = cutter_channels(example.inverted() if inverted else example.surface, palm)
    if rng.random() < 0.5:
        channels, drawing, parts = channels[..., ::-1], drawing[:, ::-1], parts[:, ::-1]
        correction = correction * MIRRORED_CORRECTION
    facts = np.array([kind, example.too_close, form])
    return channels, drawing.transpose(2, 0, 1), parts, states, correction.astype(np.float32), facts


def _sampled(hand: TrueHand, to_drawing: np.ndarray, side: int, interpolation: int) -> np.ndarray:
    return cv2.warpAffine(hand.drawing, to_drawing, (side, side), flags=interpolation | cv2.WARP_INVERSE_MAP)
