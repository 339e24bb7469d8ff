import numpy as np
import pytest

from gesture.hands import finder_for
from gesture.sources.frame import Frame
from gesture.tracking.views import tiles


def tiles_of(width, height, zone=None):
    return tiles(finder_for(Frame(np.zeros((height, width, 3), np.uint8), "colour"), 1), zone)


@pytest.mark.parametrize(
    ("width", "height", "zone"),
    [
        (1280, 720, None),
        (1080, 1920, None),
        (3840, 2160, None),
        (5120, 1440, None),
        (1920, 1080, (900, 100, 1000, 300)),
    ],
)
def test_a_far_hand_lies_whole_in_a_tile_that_is_fine_enough(width, height, zone):
    x, y, side = np.array([(view.x, view.y, view.side) for view in tiles_of(width, height, zone)]).T
    area = np.array(zone or (0, 0, width, height))
    hands = area[:2] + 28 + np.random.default_rng(0).random((500, 2)) * (area[2:] - 56)
    holds = np.maximum(abs(hands[:, :1] - x), abs(hands[:, 1:] - y)) + 28 <= side / 2
    assert (holds & (side < 56 * 12)).any(axis=1).all()


def test_tiles_are_few():
    assert [len(tiles_of(*size)) for size in [(640, 480), (1920, 1080)]] == [0, 8]
    assert len(tiles_of(8000, 6000)) == len(tiles_of(4000, 3000)) < 40
    assert len(tiles_of(1920, 1080, (100, 100, 400, 400))) == 1
