"""What the depth networks are told is right lies where the hand is, however the scene was cut and turned."""

import numpy as np
import pytest

from gesture.hands.depth.cutter import HAND
from gesture.hands.depth.palm import CROP_PALM, CROP_RADIUS, Palm
from rebuild.depth.crops import FalsePalm, random_crop
from rebuild.depth.examples import example_of
from rebuild.depth.shapes import labelled_shape
from rebuild.depth.windows import random_window


@pytest.fixture(scope="module")
def examples():
    rng = np.random.default_rng(0)
    return [example_of([labelled_shape("5", rng)], False, rng) for _ in range(60)]


def hand_crops(example, rng):
    false = [FalsePalm(example, False, Palm(0, 0, 5, 0))]
    crops = [random_crop([(example, example.hands[0])], false, rng) for _ in range(6)]
    return [crop for crop in crops if crop[-1][0] == HAND]


def test_the_wanted_silhouette_lies_at_the_palms_depth(examples):
    rng, level = np.random.default_rng(0), []
    for example in examples:
        for channels, drawing, *_ in hand_crops(example, rng):
            on_hand = (drawing[0] == 255) & (channels[0] > 0)
            level.append(on_hand.any() and np.mean(np.abs(channels[4][on_hand]) < 0.4) > 0.8)
    assert np.mean(level) > 0.85


def test_the_wanted_correction_leads_onto_the_silhouette(examples):
    rng = np.random.default_rng(0)
    for example in examples:
        for _, drawing, _, _, correction, _ in hand_crops(example, rng):
            x, y = np.rint(CROP_PALM + CROP_RADIUS * correction[:2]).astype(int)
            assert drawing[0, y - 2 : y + 3, x - 2 : x + 3].max() > 127  # seen edge on, it lies just outside


def test_the_wanted_fingers_lie_on_the_silhouette_and_are_those_of_a_five(examples):
    rng, inside = np.random.default_rng(0), []
    for example in examples:
        for _, drawing, fingers, states, *_ in hand_crops(example, rng):
            assert states[0] == 1 and states[1:3].min() > 0.9 and states[5] == 0
            inside.extend(drawing[0].reshape(32, 2, 32, 2).max(axis=(1, 3))[fingers > 0] > 127)
    assert len(inside) > 10_000 and np.mean(inside) > 0.97


def test_the_wanted_heat_has_one_peak_with_a_palm_close_by(examples):
    rng = np.random.default_rng(0)
    windows = [random_window(examples, rng) for _ in range(100)]
    offsets = [corrections[:2, heat == 1] for _, heat, _, corrections, _ in windows if heat.any()]
    assert len(offsets) > 60
    assert np.abs(np.stack(offsets)).max() < 0.71
