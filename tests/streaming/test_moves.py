"""Swipes, slides and the dial, from scripted paths. Places are in hand lengths, as the picture shows them."""

import numpy as np
import pytest
from streaming.staged import LENGTH, events_in, hand, played

from gesture import Recognizer

rates = pytest.mark.parametrize("fps", [10, 30])


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load()


def line(fps, *stops):
    """From (0, 0) to each (x, y, seconds) in turn, with the least jerk."""
    places = [np.zeros(2)]
    for *end, seconds in stops:
        share = np.linspace(0, 1, round(seconds * fps) + 1)[1:, None]
        places += list(places[-1] + (end - places[-1]) * share**3 * (10 - 15 * share + 6 * share**2))
    return np.array(places)


def circle(fps, turns, radius=0.9, period=1.5, squeeze=1.0):
    """Clockwise in the picture, from (0, 0)."""
    angles = np.sign(turns) * np.arange(abs(turns) * period * fps) * 2 * np.pi / (period * fps)
    return radius * np.column_stack([np.sin(angles), squeeze * (1 - np.cos(angles))])


@pytest.fixture
def moved(monkeypatch, recognizer):
    def play(places, fps, form="five", jitter=0.01, pose=None, **options):
        noisy = LENGTH * (places + np.random.default_rng(0).normal(0, jitter, places.shape))
        hands = [None if np.isnan(x) else hand(form, x, y, **pose or {}) for x, y in noisy]
        return events_in(played(monkeypatch, recognizer, hands, fps, **{"moves": True} | options))

    return play


@rates
def test_a_swipe_goes_by_the_persons_own_left_and_enters_no_digit(moved, fps):
    places = line(fps, (0, 0, 0.2), (2, 0, 0.5), (2, 0, 2))
    assert (moved(places, fps), moved(-places, fps)) == (["swipe_left"], ["swipe_right"])
    assert moved(places, fps, mirrored=True) == ["swipe_right"]
    assert moved(places, fps, moves=False) == ["5"]
    assert moved(places, fps, only=["swipe_right"]) == []


@rates
def test_bringing_the_hand_back_is_no_swipe_unless_it_was_lowered(moved, fps):
    out_and_back = [(2, 0, 0.5), (2, 0, 0.2), (0, 0, 0.5), (0, 0, 0.2)]
    assert moved(line(fps, *out_and_back * 2), fps) == ["swipe_left"] * 2
    lowered = line(fps, (2, 0, 0.5), (2, 1.5, 0.4), (2, 0, 0.4), (0, 0, 0.5))
    assert moved(lowered, fps) == ["swipe_left", "swipe_right"]


@rates
def test_a_swipe_survives_a_lost_middle_and_a_hand_that_vanishes_at_its_end(moved, fps):
    places = line(fps, (2.5, 0, 0.6), (2.5, 0, 1))
    places[(abs(places[:, 0] - 1.25) < 0.7) | (places[:, 0] > 2.45)] = np.nan
    assert moved(places, fps) == ["swipe_left"]


@pytest.mark.parametrize(
    ("stop", "hand_is"),
    [
        ((0.8, 0, 0.3), {}),
        ((0, -2, 0.5), {}),
        ((2, -2, 0.5), {}),
        ((2, 0, 0.5), {"form": "fist"}),
        ((2, 0, 0.5), {"pose": {"degrees": 80}}),
    ],
    ids=["short", "raising", "aslant", "closed", "lying"],
)
def test_other_fast_strokes_are_no_swipes(moved, stop, hand_is):
    assert moved(line(30, stop), 30, **hand_is) == []


def test_a_leap_from_one_hand_to_the_other_is_no_swipe(moved):
    assert moved(np.array([(0, 0)] * 3 + [(np.nan, 0)] * 2 + [(2, 0)] * 3), 10) == []


@rates
@pytest.mark.parametrize(
    ("x", "y", "move"), [(0, -1, "up"), (0, 1, "down"), (1, 0, "left"), (-1, 0, "right")]
)
@pytest.mark.parametrize(("length", "seconds", "steps"), [(0.6, 0.8, 1), (2.2, 2.5, 4)])
def test_a_slide_makes_a_step_for_each_half_length(moved, fps, x, y, move, length, seconds, steps):
    end = (length * x, length * y)
    assert (
        moved(line(fps, (0, 0, 1), (*end, seconds), (*end, 1)), fps, "index") == ["1"] + [f"1 {move}"] * steps
    )


@rates
def test_a_slide_out_and_back_undoes_its_steps(moved, fps):
    places = line(fps, (0, 0, 1), (0, -1.7, 2), (0, 0.1, 2), (0, 0.1, 1))
    assert moved(places, fps) == ["5"] + ["5 up"] * 3 + ["5 down"] * 3


@rates
def test_tremor_sagging_and_dropping_the_hand_make_no_step(moved, fps):
    assert moved(line(fps, (0, 0, 10)), fps, jitter=0.04) == ["5"]
    assert moved(line(fps, (0, 0, 1), (0, 1, 10)), fps) == ["5"]
    dropped = line(fps, (0, 0, 1), (0, 3, 0.8), (0, 3, 1))
    dropped[dropped[:, 1] > 2] = np.nan
    assert moved(dropped, fps) == ["5"]


@rates
@pytest.mark.parametrize(("turns", "move"), [(2.2, "anticlockwise"), (-2.2, "clockwise")])
@pytest.mark.parametrize(("radius", "period"), [(0.5, 1.2), (1.0, 1.2), (1.0, 3.0)])
def test_a_dial_makes_a_step_for_each_quarter_turn_and_no_other_move(moved, fps, turns, move, radius, period):
    places = circle(fps, turns, radius, period)
    assert moved(places, fps) == [f"5 {move}"] * 8
    paused = np.vstack([line(fps, (0, 0, 1)), places, [places[-1]] * fps])
    assert moved(paused, fps) == ["5"] + [f"5 {move}"] * 8


def test_a_dial_needs_a_shown_gesture_and_a_round_path(moved):
    assert moved(circle(30, 3), 30, "fist") == []
    assert moved(circle(30, 3), 30, pose={"facing": 0.0}) == []
    assert moved(circle(30, 3, radius=0.55, period=0.8, squeeze=0.3), 30) == []


def test_only_a_step_has_the_field_move(monkeypatch, recognizer):
    hands = [hand("five", *LENGTH * place) for place in line(10, (0, 0, 1), (0, -0.7, 1), (0, -0.7, 1))]
    entry, step = [
        event for step in played(monkeypatch, recognizer, hands, moves=True) for event in step.events
    ]
    assert (entry.move, "move" in entry.record()) == (None, False)
    assert list(step.record().items())[-1] == ("move", "up")
