import numpy as np
import pytest

from gesture.ui.components.widgets import sentence, tile


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("the name is empty", "The name is empty."),
        ("No camera was found.", "No camera was found."),
        ("my hand.png: the file is empty", "my hand.png: the file is empty."),
        ("cut.npz is damaged", "cut.npz is damaged."),
    ],
)
def test_a_message_becomes_a_sentence_and_a_file_keeps_its_name(message, shown):
    assert sentence(message) == shown


@pytest.mark.parametrize(("shape", "lit"), [((240, 320), 75 * 100), ((16, 16), 100 * 100), ((16, 9000), 100)])
def test_a_tile_keeps_the_picture_s_proportions(shape, lit):
    square = tile(np.full((*shape, 3), 255, np.uint8), 100)
    assert square.shape == (100, 100, 3)
    assert np.count_nonzero(square[..., 0]) == lit
