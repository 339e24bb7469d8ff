import numpy as np
import pytest

from gesture.hands.depth.channels import CUTTER_CHANNELS, DETECTOR_CHANNELS
from gesture.hands.depth.network import FOLDER, onnx_runtime_network, opencv_network


@pytest.mark.parametrize(
    ("name", "shapes"),
    [
        ("detector", [(DETECTOR_CHANNELS, 120, 160), (DETECTOR_CHANNELS, 40, 8)]),
        ("cutter", [(CUTTER_CHANNELS, 64, 64)]),
    ],
)
def test_opencv_gives_what_onnx_runtime_gives(name, shapes):
    pytest.importorskip("onnxruntime", reason="ONNX Runtime has no wheel for this Python")
    usual, fallback = (load(FOLDER / f"{name}.onnx") for load in (onnx_runtime_network, opencv_network))
    for shape in shapes:
        batch = np.random.default_rng(0).uniform(-1, 1, (1, *shape)).astype(np.float32)
        for wanted, got in zip(usual(batch), fallback(batch), strict=True):
            np.testing.assert_allclose(got, wanted, atol=2e-3)


def test_the_weights_take_3_mb_at_most():
    assert 0 < sum(path.stat().st_size for path in FOLDER.glob("*.onnx")) <= 3e6
