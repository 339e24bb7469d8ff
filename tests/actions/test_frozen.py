import av
import cv2
import numpy as np
import pytest
from actions.written import held
from rendered_photos import photo_of

from gesture.actions.frozen import FreezeWatch

FPS = 15


def frozen_seconds(pictures):
    """The seconds of the stream that count as frozen, after H.264 with a key frame in each."""
    encoder, decoder = av.CodecContext.create("libx264", "w"), av.CodecContext.create("h264", "r")
    encoder.width = encoder.height = 160
    encoder.pix_fmt, encoder.framerate = "yuv420p", FPS
    encoder.options = {"crf": "26", "preset": "veryfast", "tune": "zerolatency", "g": str(FPS)}
    watch, event, frozen = FreezeWatch(), held(), []
    for index, picture in enumerate(pictures):
        frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture[:160, :160]), format="bgr24")
        (packet,) = encoder.encode(frame)
        pixels = decoder.decode(packet)[0].to_ndarray(format="bgr24")
        frozen.append(watch.is_frozen(index / FPS, pixels, event, [(-5, -5, 160, 160)]))
    return np.flatnonzero(frozen) / FPS


def test_a_frozen_picture_stays_frozen_through_the_key_frames_of_a_restreamer():
    photo = photo_of("1")
    grainy = cv2.add(photo, np.random.default_rng(0).integers(0, 8, photo.shape, np.uint8))
    seconds = frozen_seconds([grainy] * 8 * FPS)
    assert (seconds >= 3).sum() == 5 * FPS


@pytest.mark.parametrize("copies", [1, 3])
def test_a_tremor_of_one_pixel_is_life_even_if_each_frame_is_sent_again(copies):
    photo = photo_of("1")
    assert not frozen_seconds([np.roll(photo, index // copies % 2, axis=1) for index in range(5 * FPS)]).size
