import numpy as np
import pytest
from skimage.feature import hog

from gesture import Recognizer
from gesture.bundled import bundled
from gesture.drawing import hog_picture
from gesture.model.hog import hog_features
from gesture.sources import read_frame


def definition(patch):
    return hog(patch, orientations=9, pixels_per_cell=(8, 8), cells_per_block=(2, 2), block_norm="L2-Hys")


ROWS, COLUMNS = np.indices((64, 64))
SHAPES = {
    "blank": np.zeros((64, 64)),
    "disc": np.hypot(ROWS - 30, COLUMNS - 33) < 20,
    "level edge": ROWS > 27,
    "falling edge": COLUMNS < 27,
    "diagonal": ROWS > COLUMNS,
    "noise": np.random.default_rng(0).random((64, 64)),
    "ragged size": np.random.default_rng(1).random((45, 70)),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_hog_equals_scikit_images(shape):
    patch = SHAPES[shape].astype(np.float32)
    np.testing.assert_allclose(hog_features(patch[None])[0], definition(patch), atol=1e-6)


def test_it_does_on_hands_too():
    find = Recognizer.load().find_hands
    patches = np.array(
        [find(read_frame(path)).hands[0].patch for path in sorted(bundled("samples").rglob("*.png"))[::15]]
    )
    rows = hog_features(patches)
    assert rows.shape == (10, 1764)
    np.testing.assert_allclose(rows, [definition(patch) for patch in patches], atol=1e-6)


def test_the_picture_shows_an_edge_where_it_is():
    picture = hog_picture(hog_features((COLUMNS > 27).astype(np.float32)[None])[0])[..., 0]
    lit = np.flatnonzero(picture.any(axis=0)) / picture.shape[1] * 64
    assert 24 <= lit.min() <= lit.max() < 32
