"""Stored models depend on these patches. If this fails, add a patch version; never renew the file."""

from pathlib import Path

import numpy as np
import pytest
from hands.plain_scenes import hands_in

# Rendered frames, and the patches that were cut from them.
GOLDEN = {
    version: dict(np.load(Path(__file__).with_name(f"golden_patches_{version}.npz"))) for version in (2, 3)
}
FRAMES = GOLDEN[2]


@pytest.mark.parametrize("index", range(len(FRAMES["patches"])))
@pytest.mark.parametrize("version", GOLDEN)
def test_a_frame_gives_the_patch_that_it_always_did(version, index):
    (hand,) = hands_in(FRAMES[f"frame_{index}"], version=version)
    # Another processor's rounding may move a few samples of the crop, and no more.
    assert np.abs(hand.patch - GOLDEN[version]["patches"][index]).mean() < 1e-3
    assert hand.angle == pytest.approx(GOLDEN[version]["angles"][index], abs=0.01)
