"""Held gestures from scripted predictions, at frame rates from a slow laptop's to a fast camera's."""

import pytest

from gesture import Prediction
from gesture.streaming.hold import Hold
from gesture.streaming.options import WatchOptions

LABELS = ["1", "2", "3", "other"]
rates = pytest.mark.parametrize("fps", [5, 10, 30, 90])


def seen(shape, x=0):
    """`shape` is a label, probabilities by label, or None for no hand."""
    if shape is None:
        return Prediction(status="no_hand")
    probabilities = dict.fromkeys(LABELS, 0.0) | (shape if isinstance(shape, dict) else {shape: 1.0})
    best = max(probabilities, key=probabilities.get)
    named = best != "other" and probabilities[best] >= 0.5
    return Prediction(
        status="ok" if named else "unknown",
        label=best if named else None,
        probabilities=probabilities,
        box=(x, 0, 60, 100),
    )


def events(script, fps, speed=0):
    """`script` holds shapes and their seconds. The hand moves `speed` of its lengths a second."""
    shapes = [shape for shape, seconds in script for _ in range(round(seconds * fps))]
    hold = Hold(WatchOptions())
    steps = [hold.step(i / fps, seen(shape, round(100 * speed * i / fps))) for i, shape in enumerate(shapes)]
    return [event for event in steps if event]


@rates
@pytest.mark.parametrize(
    ("script", "expected"),
    [
        pytest.param([("2", 30)], "2", id="held for long"),
        pytest.param([(None, 1), ("1", 0.3), ("2", 0.3), ("3", 1), ("2", 0.3), (None, 1)], "3", id="passing"),
        pytest.param([("1", 1), ("2", 1), ("1", 1)], "121", id="changed in place"),
        pytest.param([("2", 1), (None, 0.6), ("2", 1)], "22", id="lowered"),
        pytest.param([("2", 1), ("other", 0.6), ("2", 1)], "22", id="fist between"),
        pytest.param([("2", 1), (None, 0.2), ("2", 1), ("3", 0.2), ("2", 1)], "2", id="glitches"),
        pytest.param([("2", 1), ({"2": 0.4, "other": 0.6}, 2), ("2", 1)], "2", id="wavering"),
        pytest.param([({"1": 0.45, "2": 0.4, "3": 0.15}, 3)], "", id="unsure"),
        pytest.param([("other", 3), (None, 3)], "", id="no gesture"),
    ],
)
def test_one_event_for_each_held_gesture(script, expected, fps):
    assert "".join(event.label for event in events(script, fps)) == expected


@rates
def test_the_event_comes_after_about_half_a_second(fps):
    (event,) = events([(None, 2), ("3", 2)], fps)
    assert 2.39 <= event.time <= 2.6
    assert event.confidence > 0.95


@rates
def test_a_travelling_hand_holds_nothing_but_a_drifting_one_does(fps):
    assert events([("1", 2)], fps, speed=2) == []
    assert len(events([("1", 5)], fps, speed=0.5)) == 1


def test_one_frame_after_a_stall_is_no_hold():
    hold = Hold(WatchOptions())
    assert [hold.step(0, seen(None)), hold.step(10, seen("1")), hold.step(10.1, seen(None))] == [None] * 3


def test_a_clock_that_starts_again_does_no_harm():
    hold = Hold(WatchOptions())
    assert sum(hold.step(i % 20 / 10, seen("1")) is not None for i in range(60)) == 1
    assert hold.probabilities["1"] == pytest.approx(1)
