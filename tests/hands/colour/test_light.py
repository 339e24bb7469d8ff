from dataclasses import replace

import cv2
import numpy as np
import pytest
from bad_light import LIGHTS
from hands.plain_scenes import scene
from rendered_photos import photo_of, webcam_frame

from gesture import Recognizer
from gesture.hands import finder_for
from gesture.hands.colour import finder, light, palms
from gesture.hands.colour.network import Square
from gesture.sources.frame import Frame
from gesture.sources.pixels.kinds import has_emitter_dots, looks_like_depth
from gesture.tracking.search import find_poses

pytestmark = pytest.mark.usefixtures("hand_networks")


def lit(name, digit):
    return LIGHTS[name](webcam_frame((photo_of(digit), 160, 320)), np.random.default_rng(0))


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load()


@pytest.fixture
def looks(monkeypatch):
    """The pictures that the detector was shown."""
    shown = []
    monkeypatch.setattr(
        finder, "find_palms", lambda picture, view: shown.append(picture) or palms.find_palms(picture, view)
    )
    return shown


@pytest.mark.parametrize("name", LIGHTS)
def test_a_still_and_a_stream_are_read_in_bad_light(recognizer, name):
    assert recognizer.predict(lit(name, "3")).label == "3"
    assert [event.label for event in recognizer.watch([lit(name, "4")] * 10, fps=10, kind="colour")] == ["4"]


def test_a_frame_that_gives_a_hand_is_not_corrected(recognizer, looks):
    frame = webcam_frame((photo_of("3"), 160, 320))
    frame[:50] = (200, 90, 40)
    assert light.worth_trying(frame) == [light.PLAIN, "swapped", *light.REPAINTED]
    assert recognizer.predict(frame).label == "3"
    assert all(seen.before is seen.after is None for seen in looks)


def test_a_stream_first_tries_what_worked_last(recognizer, looks):
    dark = [webcam_frame(*placed) // 25 for placed in ([(photo_of("5"), 160, 320)], [])]

    def frames():
        yield from [dark[0]] * 8
        looks.clear()
        yield dark[1] + np.arange(640, dtype=np.uint8)[:, None] % 8

    assert [event.label for event in recognizer.watch(frames(), fps=10, kind="colour")] == ["5"]
    assert looks[0].before(looks[0].bgr).max() > 200


def test_a_stream_does_not_keep_a_correction_that_it_did_not_need():
    finder = finder_for(Frame(webcam_frame((photo_of("3"), 160, 320)), "colour"), 1)
    (pose,), _ = find_poses(finder, 1, doubtful=False)
    assert finder.variant_after(replace(pose, variant="swapped")) == light.PLAIN


def test_too_dark_is_said_only_of_a_dark_frame(recognizer):
    night = np.random.default_rng(0).integers(0, 4, (240, 320, 3), np.uint8)
    predictions = [recognizer.predict(frame, kind="colour") for frame in (night, webcam_frame())]
    assert [(one.status, one.message) for one in predictions] == [
        ("no_hand", light.TOO_DARK),
        ("no_hand", None),
    ]


@pytest.mark.parametrize("variant", ["plain", "stretched", "swapped"])
@pytest.mark.parametrize(("x", "y", "side"), [(300, 200, 90), (5, 470, 120), (320, 240, 1500)])
def test_a_corrected_part_is_a_part_of_the_corrected_frame(variant, x, y, side):
    picture = light.CORRECTIONS[variant](lit("a tenth of the light", "3"))
    square, before, after = (
        Square(np.array([x, y]), side, 0.7),
        picture.before or np.copy,
        picture.after or np.copy,
    )
    whole = after(square.cut(before(picture.bgr), 64, cv2.BORDER_REPLICATE))
    assert cv2.absdiff(picture.cut(square, 64, cv2.BORDER_REPLICATE), whole).mean() < 0.1


def test_an_emitters_dots_make_a_photo_and_white_holes_do_not():
    depth, _ = scene()
    holes = np.random.default_rng(0).random(depth.shape) < 0.03
    assert looks_like_depth(np.where(holes, 255, depth // 16).astype(np.uint8))
    assert not looks_like_depth(lit("an emitter's dots", "3")[..., 1])


def test_no_real_speckle_passes_for_an_emitters_dots(data):
    frames = [cv2.imread(str(file), cv2.IMREAD_GRAYSCALE) for file in data.glob("depth/senz3d*/**/*.png")]
    assert (len(frames), sum(map(has_emitter_dots, frames))) == (330, 0)


def test_a_far_hand_is_found_in_a_dark_room(recognizer):
    room = np.full((720, 1280, 3), 140, np.uint8)
    room[:, ::80], room[500:580, 900:980] = (
        60,
        cv2.resize(photo_of("5"), (80, 80), interpolation=cv2.INTER_AREA),
    )
    assert recognizer.predict(room // 12, kind="colour").label == "5"
