"""The faults of sensors and files that the depth networks learn from."""

import numpy as np
import pytest
from hands.plain_scenes import scene

from gesture.render.encoding import as_video
from gesture.render.range_faults import lose_what_is_close, wrap
from gesture.render.surroundings import FAR

SEEDS = range(20)


@pytest.fixture(scope="module")
def shown():
    depth, mask = scene(wall=2500)
    return depth.astype(np.float32), mask


def test_wrapping_keeps_the_hand_and_often_puts_the_wall_before_it(shown):
    depth, mask = shown
    walls = []
    for seed in SEEDS:
        wrapped = depth.copy()
        wrap(wrapped, 600, np.random.default_rng(seed))
        np.testing.assert_array_equal(wrapped[mask], depth[mask])
        walls.append(wrapped[0, 0])
    assert max(walls) < 2500 and np.mean(np.array(walls) < 600) > 0.3


def test_a_close_hand_loses_its_depth_only_where_the_hole_would_show(shown):
    depth, mask = shown
    hand, refused = np.where(mask, depth, FAR), 0
    for seed in SEEDS:
        walled, alone = depth.copy(), depth * mask
        assert lose_what_is_close(walled, hand, 600, np.random.default_rng(seed))
        assert np.mean(np.abs(walled - depth)[mask] < 20) < 0.1 and walled[0, 0] == depth[0, 0]
        if not lose_what_is_close(alone, hand, 600, np.random.default_rng(seed)):
            np.testing.assert_array_equal(alone, depth * mask)
            refused += 1
        assert alone.any()
    assert 0 < refused < len(SEEDS)


def test_video_makes_the_hand_dark_and_at_times_as_dark_as_invalid(shown):
    depth, mask = shown
    frames = [as_video(depth, 600, np.random.default_rng(seed))[0] for seed in SEEDS]
    hands = np.array([np.median(frame[mask]) for frame in frames])
    assert all(frame.dtype == np.uint8 and frame[0, 0] > 130 for frame in frames)
    assert hands.max() < 120 and hands.min() <= 8
