import numpy as np
import pytest

from gesture.hands.depth.channels import CUTTER_CHANNELS, DETECTOR_CHANNELS
from gesture.hands.depth.network import FOLDER, network_paths, onnx_runtime_network, opencv_network

SHAPES = [[(DETECTOR_CHANNELS, 120, 160), (DETECTOR_CHANNELS, 40, 8)], [(CUTTER_CHANNELS, 64, 64)]]


@pytest.mark.parametrize("network", [0, 1], ids=["detector", "cutter"])
@pytest.mark.parametrize("version", [2, 3])
def test_opencv_gives_what_onnx_runtime_gives(version, network):
    pytest.importorskip("onnxruntime", reason="ONNX Runtime has no wheel for this Python")
    path = network_paths(version)[network]
    usual, fallback = onnx_runtime_network(path), opencv_network(path)
    for shape in SHAPES[network]:
        batch = np.random.default_rng(0).uniform(-1, 1, (1, *shape)).astype(np.float32)
        for wanted, got in zip(usual(batch), fallback(batch), strict=True):
            if version == 2:
                np.testing.assert_allclose(got, wanted, atol=2e-3)
            else:  # In 8 bits, each rounds its own way.
                assert np.abs(got - wanted).mean() < 0.03 * wanted.std()


def test_the_weights_take_3_mb_at_most():
    assert 0 < sum(path.stat().st_size for path in FOLDER.glob("*.onnx")) <= 3e6
