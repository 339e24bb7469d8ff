from collections import Counter

import numpy as np
import pytest
from hands.plain_scenes import EMPTY, box_of, scene

from gesture.hands import depth
from gesture.hands.depth.network import Networks, load_networks
from gesture.hands.hand import Hands
from gesture.sources.frame import Frame

FPS = 30


@pytest.fixture
def calls(monkeypatch):
    counts = Counter()

    def counted(name):
        def run(batch):
            counts[name] += 1
            return getattr(load_networks(), name)(batch)

        return run

    monkeypatch.setattr(depth, "load_networks", lambda: Networks(counted("detector"), counted("cutter")))
    return counts


def followed(frames, limit=1):
    hands = Hands()
    for index, pixels in enumerate(frames):
        hands = depth.find(Frame(pixels, "depth", time=index / FPS), limit=limit, previous=hands)
        yield hands


def is_at(hand, mask):
    return np.allclose(hand.box, box_of(mask), atol=10)


@pytest.mark.parametrize("save", [lambda mm: mm, lambda mm: 4000 - mm], ids=["near dark", "near bright"])
@pytest.mark.parametrize("limit", [1, 2])
def test_a_moving_hand_is_followed_by_the_cutter_alone(calls, save, limit):
    frames, masks = zip(*(scene(roll=step / 20, place=(6 * step, 0, 600)) for step in range(8)), strict=True)
    steps = followed(map(save, frames), limit)
    next(steps)
    calls.clear()
    assert all(is_at(hand, mask) for (hand,), mask in zip(steps, masks[1:], strict=True))
    assert calls == {"cutter": 7}


def test_a_hand_that_jumps_is_found_in_the_same_frame():
    (left, _), (right, mask) = (scene("four", place=(x, 0, 600)) for x in (-170, 170))
    *_, (hand,) = followed([left, left, right])
    assert is_at(hand, mask)


def test_a_hand_that_leaves_is_dropped_at_once():
    frame, _ = scene()
    assert [len(hands) for hands in followed([frame, frame, EMPTY["bare wall"]])] == [1, 1, 0]


def test_a_raised_hand_takes_over_from_one_that_rests():
    (resting, _), (raised, mask) = scene("fist", 2, place=(-150, 60, 600)), scene(place=(150, 0, 600))
    *_, (hand,) = followed([resting] * 2 + [np.minimum(resting, raised)] * (FPS // 3))
    assert is_at(hand, mask)


def test_of_two_raised_hands_the_first_is_kept():
    (first, mask), (second, _) = scene(place=(-150, 0, 610)), scene(place=(150, 0, 590))
    assert all(is_at(hand, mask) for (hand,) in followed([first] + [np.minimum(first, second)] * FPS))


def test_a_second_hand_joins_within_a_third_of_a_second():
    (first, first_mask), (second, second_mask) = scene(place=(-150, 0, 600)), scene(place=(150, 0, 600))
    *_, hands = followed([first] + [np.minimum(first, second)] * (FPS // 3), limit=2)
    assert [is_at(*pair) for pair in zip(hands, (first_mask, second_mask), strict=True)] == [True, True]


def test_an_empty_scene_is_searched_thoroughly_only_now_and_then(calls):
    passes = []
    for _ in followed([EMPTY["bare wall"]] * 7):
        passes.append(calls.pop("detector"))
    assert passes == [8, 2, 2, 2, 2, 8, 2]


def test_a_hand_that_takes_a_thorough_search_is_found_within_a_fifth_of_a_second():
    frame, mask = scene(place=(0, 0, 2900), wall=3600)
    steps = list(followed([EMPTY["bare wall"]] + [frame] * (FPS // 5)))
    assert not steps[1]
    assert is_at(steps[-1][0], mask)
