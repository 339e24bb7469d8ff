from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest
from drawn_hands import as_hand
from rendered_photos import photo_of, webcam_frame

from gesture.bundled import bundled
from gesture.hands.hand import Hands
from gesture.model.model import Model
from gesture.sources import read_frame
from gesture.sources.frame import Frame
from gesture.streaming.idle import IdleGate
from gesture.streaming.stream import Stream

FPS = 10
SHAPE = (240, 320)
FINGER, PALM = np.s_[110:126, 150:154], np.s_[110:130, 160:180]
NO_HAND, IN_VIEW = Hands(), Hands([replace(as_hand(None), box=(140, 125, 30, 30))])


@cache
def grain(number):
    return np.random.default_rng(number).standard_normal((*SHAPE, 3), np.float32)


def room(number, light=1.0, noise=4.0, hand=None):
    """A colour picture with a shelf and a window."""
    scene = np.full((*SHAPE, 3), (120, 140, 150), np.float32)
    scene[150:, :100], scene[20:90, 200:300] = 40, 250
    if hand:
        scene[hand] = (60, 80, 130)
    return (light * scene + noise * grain(number % 23)).clip(0, 255).astype(np.uint8)


def depths(number, hand=None):
    """Millimetres, with frayed edges, holes that come and go, and a corner of speckle."""
    noise = grain(number % 23)
    scene = np.full(SHAPE, 2500, np.float32)
    scene[150:, :100], scene[20:90, 200:300] = 1200, 0
    if hand:
        scene[hand] = 900
    rows, columns = np.indices(SHAPE, np.float32) + 0.8 * noise[..., 0]
    scene = cv2.remap(scene, columns, rows, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    scene *= (1 + 0.005 * noise[..., 1]) * (noise[..., 2] < 2)
    scene[:60, :80] = 1500 + 400 * noise[:60, :80, 0].clip(-3, 3)
    return scene.astype(np.uint16)


def metres(number, hand=None):
    scene = depths(number, hand) / 1000
    return np.where(scene > 0, scene, np.nan)


def looked_at(scene, frames, hands=NO_HAND, fps=FPS):
    """The numbers of the frames that pass, once the gate has had 3 s to settle."""
    gate, passed = IdleGate(), []
    for number in range(-3 * fps - 8, frames):
        pixels = scene(number)
        if not gate.skips(Frame(pixels, "colour" if pixels.ndim == 3 else "depth", time=number / fps), hands):
            passed.append(number)
    return [number for number in passed if number >= 0]


@pytest.mark.parametrize(
    "scene",
    [
        pytest.param(room, id="grain"),
        pytest.param(lambda n: room(n, light=0.1, noise=8), id="a dim room"),
        pytest.param(lambda n: room(n, light=0), id="night"),
        pytest.param(lambda n: room(n, light=0.8 - n / 200), id="dusk in ten seconds"),
        pytest.param(lambda n: room(n, light=0.8 + 0.1 * (n // 20 % 2)), id="exposure that hunts"),
        pytest.param(lambda n: room(n, np.linspace(1, 1 - n / 200, 320)[:, None]), id="a cloud on one side"),
        pytest.param(depths, id="depth"),
        pytest.param(metres, id="depth with NaN"),
    ],
)
def test_a_scene_in_which_nothing_moves_is_never_looked_at(scene):
    assert looked_at(scene, 100) == []


@pytest.mark.parametrize("scene", [room, depths, metres])
@pytest.mark.parametrize("fps", [1, 30])
def test_a_palm_wakes_it_at_once_and_a_finger_a_frame_later(scene, fps):
    assert looked_at(lambda n: scene(n, hand=PALM if n >= 2 else None), 6, fps=fps) == [2, 3, 4, 5]
    assert looked_at(lambda n: scene(n, hand=FINGER if n >= 2 else None), 6, fps=fps) == [3, 4, 5]
    assert looked_at(lambda n: scene(n, hand=FINGER if n < 2 else None), 6, IN_VIEW, fps) == [3, 4, 5]


def test_a_hand_in_a_dim_room_wakes_it_and_so_does_a_lamp():
    assert looked_at(lambda n: room(n, 0.1, hand=PALM if n >= 2 else None), 4) == [2, 3]
    assert looked_at(lambda n: room(n, 0.9 if n >= 2 else 0.2), 4) == [2, 3]


def test_it_sleeps_again_soon_after_the_scene_has_settled():
    passed = looked_at(lambda n: room(n, hand=PALM if n >= 0 else None), 8 * FPS)
    assert passed == list(range(len(passed)))
    assert 2 * FPS <= len(passed) <= 4 * FPS


def test_waving_does_not_numb_it():
    def scene(number):
        waving = PALM if number < 100 and number % 2 else None
        return room(number, hand=np.s_[110:126, 168:172] if number >= 130 else waving)

    assert looked_at(scene, 134)[-3:] == [131, 132, 133]


def test_a_finger_that_creeps_is_seen_beside_a_hand():
    def scene(number):
        return cv2.addWeighted(room(number), 1 - number / 100, room(number, hand=FINGER), number / 100, 0)

    assert looked_at(scene, 100) == []
    assert looked_at(scene, 100, IN_VIEW)


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (7, 5, 3), (1080, 1920, 3)])
@pytest.mark.parametrize("value", [0, 200])
def test_any_size_is_taken_and_a_new_size_is_a_new_scene(shape, value):
    still = np.full(shape, value, np.uint8)
    assert looked_at(lambda n: still if n < 2 else room(0), 4, fps=1) == [2, 3]


def depth_frames():
    files = [sorted(bundled(f"samples/{digit}").iterdir()) for digit in "25"]
    model = Model.load()

    def sure(digit, files):
        frames = map(read_frame, files)
        return next(f.pixels for f in frames if model.examine(f, 0.95)[0][0].label == digit)

    two, five = sure("2", files[0]), sure("5", files[1])
    return np.zeros_like(two), two, five


def colour_frames():
    return webcam_frame(), *(webcam_frame((photo_of(digit), 200, 300)) for digit in "25")


@pytest.mark.parametrize("kind", ["depth", "colour"])
def test_a_stream_enters_the_same_digits_and_finds_no_hands_while_idle(kind, hand_networks, monkeypatch):
    empty, two, five = depth_frames() if kind == "depth" else colour_frames()
    model, searches = Model.load(), []
    find = model.find_hands
    monkeypatch.setattr(model, "find_hands", lambda f, **more: searches.append(f.time) or find(f, **more))
    scenes = [empty] * 50 + [two] * 100 + [five] * 8
    steps = list(Stream(model, gate=IdleGate()).steps(scenes, fps=5))
    assert [(step.event.label, int(step.event.time)) for step in steps if step.event] in (
        [("2", 10), ("5", 30)],
        [("2", 10), ("5", 31)],
    )
    assert [time for time in searches if 3 < time < 10 or 15 < time < 30] == []
    assert steps[149].held.label == "2"
