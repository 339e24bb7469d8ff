"""Stored models depend on these patches. If this fails, add a patch version; never renew the file."""

from pathlib import Path

import numpy as np
import pytest
from hands.plain_scenes import hands_in

# Rendered frames, and the patches that were cut from them.
GOLDEN = dict(np.load(Path(__file__).with_name("golden_patches_2.npz")))


@pytest.mark.parametrize("index", range(len(GOLDEN["patches"])))
def test_a_frame_gives_the_patch_that_it_always_did(index):
    (hand,) = hands_in(GOLDEN[f"frame_{index}"], version=2)
    # Another processor's rounding may move a few samples of the crop, and no more.
    assert np.abs(hand.patch - GOLDEN["patches"][index]).mean() < 1e-3
    assert hand.angle == pytest.approx(GOLDEN["angles"][index], abs=0.01)
