"""One scene, saved in any way, gives the same digit with no option set."""

from functools import cache

import numpy as np
import pytest
from sources.savers import CONTAINERS, save, ways

from gesture import Recognizer
from gesture.render.scenes import render_frame

SCENES = 20
SURE = 0.9  # a scene that the model is in doubt about may tip either way on rounding alone
WAYS = list(ways())


@cache
def recognizer():
    return Recognizer.load()


@cache
def scenes():
    """The first rendered scenes whose digit is read surely from millimetres, four a digit."""
    found = []
    for seed in range(20 * SCENES):
        digit = str(len(found) % 5 + 1)
        millimetres = render_frame(digit, np.random.default_rng(seed))
        if recognizer().predict(millimetres, min_confidence=SURE).label == digit:
            found.append((seed, digit, millimetres))
        if len(found) == SCENES:
            return found
    raise AssertionError("the model is sure of too few rendered scenes")


def misses(folder, chosen, scenes_each):
    rng = np.random.default_rng(0)
    found = []
    for way in chosen:
        for place in rng.choice(SCENES, scenes_each, replace=False):
            seed, digit, millimetres = scenes()[place]
            prediction = recognizer().predict(save(folder / "scene", millimetres, way))
            if prediction.label != digit:
                found.append((seed, way, prediction.label or prediction.message or prediction.status))
    return found, len(chosen) * scenes_each


def is_8_bit(way):
    return CONTAINERS[way.container][0] == np.uint8


@pytest.mark.parametrize(
    ("chosen", "scenes_each", "allowed"),
    [
        pytest.param([way for way in WAYS if way.unit != "none"], 1, 0, id="with a unit"),
        pytest.param([way for way in WAYS if way.unit == "none" and not is_8_bit(way)], 2, 0, id="no unit"),
        pytest.param(
            [way for way in WAYS if is_8_bit(way) and "JPEG" not in way.container], 6, 0, id="8 bits"
        ),
        # Of 36.
        pytest.param([way for way in WAYS if "JPEG" in way.container], 6, 1, id="JPEG"),
    ],
)
def test_the_digit_does_not_depend_on_the_saving(tmp_path, chosen, scenes_each, allowed):
    found, tried = misses(tmp_path, chosen, scenes_each)
    assert len(found) <= allowed, f"{len(found)} of {tried}:\n" + "\n".join(map(str, found))
