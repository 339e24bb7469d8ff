"""The tracker with the real finders, on rendered hands."""

import cv2
import numpy as np
import pytest
from hands.plain_scenes import EMPTY, box_of, hand_in, scene
from rendered_photos import photo_of, webcam_frame

from gesture import Recognizer
from gesture.hands import NEWEST_VERSIONS
from gesture.hands.colour.finder import ColourFinder
from gesture.hands.depth.finder import TOO_CLOSE, DepthFinder
from gesture.sources.frame import Frame
from gesture.tracking.tracker import Tracker

FPS = 30


def followed(frames, limit=1, fps=FPS):
    tracker = Tracker()
    for index, pixels in enumerate(frames):
        frame = Frame(pixels, "depth" if pixels.ndim == 2 else "colour", time=index / fps)
        yield [track.hand for track in tracker.update(frame, NEWEST_VERSIONS[frame.kind], limit)]


def is_at(hand, mask, atol=10):
    return np.allclose(hand.box, box_of(mask), atol=atol)


def blind(monkeypatch):
    """From now on the detectors see nothing, so a hand that is lost stays lost."""
    for finder in (DepthFinder, ColourFinder):
        monkeypatch.setattr(finder, "detect", lambda *_: [])
        monkeypatch.setattr(finder, "long_shots", lambda *_: [])


@pytest.mark.parametrize("save", [lambda mm: mm, lambda mm: 4000 - mm], ids=["near dark", "near bright"])
@pytest.mark.parametrize("limit", [1, 2])
def test_a_moving_hand_is_followed_by_the_cutter_alone(monkeypatch, save, limit):
    frames, masks = zip(*(scene(roll=step / 20, place=(6 * step, 0, 600)) for step in range(8)), strict=True)
    steps = followed(map(save, frames), limit)
    next(steps)
    blind(monkeypatch)
    assert all(is_at(hand, mask) for (hand,), mask in zip(steps, masks[1:], strict=True))


def test_a_fast_hand_is_cut_out_whole(monkeypatch):
    frames, masks = zip(*(scene(place=(0, 100 - 45 * step, 800)) for step in range(5)), strict=True)
    steps = followed(frames)
    next(steps)
    blind(monkeypatch)
    assert all(is_at(hand, mask, atol=4) for (hand,), mask in zip(steps, masks[1:], strict=True))


def test_a_hand_that_was_there_is_kept_in_noise_in_which_it_would_not_be_confirmed(monkeypatch):
    clean, _ = scene("fist", place=(0, 0, 900), wall=1100)
    noise = np.random.default_rng(0).normal(0, 85, (30, *clean.shape))
    steps = followed([clean, *(clean + noise).astype(np.uint16)])
    next(steps)
    blind(monkeypatch)
    assert all(steps)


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


def test_a_second_hand_joins_within_a_third_of_a_second_and_is_refined_as_a_still_is():
    (first, first_mask), (second, second_mask) = scene(place=(-150, 0, 600)), scene(place=(150, 0, 600))
    steps = followed([first] + [np.minimum(first, second)] * (FPS // 3), limit=2)
    hands = next(hands for hands in steps if len(hands) == 2)
    assert [is_at(*pair) for pair in zip(hands, (first_mask, second_mask), strict=True)] == [True, True]
    assert np.abs(hands[1].patch - hand_in(second).patch).mean() < 0.01


def test_a_hand_that_takes_a_fine_view_is_found_within_a_fifth_of_a_second():
    frame, mask = scene(place=(0, 0, 2900), wall=3600)
    *_, (hand,) = followed([scene(place=(0, 9000, 2900), wall=3600)[0]] + [frame] * (FPS // 5))
    assert is_at(hand, mask)


def test_the_advice_to_move_back_stays_while_the_hole_does():
    depth, _ = scene(place=(0, 0, 350))
    holes = [depth * (depth > 400) for _ in range(40)]
    for index, pixels in enumerate(holes):  # Something moves in a corner, and draws the search there.
        pixels[:15, index % 5 * 12 :][:, :12] = 900
    steps = map(Recognizer.load().stream(10).step, holes + [EMPTY["bare wall"]] * 10)
    messages = [step.predictions[0].message for step in steps]
    assert (set(messages[:40]), messages[-1]) == ({TOO_CLOSE}, None)


@pytest.mark.usefixtures("hand_networks")
class TestColour:
    def test_a_still_hand_is_read_less_often_and_a_change_is_seen_at_once(self):
        frames = [webcam_frame((photo_of(digit), 200, 300)) for digit in "2" * 27 + "4" * 3]
        steps = list(map(Recognizer.load().stream(10).step, frames))
        assert len({step.hands[0] for step in steps[10:27]}) <= 5
        assert steps[27].hands[0] is not steps[26].hands[0]
        assert [step.predictions[0].frame for step in steps] == list(range(30))
        assert [steps[i].predictions[0].label for i in (26, 29)] == ["2", "4"]

    def test_a_hand_that_gathers_speed_is_followed_by_the_landmark_network_alone(self, monkeypatch):
        places = np.cumsum([0, 15, 30, 45, 60, 70, 70, 70])
        steps = followed(webcam_frame((photo_of("5"), x, 240)) for x in places)
        (first,) = next(steps)
        blind(monkeypatch)
        moved = [hands[0].centre[0] - first.centre[0] for hands in steps if hands]
        np.testing.assert_allclose(moved, places[1:], atol=10)

    def test_a_more_prominent_hand_takes_over(self):
        first, second = (photo_of("1"), 10, 190), (photo_of("4"), 270, 360)
        frames = [webcam_frame(first)] * 10 + [webcam_frame(first, second)] * 22 + [webcam_frame()]
        steps = list(map(Recognizer.load().stream(10).step, frames))
        assert [event.label for step in steps for event in step.events] == ["1", "4"]
        assert steps[-1].predictions[0].status == "no_hand"

    def test_two_hands_raised_one_after_the_other_enter_their_sum(self):
        left, right = (photo_of("5"), 10, 300), (photo_of("2"), 330, 300)
        frames = [webcam_frame(left)] * 6 + [webcam_frame(left, right)] * 12 + [webcam_frame(right)] * 4
        events = Recognizer.load().watch(frames, fps=10, hands=2)
        assert [(event.label, event.hands) for event in events] == [("7", ("5", "2"))]

    @pytest.mark.parametrize("place", [(5, 5), (1010, 470), (1830, 990)])
    def test_a_far_hand_is_found_in_a_still_and_in_a_stream_in_which_it_never_moves(self, place):
        room, (x, y) = np.full((1080, 1920, 3), 140, np.uint8), place
        room[y : y + 90, x : x + 90] = cv2.resize(photo_of("5"), (90, 90), interpolation=cv2.INTER_AREA)
        assert Recognizer.load().predict(room).label == "5"
        assert [event.label for event in Recognizer.load().watch([room] * 20, fps=10)] == ["5"]

    def test_a_far_hand_is_found_where_it_moved(self):
        empty = np.full((1080, 1920, 3), 140, np.uint8)
        shown = empty.copy()
        shown[200:330, 1400:1530] = cv2.resize(photo_of("5"), (130, 130), interpolation=cv2.INTER_AREA)
        assert [event.label for event in Recognizer.load().watch([empty] * 10 + [shown] * 12, fps=10)] == [
            "5"
        ]
