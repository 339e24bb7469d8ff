import numpy as np

import gesture


def test_a_step_that_turned_its_frame_turns_the_picture():
    frame = np.tile(np.arange(500, 660, dtype=np.uint16), (120, 1))
    recognizer = gesture.Recognizer.load()
    picture = gesture.draw(frame, recognizer.stream(rotate=90).step(frame))
    upright = np.rot90(frame, -1)
    np.testing.assert_array_equal(picture, gesture.draw(upright, recognizer.stream().step(upright)))


def test_a_named_hands_message_is_in_the_caption():
    frame, named = np.full((240, 320, 3), 99, np.uint8), {"status": "ok", "label": "1", "confidence": 1}
    bare, told = (gesture.draw(frame, gesture.Prediction(**named, message=each)) for each in (None, "tilted"))
    assert (told != frame).sum() > (bare != frame).sum()
