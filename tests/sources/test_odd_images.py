"""Image files that OpenCV alone would misread."""

import av
import numpy as np
import OpenEXR
import pytest
import tifffile
from PIL import Image
from sources.pictures import depth_scene, grey, photo
from sources.savers import save_raw

from gesture.errors import InputError
from gesture.sources import read_frame
from gesture.sources.frame import ReadOptions

DEPTH = depth_scene()
HALF = (DEPTH / 1000).astype(np.float16)
WITH_ALPHA = np.dstack([DEPTH, np.full_like(DEPTH, 65535)])
ALPHA = {"photometric": "minisblack", "extrasamples": ["unassalpha"]}
PLANES = {"photometric": "rgb", "planarconfig": "separate"}
RGB_PLANES = photo()[..., ::-1].transpose(2, 0, 1)


@pytest.mark.parametrize("compression", [None, "zlib"])
@pytest.mark.parametrize(
    ("stored", "layout", "expected"),
    [
        (HALF, {}, HALF),
        (WITH_ALPHA, ALPHA, DEPTH),
        (WITH_ALPHA.transpose(2, 0, 1), ALPHA | {"planarconfig": "separate"}, DEPTH),
        (np.array([DEPTH] * 3), PLANES | {"metadata": None}, DEPTH),
        (RGB_PLANES, PLANES, photo()),
        (RGB_PLANES.astype(np.uint16) * 257, PLANES, photo()),
        ((RGB_PLANES / 255).astype(np.float32), PLANES, photo()),
    ],
    ids=["half", "alpha", "alpha in planes", "grey in planes", "planes", "16-bit planes", "float planes"],
)
def test_a_tiff_of_any_layout_comes_back_as_stored(tmp_path, stored, layout, expected, compression):
    tifffile.imwrite(tmp_path / "a.TIF", stored, compression=compression, **layout)
    np.testing.assert_array_equal(read_frame(tmp_path / "a.TIF").pixels, expected)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_an_avif_is_turned_as_its_own_box_says(tmp_path, turns):
    upright, exif = photo()[:64, :96], Image.Exif()
    exif[0x0112] = {1: 6, 2: 3, 3: 8}[turns]  # which Pillow stores as an irot box
    Image.fromarray(np.rot90(upright[..., ::-1], turns)).save(
        tmp_path / "a.avif", exif=exif, quality=90, speed=10
    )
    assert b"irot" in (tmp_path / "a.avif").read_bytes()
    assert np.abs(read_frame(tmp_path / "a.avif").pixels.astype(int) - upright).mean() < 5


def test_an_exr_gives_its_depth(tmp_path):
    metres = (DEPTH / 1000).astype(np.float32)
    codec = av.CodecContext.create("exr", "w")
    codec.height, codec.width, codec.pix_fmt = *DEPTH.shape, "grayf32le"
    packets = codec.encode(av.VideoFrame.from_ndarray(metres, "grayf32le")) + codec.encode(None)
    (tmp_path / "a.exr").write_bytes(bytes(packets[0]))
    np.testing.assert_array_equal(read_frame(tmp_path / "a.exr").pixels, metres)


@pytest.mark.parametrize("names", ["R", "Z", "Y A", "ViewLayer.Depth.Z ViewLayer.Mist.Z"])
@pytest.mark.parametrize("dtype", [np.float16, np.float32, np.uint32])
def test_an_exr_gives_its_depth_whatever_the_channel_is_called(tmp_path, names, dtype):
    first, *others = names.split()
    channels = {first: DEPTH.astype(dtype)} | dict.fromkeys(others, np.ones(DEPTH.shape, dtype))
    OpenEXR.File({}, channels).write(str(tmp_path / "a.exr"))
    np.testing.assert_array_equal(read_frame(tmp_path / "a.exr").pixels, DEPTH.astype(dtype))


def test_an_exr_with_colour_and_depth_gives_either_and_a_cut_one_prints_nothing(tmp_path, capfd):
    pixels, depth = photo(), depth_scene((256, 256)).astype(np.float32)
    colour = {name: (pixels[..., place] / 255).astype(np.float32) for place, name in enumerate("BGR")}
    OpenEXR.File({}, colour | {"Z": depth}).write(str(path := tmp_path / "a.exr"))
    np.testing.assert_array_equal(read_frame(path).pixels, pixels)
    np.testing.assert_array_equal(read_frame(path, ReadOptions("depth")).pixels, depth)
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(InputError, match="cut off"):
        read_frame(path)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("most", [4095, 65535])
@pytest.mark.parametrize("order", "<>")
def test_a_pgm_gives_its_depth_in_either_byte_order(tmp_path, order, most):
    (tmp_path / "a.pgm").write_bytes(b"P5 160 120 %d\n" % most + DEPTH.astype(f"{order}u2").tobytes())
    np.testing.assert_array_equal(read_frame(tmp_path / "a.pgm").pixels, DEPTH)


@pytest.mark.parametrize("factor", [256, 257])
def test_eight_bits_that_were_scaled_up_keep_their_byte_order(tmp_path, factor):
    np.save(tmp_path / "a.npy", depth := DEPTH // 11 * factor)
    np.testing.assert_array_equal(read_frame(tmp_path / "a.npy").pixels, depth)


def test_an_infrared_raw_is_not_taken_for_depth(tmp_path):
    path = save_raw(tmp_path / "a", grey(photo()).astype(np.uint16) << 8, "Y16")
    metadata = tmp_path / "a_metadata.csv"
    metadata.write_text(metadata.read_text().replace("Type,Depth", "Type,Infrared"))
    with pytest.raises(InputError, match="16-bit infrared"):
        read_frame(path)
    assert read_frame(path, ReadOptions("colour")).kind == "colour"
    with pytest.raises(InputError, match=r"metadata of a RealSense snapshot: give the \.raw"):
        read_frame(metadata)
