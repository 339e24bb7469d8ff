from dataclasses import replace

import pytest
from actions.written import held, rules_in

from gesture.actions.rules import Triggers
from gesture.streaming.events import Release


@pytest.fixture
def fired(tmp_path):
    """When the one rule acts. A character of `shown` is half a second: a gesture, or "." for none.

    "^" and "v" are steps of the gesture that is held, and "<" is a swipe.
    """

    def run(rule, shown, top="", fps=10):
        triggers = Triggers(rules_in(tmp_path, f'{top}\nrule = [{{key = "a", {rule}}}]'))
        holding, times = None, []
        for frame in range(len(shown) * fps // 2):
            time, label, firings = frame / fps, shown[2 * frame // fps], []
            if label in "^v<":
                move = {"^": "up", "v": "down"}.get(label)
                event = replace(held(holding.label if move else "swipe_left", time), move=move)
                firings += triggers.enter(event) if 2 * frame % fps == 0 else []
            elif label != (holding.label if holding else "."):
                firings += triggers.release(Release(time, holding)) if holding else []
                holding = None if label == "." else held(label, time)
                firings += triggers.enter(holding) if holding else []
            times += [round(time, 1) for _ in firings + triggers.hold(time, holding)]
        return times

    return run


def test_a_gesture_acts_once_however_long_it_is_held(fired):
    assert fired("gesture = 2", "222222.3.2") == [0, 4.5]


def test_a_cooldown_keeps_a_toggle_from_bouncing(fired):
    assert fired("gesture = 2, cooldown = 2", "2.2.2.2.2") == [0, 2, 4]


@pytest.mark.parametrize("fps", [10, 30])
def test_a_repeat_keeps_its_rate_and_ends_with_the_gesture(fired, fps):
    assert fired("gesture = 1, repeat = 0.6", "1111..112", fps=fps) == [0, 0.6, 1.2, 1.8, 3, 3.6]


def test_a_slow_camera_brings_no_rush_of_repeats(fired):
    assert fired("gesture = 1, repeat = 0.1", "111", fps=2) == [0, 0.5, 1]


def test_rules_act_only_for_a_while_after_the_arming_gesture_has_ended(fired):
    assert fired("gesture = 2", "2.555555.2.2.2", "arm = 5\narmed_for = 2") == [4.5, 5.5]


def test_a_repeat_that_began_while_armed_goes_on_until_the_time_is_up(fired):
    assert fired("gesture = 1, repeat = 0.5", "5111111", "arm = 5\narmed_for = 1.2") == [0.5, 1, 1.5]


def test_a_rule_on_the_arming_gesture_needs_it_twice(fired):
    assert fired("gesture = 5", "5.5", "arm = 5") == [1]


@pytest.mark.parametrize(
    ("shown", "times"),
    [
        ("132", [1]),
        ("1.1.3.2", [3]),
        ("1342", []),
        ("123", []),
        ("13...2", []),
        ("13333332", [3.5]),
        ("132132", [1, 2.5]),
    ],
)
def test_a_sequence_needs_its_gestures_in_a_row_without_a_long_pause(fired, shown, times):
    assert fired("sequence = [1, 3, 2], within = 1", shown) == times


def test_a_gesture_counts_towards_one_match_and_only_while_armed(fired):
    assert fired("sequence = [2, 2]", "2.2.2") == [1]
    assert fired("sequence = [5, 2]", "52", "arm = 5") == []


def test_a_rule_on_a_release_acts_when_its_gesture_or_sequence_ends(fired):
    assert fired('gesture = 2, when = "released"', "222.3.23") == [1.5, 3.5]
    assert fired('sequence = [1, 2], when = "released"', "2.122.") == [2.5]
    assert fired('gesture = 2, when = "released", cooldown = 2', "2.2.2.") == [0.5, 2.5]


def test_a_release_acts_if_its_entry_was_armed(fired):
    assert fired('gesture = 2, when = "released"', "2.5222222.2.", "arm = 5\narmed_for = 1") == [4.5]


def test_a_step_sets_off_the_rules_on_its_move_and_no_others(fired):
    assert fired('gesture = 2, move = "up"', "2^^v3^") == [0.5, 1]
    assert fired('gesture = 2, move = "up", cooldown = 1', "2^^^^") == [0.5, 1.5]
    assert fired("gesture = 2, repeat = 0.8", "2^^v") == [0, 0.8, 1.6]
    assert fired('gesture = 2, when = "released"', "2^^.") == [1.5]
    assert fired("sequence = [2, 3]", "2^3") == [1]


def test_a_slide_that_began_while_armed_is_not_cut_off(fired):
    arm = "arm = 5\narmed_for = 1"
    assert fired('gesture = 2, move = "up"', "2^52^^^^222^", arm) == [2, 2.5, 3, 3.5]
    assert fired('gesture = 2, move = "up"', "52vvv^", arm) == []


def test_a_swipe_counts_as_a_gesture_and_can_arm(fired):
    assert fired('sequence = ["swipe_left", "swipe_left"], within = 1', "<...<.<") == [3]
    assert fired("gesture = 2", "2.<2", 'arm = "swipe_left"') == [1.5]
