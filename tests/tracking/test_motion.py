from functools import cache

import cv2
import numpy as np
import pytest

from gesture.sources.frame import Frame
from gesture.tracking.motion import Motion

FPS = 10
SHAPE = (240, 320)
FINGER, PALM = np.s_[110:126, 150:154], np.s_[110:130, 160:180]
NO_HAND, IN_VIEW = [], [(140, 125, 30, 30)]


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


def changed(scene, frames, hands=NO_HAND, fps=FPS):
    """The numbers of the frames with motion, once the noise has had 3 s to be learnt."""
    numbers, motion, found = range(-3 * fps - 8, frames), None, []
    for number in numbers:
        pixels = scene(number)
        frame = Frame(pixels, "colour" if pixels.ndim == 3 else "depth")
        motion = motion or Motion(frame)
        if motion.update(frame, (number > numbers[0]) / fps, hands).any() or any(map(motion.is_near, hands)):
            found.append(number)
    return [number for number in found if number >= 0]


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
def test_a_scene_in_which_nothing_moves_has_no_motion(scene):
    assert changed(scene, 100) == []


@pytest.mark.parametrize("scene", [room, depths, metres])
@pytest.mark.parametrize("fps", [1, 30])
def test_a_palm_is_seen_at_once_and_a_finger_a_frame_later(scene, fps):
    assert changed(lambda n: scene(n, hand=PALM if n >= 2 else None), 6, fps=fps)[0] == 2
    assert changed(lambda n: scene(n, hand=FINGER if n >= 2 else None), 6, fps=fps)[0] == 3
    assert changed(lambda n: scene(n, hand=FINGER if n < 2 else None), 6, IN_VIEW, fps)[0] == 3


def test_a_hand_in_a_dim_room_is_seen_and_so_is_a_lamp():
    assert changed(lambda n: room(n, 0.1, hand=PALM if n >= 2 else None), 4)[0] == 2
    assert changed(lambda n: room(n, 0.9 if n >= 2 else 0.2), 4)[0] == 2


def test_motion_ends_soon_after_the_scene_has_settled():
    passed = changed(lambda n: room(n, hand=PALM if n >= 0 else None), 8 * FPS)
    assert passed == list(range(len(passed)))
    assert 2 <= len(passed) <= 2 * FPS


def test_waving_does_not_numb_it():
    def scene(number):
        waving = PALM if number < 100 and number % 2 else None
        return room(number, hand=np.s_[110:126, 168:172] if number >= 130 else waving)

    assert changed(scene, 134)[-3:] == [131, 132, 133]


def test_a_finger_that_creeps_is_seen_beside_a_hand():
    def scene(number):
        return cv2.addWeighted(room(number), 1 - number / 100, room(number, hand=FINGER), number / 100, 0)

    assert changed(scene, 100) == []
    assert changed(scene, 100, IN_VIEW)


@pytest.mark.parametrize("shape", [(1, 1), (3, 900), (7, 5, 3), (1080, 1920, 3)])
@pytest.mark.parametrize("value", [0, 200])
def test_any_size_is_taken(shape, value):
    assert changed(lambda _: np.full(shape, value, np.uint8), 4, fps=1) == []


def test_every_change_is_marked_and_a_followed_hand_is_left_out():
    motion, scene = Motion(Frame(room(0, noise=0), "colour")), room(0, noise=0, hand=PALM)
    scene[160:220, 240:300] = 0
    marks = [motion.update(Frame(scene, "colour"), 0.01, hands) for hands in ([], [(240, 160, 60, 60)])]
    boxes = np.multiply([cv2.boundingRect(marked) for marked in marks], motion.grid.side)
    np.testing.assert_allclose(boxes, [(160, 110, 140, 110), (156, 106, 28, 28)], atol=10)
