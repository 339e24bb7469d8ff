from functools import partial

import numpy as np
import pytest
from hands.plain_scenes import EMPTY, box_of, hand_in, scene

from gesture.drawing import stage_pictures
from gesture.hands.depth_v1.rings import emptiest
from gesture.hands.depth_v1.surface import read_surface
from gesture.sources.frame import Frame

find_depth_hand = partial(hand_in, version=1)


@pytest.mark.parametrize("form", ["five", "index", "fist"])
@pytest.mark.parametrize("roll", [0, 1, -2, 3])
def test_the_box_holds_the_hand_without_its_forearm(form, roll):
    depth, mask = scene(form, roll)
    hand = find_depth_hand(depth)
    np.testing.assert_allclose(hand.box, box_of(mask), atol=11)
    assert np.cos(hand.angle - roll) > 0.95


def test_a_wall_close_behind_the_hand_is_left_out():
    depth, mask = scene(wall=680)
    np.testing.assert_allclose(find_depth_hand(depth).box, box_of(mask), atol=11)


@pytest.mark.parametrize(
    "save",
    [
        lambda mm: mm / 1000,
        lambda mm: mm * np.uint16(8),
        lambda mm: mm + np.uint16(3000),
    ],
    ids=["metres", "eighths", "offset"],
)
def test_unit_and_offset_leave_the_patch_alone(save):
    depth, _ = scene()
    assert np.abs(find_depth_hand(save(depth)).patch - find_depth_hand(depth).patch).mean() < 0.01


def test_near_bright_gives_the_same_hand():
    """Not the same patch to the pixel: the depth's quantiles are counted from the other end."""
    depth, _ = scene()
    dark, bright = find_depth_hand(depth), find_depth_hand(4000 - depth)
    np.testing.assert_allclose(bright.box, dark.box, atol=1)
    assert np.corrcoef(bright.patch.ravel(), dark.patch.ravel())[0, 1] > 0.98


def test_near_overrules_the_polarity():
    depth, _ = scene()
    assert find_depth_hand(depth, "dark").box == find_depth_hand(depth).box
    wrong = find_depth_hand(depth, "bright")
    assert wrong is None or wrong.box != find_depth_hand(depth).box


@pytest.mark.parametrize("invalid", [np.nan, np.inf, -np.inf, -1, 1e300, 32001, 65535])
def test_every_word_for_invalid_reads_as_zero(invalid):
    depth = np.random.default_rng(0).uniform(500, 900, (60, 80))
    depth[:20] = invalid
    surface = read_surface(depth)
    assert not surface.depth[:20].any()
    assert surface.depth[20:].all()


def test_ringing_around_invalid_pixels_is_invalid_too():
    rng = np.random.default_rng(0)
    grey = rng.integers(30, 200, (96, 96)).astype(np.uint8)
    grey[:, :30] = rng.integers(0, 4, (96, 30))
    assert not read_surface(grey).depth[:, :30].any()
    lossless = np.where(grey < 4, 0, grey).astype(np.uint8)
    lossless[:, 60:] = 3
    assert read_surface(lossless).depth[:, 60:].all()


@pytest.mark.parametrize("name", EMPTY)
def test_an_empty_frame_has_no_hand(name):
    assert find_depth_hand(EMPTY[name]) is None


def test_any_crop_gives_a_valid_hand_or_none():
    rng = np.random.default_rng(0)
    depth, _ = scene()
    for _ in range(150):
        top, left = rng.integers(0, (200, 260))
        crop = depth[top : top + rng.integers(1, 140), left : left + rng.integers(1, 140)]
        crop = crop * (rng.random(crop.shape) > rng.random() ** 3)
        hand = find_depth_hand(crop)
        assert ("Patch" in stage_pictures(Frame(crop, "depth"), 1)) == (hand is not None)
        if hand is not None:
            x, y, width, height = hand.box
            assert 0 <= x < x + width <= crop.shape[1] and 0 <= y < y + height <= crop.shape[0]
            assert hand.patch.dtype == np.float32 and 0 <= hand.patch.min() <= hand.patch.max() <= 1


def test_the_stages_show_less_and_less():
    depth, mask = scene()
    stages = stage_pictures(Frame(depth, "depth"), 1)
    assert list(stages) == ["Depth", "Foreground", "Hand region", "Patch", "HOG"]
    foreground = stages["Foreground"].any(axis=2)
    assert foreground[mask].mean() > 0.95
    assert foreground[depth > 1400].mean() < 0.01


def test_the_cut_falls_between_the_hand_and_what_is_behind_it():
    offsets = np.concatenate([np.linspace(-20, 45, 300), np.linspace(75, 140, 900)]).astype(np.float32)
    assert 45 < emptiest(offsets, 1.0, 40.0, 100.0, 170.0) < 75
    assert emptiest(offsets, -1.0, 40.0, 100.0, 170.0) == pytest.approx(100, rel=0.1)
