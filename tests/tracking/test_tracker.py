"""The tracker's rules. A scripted finder plays the failures that real networks show only at times."""

import math
import sys
from dataclasses import dataclass, replace
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

from gesture import hands
from gesture.hands.finder import Certainty, Circle, Finder, Pose, Proposal, View
from gesture.hands.hand import Hand
from gesture.sources.frame import Frame
from gesture.tracking.tracker import Tracker
from gesture.tracking.trail import trail

FPS = 10
SCRIPTED = 77
VIEWS = [View(320, 240, 640, variant, angle) for variant in ("plain", "corrected") for angle in (0, 1, 2)]


@dataclass(frozen=True)
class Thing:
    """What the finder takes for a hand, and how surely: when it is detected, and when it is followed."""

    x: int
    radius: float = 20
    detected: Certainty | None = Certainty.SURE
    followed: Certainty | None = Certainty.SURE
    angle: float = 0.0
    shows_in: object = lambda view: True
    painted: bool = True  # whether it changes the picture


class Room:
    """One stream. `runs` holds the time of each run of a network."""

    def __init__(self, monkeypatch):
        self.things, self.runs, self.tracker, self._ticks = [], [], Tracker(), count()
        room = self

        class Scripted(Finder):
            def views(self):
                return iter(sorted(VIEWS, key=lambda view: view.variant != (self.variant or "plain")))

            def detect(self, view):
                room.runs.append(self.frame.time)
                things = [
                    one for one in room.things if one.shows_in(view) and abs(one.x - view.x) < view.side / 2
                ]
                things.sort(key=lambda one: -one.radius)
                return [Proposal(Circle(one.x, 240, one.radius, 0), view.variant) for one in things]

            def refine(self, proposal):
                room.runs.append(self.frame.time)
                for one in room.things:
                    certainty = one.followed if proposal.followed else one.detected
                    if abs(one.x - proposal.palm.x) < 60 and certainty is not None:
                        palm = Circle(one.x, 240, one.radius, one.angle)
                        return Pose(
                            palm, proposal.variant, certainty, 0, one.radius * (2 + math.cos(one.angle)), True
                        )
                return None

            def hand(self, pose, followed=False):
                box = (pose.palm.x - 20, 200, 40, 60)
                return Hand(None, box, None, pose.palm.angle, (pose.palm.x, 240))

            def stages(self, pose):
                return {}

        monkeypatch.setitem(sys.modules, "scripted_finder", SimpleNamespace(finder=Scripted))
        monkeypatch.setitem(hands.FINDERS, ("colour", SCRIPTED), "scripted_finder")

    def show(self, things, seconds, limit=1, busy=False, resting=(), zone=None):
        """The x of the hands in each frame. In a `busy` room, something crosses the top of the picture."""
        self.things, self.runs, found = things, [], []
        for _ in range(round(FPS * seconds)):
            tick, pixels = next(self._ticks), np.full((480, 640, 3), 120, np.uint8)
            for one in things:
                pixels[200:260, one.x - 20 : one.x + 20] = 220 if one.painted else 120
            pixels[: 60 * busy, tick * 30 % 600 :][:, :40] = 30
            tracks = self.tracker.update(Frame(pixels, "colour", time=tick / FPS), SCRIPTED, limit, zone=zone)
            for track in tracks:
                track.is_resting = track.hand.centre[0] in resting
            found.append([track.hand.centre[0] for track in tracks])
        return found

    @property
    def ids(self):
        return {track.hand.centre[0]: track.id for track in self.tracker.tracks}


@pytest.fixture
def room(monkeypatch):
    return Room(monkeypatch)


def test_an_elbow_that_is_only_likely_a_hand_is_never_followed(room):
    assert room.show([Thing(100, detected=Certainty.LIKELY)], 2) == [[]] * 20


def test_a_track_that_is_no_longer_confirmed_outlasts_a_blur_and_then_ends(room):
    assert room.show([Thing(100)], 0.1) == [[100]]
    found = room.show([Thing(120, detected=Certainty.LIKELY, followed=Certainty.LIKELY)], 2)
    assert (found[:3], found[8:]) == ([[120]] * 3, [[]] * 12)


def test_a_hand_that_only_the_detector_confirms_is_followed_without_a_gap_as_one_track(room):
    hand = Thing(100, detected=Certainty.CONFIRMED, followed=Certainty.LIKELY)
    assert (room.show([hand], 3), room.ids) == ([[100]] * 30, {100: 1})


def test_like_hands_do_not_take_turns(room):
    room.show([Thing(100)], 1)
    assert room.show([Thing(100), Thing(400, radius=21)], 6, busy=True) == [[100]] * 60


def test_a_more_prominent_hand_takes_over_as_another_track(room):
    room.show([Thing(100)], 1)
    assert room.show([Thing(100), Thing(220, radius=30)], 2)[-1] == [220]
    assert room.ids == {220: 2}


def test_a_hanging_hand_is_relieved_sooner_than_the_budget_for_rivals_allows(room):
    room.show([Thing(100, angle=3)], 2.5, busy=True)
    assert room.show([Thing(100, angle=3), Thing(400)], 0.6)[-1] == [400]


def test_a_second_hand_is_found_at_once_when_it_is_asked_for_in_a_still_scene(room):
    both = [Thing(100, radius=22), Thing(400)]
    assert room.show(both, 10)[-1] == [100]
    assert room.show(both, 0.1, limit=2) == [[100, 400]]
    assert room.show(both, 0.1) == [[100]]


def test_a_second_hand_has_to_be_confirmed(room):
    assert room.show([Thing(100), Thing(400, detected=Certainty.LIKELY)], 2, limit=2) == [[100]] * 20


def test_two_tracks_that_slide_onto_one_hand_become_one(room):
    room.show([Thing(100), Thing(180)], 1, limit=2)
    assert room.show([Thing(140)], 0.5, limit=2)[-1] == [140]


def test_hands_keep_their_identities_through_a_short_loss(room):
    room.show([Thing(100), Thing(400, radius=22)], 1, limit=2)
    before = room.ids
    assert room.show([], 0.5, limit=2)[-1] == []
    room.show([Thing(170, radius=22), Thing(330)], 0.4, limit=2)
    assert room.ids == {170: before[100], 330: before[400]}


@pytest.mark.parametrize(("seconds", "x"), [(1.5, 100), (0.3, 500)], ids=["later", "elsewhere"])
def test_another_hand_gets_another_identity(room, seconds, x):
    room.show([Thing(100)], 1)
    room.show([], seconds)
    room.show([Thing(x)], 0.5)
    assert room.ids == {x: 2}


def test_a_path_gives_the_speed_in_hand_lengths(room):
    for x in range(100, 250, 12):
        room.show([Thing(x)], 0.1)
    assert room.tracker.tracks[0].path.speed == pytest.approx(12 * FPS / 60)


@pytest.mark.parametrize("view", VIEWS)
@pytest.mark.parametrize("busy", [False, True])
def test_every_view_of_a_still_gets_its_turn(room, view, busy):
    room.show([], 3, busy=busy)
    assert room.show([Thing(100, shows_in=view.__eq__)], 1.6, busy=busy)[-1] == [100]


def test_a_hand_too_small_for_any_such_view_is_found_in_a_close_up_of_its_motion(room):
    room.show([], 3)
    assert room.show([Thing(500, shows_in=lambda view: view.side < 320)], 0.3)[-1] == [500]


def test_another_variant_is_tried_before_the_other_views(room):
    assert room.show([Thing(100, shows_in=lambda view: view.variant == "corrected")], 0.2)[-1] == [100]


def test_the_variant_that_last_gave_a_hand_is_tried_first(room):
    gloved = Thing(100, shows_in=lambda view: view.variant == "corrected")
    room.show([gloved], 2)
    assert room.show([replace(gloved, x=400)], 0.1) == [[400]]


def test_an_empty_room_is_left_alone_once_it_has_been_searched(room):
    room.show([], 2)
    room.show([], 20)
    assert room.runs == []


def test_a_still_hand_is_read_ever_less_often_but_not_forgotten(room):
    room.show([Thing(100, painted=False)], 10)
    room.show([Thing(100, painted=False)], 10)
    assert len(room.runs) <= 0.06 * 10 * FPS
    assert room.show([], 2.2)[-1] == []


@pytest.mark.parametrize("before", [Thing(100), Thing(130, painted=False)], ids=["moved", "changed shape"])
def test_a_hand_that_has_settled_is_left_alone_again(room, before):
    room.show([before], 1)
    room.show([Thing(130)], 1)
    room.show([Thing(130)], 3)
    assert len(room.runs) < 0.5 * 3 * FPS


def test_clutter_in_a_busy_room_costs_about_a_run_a_frame(room):
    room.show([Thing(x, detected=None) for x in (100, 300, 500)], 10, busy=True)
    assert 10 * FPS <= len(room.runs) <= 1.5 * 10 * FPS


def test_a_busy_room_costs_little_beside_a_raised_hand(room):
    room.show([Thing(100)], 1)
    room.show([Thing(100)], 10, busy=True)
    assert len(room.runs) < 0.3 * 10 * FPS


def test_a_hands_own_arm_does_not_draw_the_search(room):
    room.show([Thing(100)], 1)
    searches = 0
    for step in range(1, 41):
        room.show([Thing(100 + 10 * step)], 0.1, busy=step > 3)
        searches += len(room.runs) > 1 and step > 3
    assert searches == 0


def test_a_clock_that_starts_again_or_a_new_size_is_a_new_scene(room):
    room.show([Thing(100)], 1)
    for shape, time, track in [((480, 640, 3), 0.0, 2), ((300, 500, 3), 0.1, 3)]:
        room.tracker.update(Frame(np.zeros(shape, np.uint8), "colour", time=time), SCRIPTED)
        assert room.ids == {100: track}


RESTING = {x: Thing(x, radius=25) for x in (60, 200, 340)}


@pytest.mark.parametrize("busy", [False, True])
def test_a_far_hand_that_is_raised_displaces_near_ones_that_rest_and_keeps_its_place(room, busy):
    room.show([*RESTING.values()], 4, limit=2, busy=busy, resting=RESTING)
    found = room.show([*RESTING.values(), Thing(560, radius=8)], 6, limit=2, busy=busy, resting=RESTING)
    assert all(560 in places for places in found[6:])


def test_hands_that_rest_do_not_take_turns_and_are_left_alone(room):
    room.show([*RESTING.values()], 8, limit=2, busy=True, resting=RESTING)
    found = room.show([*RESTING.values()], 4, limit=2, busy=True, resting=RESTING)
    assert found == [found[0]] * 40


def test_a_displaced_hand_that_moves_is_followed_again_under_its_own_identity(room):
    room.show([Thing(100)], 2, resting=[100])
    assert room.show([Thing(100), Thing(400, radius=10)], 3, resting=[100, 400])[-1] == [400]
    room.show([Thing(130), Thing(400, radius=10)], 0.6, resting=[400])
    assert room.ids == {130: 1}


def test_a_hand_in_use_is_not_displaced_by_larger_ones_that_come_to_rest(room):
    room.show([Thing(560, radius=8)], 1, limit=2)
    found = room.show([*RESTING.values(), Thing(560, radius=8)], 4, limit=2, resting=RESTING)
    assert all(560 in places for places in found)


def test_a_zone_gets_a_close_look_though_nothing_moves(room):
    far = Thing(500, shows_in=lambda view: view.side < 320, painted=False)
    assert room.show([far], 2)[-1] == []
    assert room.show([far], 0.3, zone=(0.65, 0.3, 0.3, 0.4))[-1] == [500]


def test_a_small_change_gets_its_close_up_beside_a_larger_one(room):
    room.show([], 3, busy=True)
    assert room.show([Thing(500, shows_in=lambda view: view.side < 320 and view.y > 150)], 0.4, busy=True)[
        -1
    ] == [500]


def blur(room, places):
    """A hand crosses the picture, and no network sees it."""
    for x in places:
        room.show([Thing(x, detected=None, followed=None)], 0.1)


def test_a_hand_keeps_its_identity_through_a_blur_and_is_found_at_once_at_the_far_end(room):
    room.show([Thing(100)], 3)
    blur(room, (170, 240, 310, 380))
    assert (room.show([Thing(450)], 0.1), room.ids) == ([[450]], {450: 1})
    points = list(room.tracker.tracks[0].path.points)
    assert [point.time for point in points] == sorted(point.time for point in points)
    traced = np.array([point.centre for point in points if not point.seen])
    assert len(traced) >= 4
    assert (np.diff(traced[:, 0]) > 0).all()
    np.testing.assert_allclose(traced[:, 1], 240, atol=15)


def test_the_path_of_a_hand_that_came_as_a_blur_begins_where_the_blur_did(room):
    room.show([], 3)
    blur(room, (500, 430, 360, 290))
    room.show([Thing(220)], 0.1)
    (track,) = room.tracker.tracks
    assert (track.path.points[0].centre[0] > 440, track.path.speed) == (True, 0)


def test_a_body_that_passes_leaves_no_trail():
    hand = Hand(None, (300, 200, 40, 60), None, 0.0, (320, 240))
    passing = np.zeros((2, 60, 80), np.uint8)
    passing[0, 25:, 30:40] = passing[1, 10:, 30:40] = 1
    assert [len(trail(hand, 1.0, [(0.9, changed)], 8)) for changed in passing] == [1, 0]


def test_a_hand_that_is_found_and_outdone_within_one_frame_is_forgotten(room):
    small, large = Thing(100, shows_in=VIEWS[0].__eq__), Thing(500, 30, shows_in=lambda view: view.side < 320)
    hanging = replace(small, angle=3)
    assert room.show([hanging, large], 0.3, zone=(0.65, 0.3, 0.3, 0.4)) == [[500]] * 3
