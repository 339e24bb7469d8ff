import subprocess
import sys

import cv2
import numpy as np
import pytest
from hands.plain_scenes import EMPTY, box_of, hands_in, scene

from gesture import Recognizer
from gesture.bundled import bundled
from gesture.drawing import stage_pictures
from gesture.hands.depth.surface import read_surface
from gesture.sources.frame import Frame
from gesture.tracking.search import Detections, find_hands


def overlap(hand, mask):
    inside = cv2.fillPoly(np.zeros(mask.shape, np.uint8), [np.rint(hand.outline).astype(np.int32)], 1) > 0
    return (inside & mask).sum() / (inside | mask).sum()


@pytest.mark.parametrize("form", ["five", "index", "fist", "horns"])
@pytest.mark.parametrize("roll", [0, 1, -2, 3])
def test_the_box_holds_the_hand_without_its_forearm(form, roll):
    depth, mask = scene(form, roll)
    (hand,) = hands_in(depth)
    np.testing.assert_allclose(hand.box, box_of(mask), atol=8)
    assert np.cos(hand.angle - roll) > 0.95


@pytest.mark.parametrize("distance", [260, 400, 900, 1600, 2200])
def test_a_hand_is_found_from_filling_the_frame_to_a_few_pixels(distance):
    depth, mask = scene(wall=3000, place=(0, 20, distance))
    assert overlap(hands_in(depth)[0], mask) > 0.6


def test_a_wall_close_behind_the_hand_is_left_out():
    depth, mask = scene(wall=660)
    assert overlap(hands_in(depth)[0], mask) > 0.8


def test_holes_are_not_drawn():
    depth, _ = scene()
    holes = cv2.dilate((np.random.default_rng(0).random(depth.shape) < 0.008).view(np.uint8), np.ones((4, 4)))
    whole, holed = (hands_in(frame)[0].patch > 0.2 for frame in (depth, depth * (holes == 0)))
    assert (whole & holed).sum() / (whole | holed).sum() > 0.9


@pytest.mark.parametrize("form", ["index+middle+little", "middle", "thumb+little", "two hooks", "flat"])
def test_a_shape_that_is_no_digit_is_drawn_as_it_is(form):
    depth, mask = scene(form, place=(0, 0, 450))
    assert overlap(hands_in(depth)[0], mask) > 0.85


@pytest.mark.parametrize(
    "save",
    [lambda mm: mm / 1000, lambda mm: mm * np.uint16(8), lambda mm: mm + np.uint16(3000)],
    ids=["metres", "eighths", "offset"],
)
def test_unit_and_offset_leave_the_patch_alone(save):
    depth, _ = scene()
    assert np.abs(hands_in(save(depth))[0].patch - hands_in(depth)[0].patch).mean() < 0.01


def test_near_bright_is_recognised():
    depth, mask = scene()
    (hand,) = hands_in(4000 - depth)
    assert overlap(hand, mask) > 0.85
    # Depths are ranked from the other end, which moves the crop by part of a pixel.
    assert np.abs(hand.patch - hands_in(depth)[0].patch).mean() < 0.02


def test_near_overrules_the_polarity():
    depth, _ = scene()
    assert hands_in(depth, "dark")[0].box == hands_in(depth)[0].box
    assert hands_in(depth, "bright") == []


def test_every_hand_is_returned_and_the_raised_one_first():
    resting, resting_mask = scene("relaxed", 3, place=(-150, 60, 600))
    raised, raised_mask = scene("index+middle", place=(150, 0, 650))
    first, second = hands_in(np.minimum(resting, raised), limit=3)
    assert overlap(first, raised_mask) > 0.7
    assert overlap(second, resting_mask) > 0.7
    assert [hand.box for hand in hands_in(np.minimum(resting, raised))] == [first.box]


def test_a_hole_where_the_hand_should_be_gets_a_hint():
    depth, _ = scene(place=(0, 0, 350))
    prediction = Recognizer.load().predict(depth * (depth > 400))
    assert prediction.status == "no_hand"
    assert "too close" in prediction.message


@pytest.mark.parametrize("invalid", [np.nan, np.inf, -np.inf, -1, 0, 1e300, 32001, 65535])
def test_every_word_for_invalid_is_read(invalid):
    depth = np.random.default_rng(0).uniform(500, 900, (60, 80))
    depth[:20] = invalid
    surface = read_surface(depth, "dark")
    np.testing.assert_array_equal(surface.is_valid(surface.pixels), np.indices(depth.shape)[0] >= 20)


@pytest.mark.parametrize("name", EMPTY)
def test_an_empty_frame_has_no_hand_and_no_hint(name):
    assert find_hands(Frame(EMPTY[name], "depth")) == Detections([], None)


@pytest.mark.filterwarnings("error")
def test_any_crop_of_any_type_gives_valid_hands():
    rng = np.random.default_rng(0)
    depth, _ = scene()
    for _ in range(100):
        top, left = rng.integers(0, (200, 260))
        crop = depth[top : top + rng.integers(1, 140), left : left + rng.integers(1, 140)]
        crop = crop * (rng.random(crop.shape) > rng.random() ** 3)
        crop = [crop, crop * 1e-30, crop * 1e25, crop.astype(">i4"), crop > 700][rng.integers(5)]
        stage_pictures(Frame(crop, "depth"), 3)
        for hand in hands_in(crop, limit=2):
            x, y, width, height = hand.box
            assert 0 <= x < x + width <= crop.shape[1] and 0 <= y < y + height <= crop.shape[0]
            assert hand.patch.dtype == np.float32 and 0 <= hand.patch.min() <= hand.patch.max() <= 1


def test_the_stages_show_the_background_removed():
    depth, mask = scene()
    stages = stage_pictures(Frame(depth, "depth"), 3)
    assert list(stages) == ["Depth", "Foreground", "Hand region", "Patch", "HOG"]
    foreground = stages["Foreground"].any(axis=2)
    assert foreground[mask].mean() > 0.9
    assert foreground[depth > 1400].mean() < 0.01


def test_classifying_needs_neither_a_compiler_nor_pytorch():
    script = "import sys; sys.modules.update(numba=None, torch=None); import gesture.cli as c; c.main()"
    five = min(bundled("samples/5").iterdir())
    run = subprocess.run(
        [sys.executable, "-c", script, "classify", five, "--format", "jsonl"], capture_output=True, text=True
    )
    assert '"label": "5"' in run.stdout, run.stderr
