"""Following hands through a stream. Scripted networks play the failures that real ones show only at times."""

from dataclasses import dataclass

import numpy as np
import pytest
from rendered_photos import photo_of, webcam_frame

from gesture import Recognizer
from gesture.hands.colour import search, tracker
from gesture.hands.colour.landmarks import Landmarks
from gesture.hands.colour.palms import Palm
from gesture.render.poses import named_pose
from gesture.render.skeleton import landmarks
from gesture.sources.frame import Frame
from gesture.streaming.stream import Stream

JOINTS = landmarks(named_pose("five", np.random.default_rng(0)), np.random.default_rng(0)) * (1, -1, 1)


@dataclass
class Thing:
    """What the networks take for a hand, and how surely."""

    x: int
    scale: float
    presence: float = 0.99
    palm_score: float = 0.9

    @property
    def landmarks(self):
        joints = JOINTS * self.scale + (self.x, 300, 0)
        return Landmarks(joints, joints, self.presence)


@pytest.fixture
def follow(monkeypatch):
    """`follow(things, seconds)` goes on with one stream, and gives the x of each frame's hands."""
    scene, follower, clock = [], tracker.Tracker(), iter(range(10_000))

    def read(bgr, square):
        near = [thing.landmarks for thing in scene if abs(thing.x - square.centre[0]) < 60]
        return near[0] if near else Landmarks(JOINTS, JOINTS, 0.0)

    def palms(bgr, view):
        return [Palm(thing.palm_score, thing.landmarks.square()) for thing in scene if thing.palm_score]

    monkeypatch.setattr(tracker, "read_landmarks", read)
    monkeypatch.setattr(search, "read_landmarks", read)
    monkeypatch.setattr(search, "find_palms", palms)

    def play(things, seconds, limit=1):
        scene[:] = things
        frame = np.full((480, 640, 3), 120, np.uint8)
        for thing in things:
            frame[150:300, thing.x - 50 : thing.x + 50] = 220
        ticks = [next(clock) for _ in range(round(10 * seconds))]
        found = [follower.follow(frame, tick / 10, limit) for tick in ticks]
        return [[round(hand.centre[0], -2) for hand in hands] for hands in found]

    return play


def test_an_elbow_that_neither_network_is_sure_of_is_never_followed(follow):
    assert follow([Thing(100, 1, presence=0.88, palm_score=0.4)], 2) == [[]] * 20


def test_a_track_that_stops_proving_itself_lapses(follow):
    assert follow([Thing(100, 1)], 0.1) == [[100]]
    assert follow([Thing(100, 1, presence=0.85, palm_score=0.4)], 2)[8:] == [[]] * 12


def test_a_doubtful_hand_is_followed_while_the_detector_is_sure_of_it(follow):
    assert follow([Thing(100, 1, presence=0.88)], 2) == [[100]] * 20


def test_a_raised_hand_takes_over_from_a_larger_cheek_in_which_the_detector_sees_no_palm(follow):
    follow([Thing(100, 1)], 0.1)
    cheek = Thing(100, 1, palm_score=0)
    follow([cheek], 1.5)
    assert follow([cheek, Thing(400, 0.6)], 1)[5:] == [[400]] * 5


def test_like_hands_do_not_take_turns_and_a_second_is_found_when_asked_for(follow):
    first, second = Thing(100, 0.8), Thing(400, 0.85)
    follow([first], 1)
    assert follow([first, second], 4) == [[100]] * 40
    follow([first], 1, limit=2)
    assert follow([first, second], 1, limit=2)[3:] == [[100, 400]] * 7


def play(frames):
    stream = Stream(Recognizer.load())
    return [stream.step(Frame(pixels, "colour", index=i, time=i / 10)) for i, pixels in enumerate(frames)]


def test_a_still_hand_is_read_less_often_and_a_change_is_seen_at_once(hand_networks):
    steps = play([webcam_frame((photo_of(digit), 200, 300)) for digit in "2" * 7 + "4" * 3])
    assert len({step.hands[0] for step in steps[:7]}) <= 4
    assert steps[7].hands[0] is not steps[6].hands[0]
    assert [step.prediction.frame for step in steps] == list(range(10))
    assert [steps[i].prediction.label for i in (6, 9)] == ["2", "4"]


def test_a_more_prominent_hand_takes_over_a_stream(hand_networks):
    first, second = (photo_of("1"), 10, 190), (photo_of("4"), 270, 360)
    steps = play([webcam_frame(first)] * 10 + [webcam_frame(first, second)] * 22 + [webcam_frame()])
    assert [step.event.label for step in steps if step.event] == ["1", "4"]
    assert steps[-1].prediction.status == "no_hand"


def test_two_hands_raised_one_after_the_other_enter_their_sum(hand_networks):
    left, right = (photo_of("5"), 10, 300), (photo_of("2"), 330, 300)
    frames = [webcam_frame(left)] * 6 + [webcam_frame(left, right)] * 12 + [webcam_frame(right)] * 4
    events = Recognizer.load().watch(frames, fps=10, hands=2)
    assert [(event.label, event.hands) for event in events] == [("7", ("5", "2"))]
