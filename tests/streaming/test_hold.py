"""Held gestures from scripted probabilities, at frame rates from a slow laptop's to a fast camera's."""

from dataclasses import replace
from itertools import count

import pytest

from gesture.streaming.evidence import Sighting
from gesture.streaming.hold import Hold
from gesture.streaming.options import DEFAULTS, WatchOptions
from gesture.tracking.path import Path, Point

LABELS = ["1", "2", "3", "5", "fist", "other"]
LENGTH = 100
rates = pytest.mark.parametrize("fps", [5, 10, 30, 90])


def seen(shape, x=0, speed=0.0, track=1):
    """`shape` is a label, probabilities by label, or None for no hand."""
    if shape is None:
        return []
    probabilities = dict.fromkeys(LABELS, 0.0) | (shape if isinstance(shape, dict) else {shape: 1.0})
    return [Sighting(track, probabilities, (round(x), 0, 60, LENGTH), speed)]


def played(script, fps):
    """A script holds shapes with their seconds, and perhaps the hand's speed in its own lengths a second."""
    x, path, ticks = 0, Path(), count()
    for shape, seconds, *speed in script:
        for _ in range(round(seconds * fps)):
            x, time = x + LENGTH * sum(speed) / fps, next(ticks) / fps
            if shape:
                path.add(Point(time, (x, 0), LENGTH))
            yield shape, x, path.speed


def events_of(frames, fps, carried=None, **options):
    hold, chosen = Hold(carried), WatchOptions(**options)
    steps = [hold.step(i / fps, sightings, chosen) for i, sightings in enumerate(frames)]
    return [event for event in steps if event]


def events(script, fps, **options):
    return events_of([seen(*frame) for frame in played(script, fps)], fps, **options)


def two_handed(left, right, fps, **options):
    """The finder gives the hands in either order."""
    pairs = enumerate(zip(played(left, fps), played(right, fps), strict=False))
    frames = [
        (seen(*one) + seen(other, x + 300, speed, 2))[:: (-1) ** i] for i, (one, (other, x, speed)) in pairs
    ]
    return events_of(frames, fps, hands=2, **options)


def labels(held):
    return " ".join(event.label for event in held)


def test_a_gesture_that_comes_up_as_a_blur_counts_as_formed_on_the_way():
    def entered(blurred):
        (sighting,) = seen("2")
        return labels(events_of([[], [replace(sighting, came_up_blurred=blurred)]] + [[sighting]] * 5, 20))

    assert (entered(True), entered(False)) == ("2", "")


@rates
@pytest.mark.parametrize(
    ("script", "expected"),
    [
        pytest.param([("2", 30)], "2", id="held for long"),
        pytest.param([(None, 1), ("1", 0.3), ("2", 0.3), ("3", 1), ("2", 0.3), (None, 1)], "3", id="passing"),
        pytest.param([("1", 1), ("2", 1), ("1", 1)], "1 2 1", id="changed in place"),
        pytest.param([("2", 1), (None, 0.6), ("2", 1)], "2 2", id="lowered"),
        pytest.param([("2", 1), ("other", 0.6), ("2", 1)], "2 2", id="fist between"),
        pytest.param([("2", 1), (None, 0.2), ("2", 1), ("3", 0.2), ("2", 1)], "2", id="glitches"),
        pytest.param([("2", 1), ({"2": 0.4, "other": 0.6}, 2), ("2", 1)], "2", id="wavering"),
        pytest.param([({"1": 0.45, "2": 0.4, "3": 0.15}, 3)], "", id="unsure"),
        pytest.param([("other", 3), (None, 3)], "", id="no gesture"),
        pytest.param([("1", 2, 2)], "", id="travelling"),
        pytest.param([("1", 5, 0.5)], "1", id="drifting"),
        pytest.param([("5", 0.4, 3), ("5", 0.4, -3)] * 5, "", id="waving"),
        pytest.param([("1", 0.2), ("other", 0.2), (None, 0.2)] * 20, "", id="misread now and then"),
    ],
)
def test_one_event_for_each_held_gesture(script, expected, fps):
    assert labels(events(script, fps)) == expected


@pytest.mark.parametrize("fps", [10, 30, 90])
def test_a_digit_of_six_tenths_of_a_second_counts_though_the_hand_is_still_arriving(fps):
    script = [(None, 1), ("other", 0.2, 4), ("3", 0.1, 2), ("3", 0.2, 1), ("3", 0.3, 0.3), ("other", 0.2, -4)]
    assert labels(events(script, fps)) == "3"


@rates
def test_the_event_comes_within_half_a_second(fps):
    (event,) = events([(None, 2), ("3", 2)], fps)
    assert 2.25 <= event.time <= 2.5
    assert event.confidence > 0.9


@rates
def test_hold_sets_the_time(fps):
    (event,) = events([("2", 1.2), (None, 1), ("3", 2)], fps, hold=1.5)
    assert (event.label, event.time) == ("3", pytest.approx(3.7, abs=1.1 / fps))
    assert labels(events([(None, 1), ("1", 0.4), ("2", 0.4)], fps, hold=0)) == "1 2"


@pytest.mark.parametrize("fps", [10, 30])
def test_a_hand_that_rests_in_a_near_shape_is_not_entered_by_a_run_of_misreadings(fps):
    resting, misread = {"other": 0.85, "1": 0.15}, {"1": 0.9, "other": 0.1}
    assert labels(events([(resting, 2), (misread, 0.7), (resting, 1)], fps)) == ""
    assert labels(events([("other", 2), (misread, 0.7), (resting, 1)], fps)) == "1"
    assert labels(events([(resting, 2), ("1", 0.7), (resting, 1)], fps)) == "1"


@pytest.mark.parametrize("fps", [10, 30])
def test_a_doubtful_gesture_takes_longer(fps):
    doubtful = {"2": 0.6, "other": 0.4}
    assert [labels(events([(doubtful, seconds)], fps)) for seconds in (0.7, 1.5)] == ["", "2"]


@pytest.mark.parametrize("fps", [10, 30])
def test_pauses_between_moves_do_not_add_up_to_a_hold(fps):
    assert labels(events([("5", 0.8), ("5", 0.5, 3), ("5", 0.8), ("5", 0.5, -3)] * 3, fps, hold=1.2)) == ""


@pytest.mark.parametrize("fps", [10, 30])
def test_a_moving_hand_does_not_lose_all_its_evidence_at_once(fps):
    steady, nudged = ([("5", 1), ("5", 0.1, speed), ("5", 2)] for speed in (0, 2.6))
    assert events(nudged, fps, hold=1.5)[0].time < events(steady, fps, hold=1.5)[0].time + 0.85


def test_a_hand_that_gets_a_new_track_is_not_entered_again():
    assert labels(events_of([seen("2", track=1)] * 10 + [seen("2", track=2)] * 10, 10)) == "2"


def test_min_confidence_sets_how_sure_it_must_be():
    script = [({"2": 0.8, "other": 0.2}, 2), ({"3": 0.45, "2": 0.3, "other": 0.25}, 2), ("5", 2)]
    entered = [labels(events(script, 10, min_confidence=least)) for least in (0.4, 0.5, 0.9, 1)]
    assert entered == ["2 3 5", "2 5", "5", "5"]


def test_a_gesture_that_only_leaves_out_still_parts_two_others():
    assert labels(events([("1", 1), ("2", 1), ("1", 1), ("3", 1)], 10, only="1,3")) == "1 1 3"


def test_one_frame_after_a_stall_is_no_hold():
    hold = Hold()
    frames = [(0, None), (0.1, "1"), (10, "1"), (10.1, None)]
    assert [hold.step(time, seen(shape), DEFAULTS) for time, shape in frames] == [None] * 4


def test_a_camera_of_one_frame_a_second_still_enters():
    assert labels(events([("2", 4), (None, 3), ("2", 4)], 1)) == "2 2"


def test_a_clock_that_starts_again_does_no_harm():
    hold = Hold()
    assert sum(hold.step(i % 20 / 10, seen("1"), DEFAULTS) is not None for i in range(60)) == 1
    assert hold.readings[0].probabilities["1"] == pytest.approx(1)


DOWN = (None, 3)


@rates
@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        pytest.param([("5", 3)], [("2", 3)], "7", id="together"),
        pytest.param([("5", 3)], [("5", 3)], "10", id="ten"),
        pytest.param([("fist", 3)], [("2", 3)], "fist+2", id="not both digits"),
        pytest.param([("5", 4)], [(None, 0.8), ("2", 3)], "7", id="one raised first"),
        pytest.param([("5", 4)], [(None, 0.8), ("other", 0.6, 2), ("2", 2)], "7", id="one on its way"),
        pytest.param([("5", 2.6), DOWN], [("2", 2), DOWN], "7", id="one lowered first"),
        pytest.param([("5", 6)], [("2", 2), (None, 4)], "7 5", id="one kept up"),
        pytest.param([("5", 6)], [(None, 3), ("2", 3)], "5 7", id="one added later"),
        pytest.param([("5", 4)], [("1", 2), ("2", 2)], "6 7", id="counting on"),
        pytest.param([("2", 2), ("3", 3)], [("2", 2.6), ("3", 3)], "4 6", id="both change, one first"),
        pytest.param([("5", 2), (None, 1), ("5", 2)], [("2", 2), (None, 1), ("2", 2)], "7 7", id="again"),
        pytest.param([("5", 5)], [("2", 2), (None, 1), ("2", 2)], "7 7", id="one again"),
        pytest.param([("5", 5)], [("2", 2), (None, 0.2), ("2", 2)], "7", id="one lost for a moment"),
        pytest.param([("3", 3)], [DOWN], "3", id="alone"),
        pytest.param([("3", 3)], [("other", 3)], "3", id="beside a resting hand"),
        pytest.param([("3", 0.6), DOWN], [DOWN], "3", id="alone and brief"),
        pytest.param([("1", 0.8), ("2", 0.8), ("3", 0.8), DOWN], [DOWN] * 2, "1 2 3", id="counting alone"),
        pytest.param([("3", 1), (None, 1), ("3", 1), DOWN], [DOWN] * 2, "3 3", id="alone, twice"),
    ],
)
def test_two_hands_enter_what_they_show_together(left, right, expected, fps):
    assert labels(two_handed(left, right, fps)) == expected


def test_a_two_handed_event_names_each_hand_and_boxes_both():
    (event,) = two_handed([("5", 1)], [("2", 1)], 10)
    assert (event.hands, event.box, event.time) == (("5", "2"), (0, 0, 360, 100), pytest.approx(0.4, abs=0.1))
    assert two_handed([DOWN], [("2", 3)], 10)[0].record()["hands"] == ["2"]
    assert "hands" not in events([("2", 1)], 10)[0].record()


def test_only_goes_by_the_sum():
    assert labels(two_handed([("5", 6)], [("1", 2), ("2", 2), ("3", 2)], 10, only="7")) == "7"


@rates
@pytest.mark.parametrize(
    ("script", "entered"),
    [
        ([("2", 5)], ""),
        ([(None, 0.6), ("2", 5)], ""),
        ([(None, 1.4), ("2", 1)], "2"),
        ([("2", 1), (None, 0.8), ("2", 1)], "2"),
        ([("3", 0.8), ("2", 1)], "3 2"),
    ],
)
def test_a_gesture_from_before_a_break_counts_again_only_after_it_was_lowered(fps, script, entered):
    assert labels(events(script, fps, carried="2")) == entered


def test_two_hands_and_a_long_hold_are_carried_over_a_break_too():
    assert two_handed([("5", 4)], [(None, 0.4), ("2", 3.6)], 10, carried="7") == []
    assert events([("2", 5)], 10, carried="2", hold=3) == []


def test_with_no_least_confidence_an_empty_room_still_shows_nothing():
    hold = Hold()
    for tick in range(20):
        hold.step(tick / 10, seen("2" if tick < 10 else None), WatchOptions(min_confidence=0))
    assert [reading.label for reading in hold.readings] == [None]
