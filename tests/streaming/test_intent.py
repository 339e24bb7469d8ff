"""Which hands are taken to mean their gesture."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hands.plain_scenes import scene
from streaming.staged import FRAME, events_in, hand, played

from gesture import Recognizer
from gesture.model.directions import Directions
from gesture.streaming.intent import NOT_AS_TAUGHT, NOT_CLEAR, NOT_RAISED, NOT_UPRIGHT, TURNED_AWAY

SKIN, WALL = (110, 140, 200), (160, 120, 90)


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load()


def picture_of(one, behind=WALL):
    pixels = np.full((200, 400, 3), behind, np.uint8)
    fingers = [
        np.rint(one.joints[[0, *range(base, base + 4)], :2]).astype(np.int32) for base in range(1, 21, 4)
    ]
    return replace(FRAME, pixels=cv2.polylines(pixels, fingers, False, SKIN, 8))


@pytest.fixture
def steps(monkeypatch, recognizer):
    def play(hands, behind=WALL, model=recognizer, **options):
        return played(monkeypatch, model, hands, picture=picture_of(hands[-1], behind), **options)

    return play


@pytest.mark.parametrize(
    ("pose", "hint"),
    [
        ({}, None),
        ({"degrees": -60}, None),
        ({"degrees": 20, "facing": 0.75}, None),
        ({"degrees": 50, "facing": None}, None),
        ({"degrees": 50, "facing": 0.75}, NOT_UPRIGHT),
        ({"degrees": 90}, NOT_UPRIGHT),
        ({"degrees": -90, "facing": None}, NOT_UPRIGHT),
        ({"degrees": 170}, NOT_RAISED),
        ({"facing": 0.1}, TURNED_AWAY),
        ({"degrees": 55, "facing": -0.9}, TURNED_AWAY),
    ],
    ids=str,
)
def test_a_gesture_is_entered_or_the_step_says_what_to_change(steps, pose, hint):
    hands = [hand("five", **pose)] * 30
    *_, last, _ = shown = steps(hands)
    assert (events_in(shown), last.hint) == ([] if hint else ["5"], hint)
    assert last.ignored_for == pytest.approx(2.9 if hint else 0)
    assert (last.predictions[0].label, last.predictions[0].message) == ("5", hint)
    assert events_in(steps(hands, raised=False)) == ["5"]


def test_a_hand_that_shows_no_gesture_gets_no_hint(steps):
    assert {step.hint for step in steps([hand("fist", facing=0)] * 20)} == {None}


@pytest.mark.parametrize("facing", [-0.9, 0.55], ids=["back", "slanted palm"])
def test_a_doubted_hand_counts_after_a_second_and_then_counts_on_at_the_usual_pace(steps, facing):
    hands = [hand(form, y=100, facing=facing) for form in ["index+middle"] * 40 + ["index"] * 7]
    times = [event.time for step in steps(hands) for event in step.events]
    assert times == pytest.approx([1.05, 4.45], abs=0.16)
    assert events_in(steps(hands[:8])) == []


def test_a_back_counts_only_if_it_was_just_raised(steps):
    back = [hand("index+middle", y=100, facing=-0.9)] * 15
    assert events_in(steps([hand("fist", y=100, facing=0)] * 30 + back)) == []
    assert events_in(steps([hand("fist", y=180, facing=0)] * 30 + back)) == ["2"]


def test_a_finger_on_a_cheek_is_no_digit_but_a_palm_before_a_face_is(steps):
    back, palm = [hand("index", y=100, facing=-0.9)] * 20, [hand("index", y=100)] * 20
    assert [events_in(steps(*each)) for each in [(back, WALL), (back, SKIN), (palm, SKIN)]] == [
        ["1"],
        [],
        ["1"],
    ]


def test_a_back_that_could_be_of_either_hand_is_too_hard_to_read(steps):
    assert events_in(steps([hand("five", y=100, facing=-0.9, side=None)] * 20)) == []


def test_a_back_does_not_become_a_palm_when_its_side_is_in_doubt(steps):
    doubted = [hand("five", facing=0.9, side=None)] * 20
    assert events_in(steps([hand("five", facing=-0.9)] * 2 + doubted)) == []
    assert events_in(steps([hand("five", facing=0.9)] * 2 + doubted)) == ["5"]


def test_a_held_gesture_may_stray_and_is_released_when_it_is_put_down(steps):
    upright, strayed, resting = hand("five"), hand("five", facing=0.5), hand("five", degrees=70, facing=-0.7)
    shown = steps(([upright] * 10 + [strayed] * 10) * 2 + [resting] * 10)
    assert events_in(shown) == ["5"]
    assert [int(step.time) for step in shown if step.released] == [4]


def test_a_fist_may_lean_less_than_an_open_hand(steps):
    signs = Recognizer.load("signs")
    assert [events_in(steps([hand("fist", degrees=lean)] * 10, model=signs)) for lean in (30, 60)] == [
        ["fist"],
        [],
    ]


def test_a_fist_that_ends_a_digit_is_entered_only_if_it_stays(steps):
    signs, two, fist = Recognizer.load("signs"), [hand("index+middle")] * 10, [hand("fist")]
    assert events_in(steps(two + fist * 10, model=signs)) == ["2"]
    assert events_in(steps(fist * 7 + two + fist * 16, model=signs)) == ["fist", "2", "fist"]


def test_a_thumb_counts_from_either_side_but_not_on_a_hanging_hand(steps, monkeypatch):
    signs = Recognizer.load("signs")
    monkeypatch.setattr("gesture.model.directions.pointing", lambda hand: 0.0)
    monkeypatch.setattr("gesture.streaming.intent.pointing", lambda hand: 0.0)
    poses = [(70, 0.9), (70, -0.9), (160, 0.9)]
    came = [events_in(steps([hand("thumb", 100, 50, *pose)] * 10, model=signs)) for pose in poses]
    assert came == [["thumbs_up"], ["thumbs_up"], []]
    assert events_in(steps([hand("thumb", 100, 50, 70, side=None)] * 10, model=signs)) == []


def test_a_taught_gesture_counts_as_it_was_taught_and_in_no_other_way(steps, recognizer):
    directions = {"2": Directions((180,), facing=(-1.0, -0.9))}
    taught = Recognizer({"colour": replace(recognizer.classifiers["colour"], directions=directions)})
    assert events_in(steps([hand("index+middle", degrees=180, facing=-1)] * 10, model=taught)) == ["2"]
    turned = steps([hand("index+middle", degrees=180, facing=0.2)] * 10, model=taught)
    assert (events_in(turned), turned[-2].hint) == ([], NOT_AS_TAUGHT)


@pytest.mark.parametrize(("gap", "hint"), [(10, NOT_CLEAR), (200, None)])
def test_in_depth_a_finger_must_stand_clear_of_the_head(recognizer, gap, hint):
    depth, mask = scene("index", place=(0, 0, 900))
    rows, columns = np.nonzero(mask)
    y, x = np.indices(depth.shape)
    head = (np.hypot(x - columns[rows.argmin()], y - rows.min() + 8) < 26) & ~mask
    depth[head] = np.median(depth[mask]) + gap + 20
    *_, last, _ = shown = list(recognizer.stream(10).steps([depth] * 15))
    assert last.predictions[0].label == "1"
    assert (events_in(shown), last.hint) == ([] if hint else ["1"], hint)
