"""Rendered stills that each need one step of the search, and are missed without it."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hands.plain_scenes import EMPTY, box_of, hands_in, scene
from rendered_photos import photo_of, photos_of, webcam_frame

from gesture import Recognizer
from gesture.hands import finder_for
from gesture.sources.frame import Frame
from gesture.tracking.search import find_poses, non_max_suppression


def places(pixels, **options):
    return [hand.centre[0] for hand in hands_in(pixels, **options)]


@pytest.mark.parametrize("form", ["five", "index+middle"])
def test_a_hand_before_a_body_that_passes_for_a_hand_gets_a_closer_look(form):
    hand = np.pad(scene(form, place=(0, 0, 1400), wall=5000)[0], ((120,), (160,)), constant_values=5000)
    y, x = np.indices(hand.shape)
    trunk, head = np.hypot((x - 320) / 40, (y - 300) / 64), np.hypot((x - 320) / 16, (y - 224) / 20)
    bulge = np.sqrt((1 - np.minimum(trunk, head) ** 2).clip(0))
    (found,) = hands_in(np.minimum(hand, np.where(bulge, 1820 - 120 * bulge, 5000)).astype(np.uint16))
    assert (abs(found.centre[0] - 320) < 15, found.box[3] < 70) == (True, True)


@pytest.mark.parametrize(("form", "inset"), [("fist", 8), ("flat", 5)])
def test_a_hand_that_overfills_a_crop_is_found(form, inset):
    depth, mask = scene(form, place=(0, 0, 700))
    x, y, width, height = box_of(mask)
    assert hands_in(depth[y + inset : y + height - inset, x + inset : x + width - inset])


@pytest.mark.parametrize("distance", [2100, 2300])
def test_a_far_hand_is_found_in_a_wide_frame_too(distance):
    depth, _ = scene("index+middle", place=(0, 0, distance), wall=4000)
    assert places(np.hstack([EMPTY["bare wall"] + 2000, depth])) == [pytest.approx(480, abs=10)]


def beside_a_recess(form, distance, recess):
    """A hand on the left, and on the right a dent in the wall that is a hand if near is bright."""
    hand, _ = scene(form, place=(-distance // 4, 0, distance), wall=3000)
    dent, _ = scene(place=(recess // 4, 0, recess), wall=3000)
    return (hand.astype(int) + 3000 - dent).astype(np.uint16)


@pytest.mark.parametrize("distance", [1500, 2400])
def test_where_either_polarity_gives_a_hand_near_is_rather_dark(distance):
    assert [x < 160 for x in places(beside_a_recess("fist", distance, 2400))] == [True]


def test_two_hands_have_one_polarity():
    assert [x < 160 for x in places(beside_a_recess("five", 600, 600), limit=2)] == [True]


@pytest.mark.parametrize("wall", [560, 1500])
def test_a_near_bright_hand_that_only_the_wrong_polarity_proposes_is_turned_round(wall):
    depth, _ = scene("fist", 3, wall, place=(0, 0, 500))
    assert hands_in(4000 - depth[90:150, 130:190])


def test_clutter_is_no_second_hand():
    hand, _ = scene(place=(-100, 0, 600))
    fist, _ = scene("fist", place=(200, 0, 900), wall=1500)
    for seed in range(4):
        noise = np.random.default_rng(seed).normal(0, 320, hand.shape) * (np.arange(320) > 180)
        assert [
            x < 160 for x in places((np.minimum(hand, fist) + noise).clip(1).astype(np.uint16), limit=2)
        ] == [True]


@pytest.mark.parametrize(
    ("digit", "photo", "left", "side", "quarters"),
    [
        pytest.param("1", 0, 53, 86, 2, id="a faint palm"),
        pytest.param("4", 0, 81, 66, 0, id="a widened palm"),
        pytest.param("1", 1, 3, 66, 0, id="a second reading"),
        pytest.param("2", 2, 348, 81, 2, id="an end of the frame"),
    ],
)
def test_a_photo_that_needs(hand_networks, digit, photo, left, side, quarters):
    turned = np.ascontiguousarray(np.rot90(photos_of(digit)[photo], quarters))
    assert Recognizer.load().predict(webcam_frame((turned, left, side))).label == digit


def test_fingers_that_pass_for_a_small_hand_are_no_second_one(hand_networks):
    (hand,), _ = find_poses(finder_for(Frame(photos_of("5")[0], "colour"), 1), 1, doubtful=False)
    tip = hand.landmarks.joints[11]
    joints = (hand.landmarks.joints - hand.landmarks.joints[0]) / 4 + tip
    palm = replace(hand.palm, x=tip[0], y=tip[1], radius=hand.palm.radius / 4)
    fingers = replace(hand, palm=palm, landmarks=replace(hand.landmarks, joints=joints))
    assert non_max_suppression([hand, fingers], mixes_variants=True) == [hand]


def test_a_hand_that_hangs_does_not_end_the_search_for_a_far_one_that_is_raised(hand_networks):
    room = np.full((1080, 1920, 3), 140, np.uint8)
    room[500:600, 700:800] = cv2.resize(photo_of("5"), (100, 100), interpolation=cv2.INTER_AREA)[::-1]
    assert places(room) == [pytest.approx(750, abs=30)]
    room[50:150, 1750:1850] = room[500:600, 700:800][::-1]
    assert places(room) == [pytest.approx(1800, abs=30)]
