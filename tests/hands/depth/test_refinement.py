import numpy as np
import pytest
from hands.plain_scenes import hand_in, scene

from gesture.hands.depth import finder
from gesture.hands.depth.cutter import cut_once
from gesture.hands.depth.network import load_networks
from gesture.hands.depth.palm import Palm
from gesture.hands.depth.surface import read_surface

FORMS = ["index", "index+middle", "four", "five", "fist", "horns"]


def test_a_mirrored_reading_is_that_of_the_mirrored_frame_turned_back():
    pixels, cutter = scene("index+middle", 0.5)[0], load_networks(2).cutter
    crop, mirror = Palm(155.3, 123.2, 21.1, 0.3), np.array([[-1, 0, pixels.shape[1] - 1], [0, 1, 0]])
    ours = cut_once(read_surface(pixels, "dark"), crop, cutter, mirror=True)
    plain = cut_once(read_surface(pixels[:, ::-1], "dark"), crop.mapped(mirror), cutter)
    assert np.abs(ours.drawing - plain.drawing[..., ::-1]).mean() < 1e-3
    assert vars(ours.palm) == pytest.approx(vars(plain.palm.mapped(mirror)), abs=0.02)


def test_refining_makes_the_left_and_the_right_hand_more_alike(monkeypatch):
    frames = [scene(form, roll)[0] for form in FORMS for roll in (0, 1)]

    def unlikeness():
        pairs = [[hand_in(one).patch for one in (f, f[:, ::-1])] for f in frames]
        return np.mean([np.abs(right - left[:, ::-1]) for right, left in pairs])

    after = unlikeness()
    monkeypatch.setattr(finder, "refined", lambda cutout, _: cutout)
    assert after < 0.8 * unlikeness()
