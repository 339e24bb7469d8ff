"""Which hands count, with a finder that gives what each test places."""

import math
from dataclasses import replace
from types import SimpleNamespace

import pytest
from streaming.staged import FRAME, hand, stage

from gesture import InputError, Recognizer
from gesture.streaming.attention import OUTSIDE_ZONE
from gesture.streaming.options import WatchOptions
from gesture.streaming.stream import Stream
from gesture.tracking.search import Detections

LEFT, RIGHT = (0, 0, 0.5, 1), (0.5, 0, 0.5, 1)


@pytest.fixture(scope="module")
def colour():
    return Recognizer.load().classifiers["colour"]


@pytest.fixture
def seeing(colour, monkeypatch):
    def recognizer(*hands, classifier=colour):
        model = Recognizer({"colour": classifier})
        model.find_hands = lambda frame, limit: Detections(list(hands[:limit]))
        stage(monkeypatch, lambda frame: hands)
        return model

    return recognizer


def entered(recognizer, **options):
    return [event.label for event in recognizer.watch([FRAME] * 25, fps=10, **options)]


def test_raised_never_hides_a_gesture_that_was_taught_pointing_down(seeing, colour):
    taught = replace(colour, hanging=frozenset({"2"}))
    assert entered(seeing(hand("index+middle", degrees=180), classifier=taught), raised=True) == ["2"]
    assert entered(seeing(hand("five", degrees=180), classifier=taught), raised=True) == []


def test_the_zone_holds_the_palms_centre(seeing):
    recognizer = seeing(hand("five", x=190))
    assert (entered(recognizer, zone=LEFT), entered(recognizer, zone=RIGHT)) == (["5"], [])


@pytest.mark.parametrize(
    ("first", "options"),
    [(hand("five", degrees=180), {"raised": True}), (hand("five"), {"zone": RIGHT}), (hand("fist"), {})],
    ids=["hanging", "outside", "resting"],
)
def test_a_likelier_hand_that_does_not_count_hides_no_other(seeing, first, options):
    assert entered(seeing(first, hand("index+middle", x=300)), **options) == ["2"]


def test_a_hanging_hand_does_not_stand_in_for_one_that_shows_no_gesture(seeing):
    assert entered(seeing(hand("horns"), hand("five", x=300, degrees=180)), raised=False) == []


def test_a_hand_outside_the_zone_is_no_hand_with_a_reason(seeing):
    step = Stream(seeing(hand("five")), WatchOptions(zone=RIGHT)).step(FRAME)
    assert (step.predictions[0].status, step.predictions[0].message) == ("no_hand", OUTSIDE_ZONE)
    assert (len(step.hands), len(step.ignored)) == (0, 1)


def test_a_resting_hand_is_no_part_of_a_sum(seeing):
    assert entered(seeing(hand("five", x=300, facing=0), hand("index+middle")), hands=2) == ["2"]


def test_a_mirror_image_swaps_the_sides(seeing):
    steps = [seeing(hand("five")).stream(mirrored=mirrored).step(FRAME) for mirrored in (False, True)]
    assert [step.predictions[0].side for step in steps] == ["right", "left"]


def test_two_hands_add_up_only_when_asked_and_only_those_that_count(seeing):
    recognizer = seeing(hand("five", x=300), hand("index+middle"))
    (event,) = recognizer.watch([FRAME] * 10, fps=10, hands=2)
    assert (event.label, event.hands, event.box[::2]) == ("7", ("2", "5"), (70, 260))
    assert (entered(recognizer), entered(recognizer, hands=2, zone=LEFT)) == (["5"], ["2"])
    assert [(one.hand, one.label) for one in recognizer.predict_hands(FRAME)] == [(1, "2"), (2, "5")]


def test_a_hand_that_waits_for_its_partner_is_entered_once_when_the_frames_end(seeing):
    recognizer = seeing(hand("five"))
    labels = [[event.label for event in recognizer.watch([FRAME] * n, fps=10, hands=2)] for n in (2, 9, 25)]
    assert labels == [[], ["5"], ["5"]]


def test_the_keywords_reach_the_rules(seeing):
    recognizer = seeing(hand("five"))
    assert [entered(recognizer, only=only) for only in ([5], "1,2")] == [["5"], []]
    assert (entered(recognizer, hold=3), entered(recognizer, min_confidence=1)) == ([], [])


def test_a_gesture_that_stays_up_through_breaks_is_entered_and_released_once(seeing):
    stream, events, releases = Stream(seeing(hand("five"))), [], []
    for tick in range(40):
        events += stream.step(replace(FRAME, time=tick / 10)).events
        releases += filter(None, [stream.interrupt()] if tick in (9, 11, 25, 39) else [])
    assert (len(events), len(releases), stream.still_up) == (1, 1, "5")


def test_a_release_follows_each_event(seeing):
    stream = Stream(seeing(hand("five")))
    steps = [stream.step(replace(FRAME, time=tick / 10)) for tick in range(10)]
    stream.model = seeing()
    steps += [stream.step(replace(FRAME, time=tick / 10)) for tick in range(10, 20)]
    (release,) = [step.released for step in steps if step.released]
    assert (release.label, release.time, stream.interrupt()) == ("5", pytest.approx(1.4, abs=0.11), None)


@pytest.mark.parametrize(
    "options",
    [
        {"hands": 3},
        {"hold": -1},
        {"hold": math.nan},
        {"min_confidence": 50},
        {"only": ["7"]},
        {"only": ""},
        {"zone": (100, 100, 200, 200)},
        {"zone": "0,0,1"},
        {"raised": "no"},
        {"rotate": 45},
    ],
    ids=str,
)
def test_an_option_that_cannot_be_meant_is_refused_by_name_before_any_frame(seeing, options):
    with pytest.raises(InputError, match=next(iter(options))):
        seeing().watch([], **options)


@pytest.mark.parametrize(
    ("only", "labels", "meant"),
    [
        ("a,b", ["a,b", "c"], {"a,b"}),
        ("c, a, b", ["a, b", "a", "c"], {"a, b", "c"}),
        ("a,b", ["a,b", "a", "b"], {"a", "b"}),
        ('c, "a,b"', ["a,b", "a", "b", "c"], {"a,b", "c"}),
    ],
)
def test_only_can_name_a_gesture_with_a_comma(only, labels, meant):
    model = Recognizer({"depth": SimpleNamespace(gestures=labels)})
    options = model.stream(only=only).options
    assert options.only == meant
