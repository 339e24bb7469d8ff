"""Depths that wrap round, and a hand that is too close for the sensor."""

import numpy as np
import pytest
from hands.plain_scenes import scene

from gesture import Recognizer


@pytest.fixture(scope="module")
def recognizer():
    return Recognizer.load()


def sprinkled(depth, hole, share):
    rng = np.random.default_rng(0)
    sprinkles = rng.integers(300, 4000, depth.shape) * (rng.random(depth.shape) < share)
    return np.where(hole, sprinkles, depth).astype(np.uint16)


@pytest.mark.parametrize("distance", [700, 900])
def test_a_hand_is_read_before_a_wall_that_wraps_round_behind_it(recognizer, distance):
    depth, _ = scene("index+middle", wall=3000, place=(0, 20, distance))
    period = distance + 600
    slanted = np.where(depth > 2900, depth - 3000.0 + period + 3 * (np.arange(320) - 160), depth)
    assert recognizer.predict((slanted % period).astype(np.uint16)).label == "2"


@pytest.mark.parametrize("share", [0.15, 0.5, 1])
@pytest.mark.parametrize("save", [lambda mm: mm, lambda mm: mm / 1000], ids=["millimetres", "metres"])
def test_a_hole_that_is_sprinkled_with_random_depths_gets_the_hint(recognizer, share, save):
    depth, _ = scene(place=(0, 0, 350))
    prediction = recognizer.predict(save(sprinkled(depth, depth < 420, share)))
    assert prediction.status == "no_hand"
    assert "too close" in prediction.message


def test_a_stream_gives_that_hint_too(recognizer):
    depth, _ = scene(place=(0, 0, 350))
    stream, frame = recognizer.stream(30), sprinkled(depth, depth < 420, 0.5)
    messages = [stream.step(frame).predictions[0].message or "" for _ in range(20)]
    assert all("too close" in message for message in messages[10:])


def test_speckle_of_another_shape_gets_no_hint(recognizer):
    depth, (rows, columns) = np.full((240, 320), 1500), np.indices((240, 320))
    for hole in (np.hypot(rows - 120, columns - 150) < 40, abs(columns - 100) < 30, rows < 100):
        prediction = recognizer.predict(sprinkled(depth, hole, 0.5))
        assert (prediction.status, prediction.message) == ("no_hand", None)
