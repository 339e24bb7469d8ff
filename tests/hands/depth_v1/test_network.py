import numpy as np

from gesture.hands.depth_v1.network import TURNS, shipped_networks, spectrum
from gesture.hands.depth_v1.rings import CHANNELS, SPOKES


def test_turning_the_rings_turns_the_scorers_answers():
    rings = np.random.default_rng(0).random((SPOKES, 1, CHANNELS), np.float32)
    turned = np.roll(rings, 2 * SPOKES // TURNS, axis=0)
    before, after = (shipped_networks().scorer.layers(spectrum(one))[-1] for one in (rings, turned))
    np.testing.assert_allclose(after, np.roll(before, 2, axis=0), atol=1e-3)
