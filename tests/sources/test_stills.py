import os
import struct
import zlib

import numpy as np
import pytest
import tifffile
from PIL import Image
from sources.pictures import depth_8bit, depth_scene, grey, photo, saved
from sources.savers import CONTAINERS, Way, coded, save, save_raw

from gesture.errors import InputError
from gesture.sources import read_frame, to_frame, write_frame
from gesture.sources.frame import Frame, ReadOptions


@pytest.mark.parametrize("container", CONTAINERS)
def test_depth_comes_back_as_stored(tmp_path, container):
    floats = np.issubdtype(CONTAINERS[container][0], np.floating)
    way = Way(container, "m", invalid=np.nan) if floats else Way(container, "none")
    frame = read_frame(save(tmp_path / "深度 1", depth_scene(), way))
    assert frame.kind == "depth"
    lossy = 12 if "JPEG" in container else 0
    np.testing.assert_allclose(frame.pixels.astype(float), coded(depth_scene(), way), rtol=0, atol=lossy)


@pytest.mark.parametrize("suffix", [".JPG", ".png", ".webp", ".bmp", ".tif", ".ppm", ".avif"])
def test_photos_come_back_as_bgr(tmp_path, suffix):
    frame = read_frame(saved(tmp_path / f"photo{suffix}", photo()))
    assert frame.kind == "colour"
    assert np.abs(frame.pixels.astype(int) - photo()).mean() < 4


def test_a_16_bit_photo_is_scaled_to_8_bits(tmp_path):
    frame = read_frame(saved(tmp_path / "photo.png", photo().astype(np.uint16) * 257))
    assert np.abs(frame.pixels.astype(int) - photo()).max() <= 1


@pytest.mark.parametrize("suffix", [".jpg", ".png", ".webp"])
def test_exif_rotation_is_applied(tmp_path, suffix):
    upright = photo()[:, :200]
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(upright[..., ::-1])).save(tmp_path / f"a{suffix}", exif=exif, quality=95)
    assert np.abs(read_frame(tmp_path / f"a{suffix}").pixels.astype(int) - upright).mean() < 4


def test_a_48_megapixel_photo_keeps_its_size(tmp_path):
    Image.fromarray(grey(photo())).resize((8000, 6000)).save(tmp_path / "phone.jpg")
    frame = read_frame(tmp_path / "phone.jpg")
    assert (frame.kind, frame.pixels.shape) == ("colour", (6000, 8000, 3))


def test_a_phone_jpeg_with_a_second_picture_is_one_frame(tmp_path):
    image = Image.fromarray(photo())
    image.save(tmp_path / "a.jpg", "MPO", save_all=True, append_images=[image.resize((64, 64))])
    assert read_frame(tmp_path / "a.jpg").pixels.shape == (256, 256, 3)


@pytest.mark.parametrize("kept", [0.001, 0.5, 0.9])
@pytest.mark.parametrize("container", CONTAINERS)
def test_a_cut_off_file_is_an_error_and_nothing_else_is_printed(tmp_path, capfd, container, kept):
    path = save(tmp_path / "a", depth_scene(), Way(container, "none"))
    content = path.read_bytes()
    path.write_bytes(content[: int(len(content) * kept) + 7])
    with pytest.raises(InputError):
        read_frame(path)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.png", b"", "empty"),
        ("a.png", b"<html>404</html>", "not an image"),
        ("a.HEIC", b"anything", "HEIC"),
        ("a.jpg", b"\0\0\0\x18ftypheic\0\0\0\0mif1heic", "HEIC"),
        ("a.exr", b"v/1\x01", "OpenEXR"),
        ("a.pkl", b"\x80\x04.", "never loaded"),
        ("a.npy", b"\x80\x04N.", "not a .npy"),
        ("a.raw", bytes(5000), "a_metadata.csv is not beside it: give size="),
        ("a.zip", b"PK", "unpack"),
        ("a.mp4", b"video", "many frames"),
        ("a.pgm", b"P5 9000 9000 255 ", "limit of 80 megapixels"),
        ("a.pgm", b"P5 4 4 255 " + bytes(16), "too small"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_message_names_the_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_frame(tmp_path / name)


def test_what_is_no_file_is_refused(tmp_path):
    os.mkfifo(tmp_path / "pipe.png")
    for name, cause in [("gone.png", "no such file"), ("pipe.png", "not a regular file"), (".", "a folder")]:
        with pytest.raises(InputError, match=cause):
            read_frame(tmp_path / name)


@pytest.mark.parametrize("side", [10_000, 60_000])
def test_a_huge_png_is_refused_by_its_header(tmp_path, side):
    content = bytearray(saved(tmp_path / "a.png", depth_scene()).read_bytes())
    content[16:24] = struct.pack(">II", side, side)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    (tmp_path / "a.png").write_bytes(content)
    with pytest.raises(InputError, match="limit of 80 megapixels"):
        read_frame(tmp_path / "a.png")


def test_an_array_of_objects_is_not_unpickled(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "ran"),)

    np.save(tmp_path / "a.npy", np.array([MakesFolder()]))
    with pytest.raises(InputError, match="pickled"):
        read_frame(tmp_path / "a.npy")
    assert not (tmp_path / "ran").exists()


def test_a_stack_is_not_taken_for_its_first_frame(tmp_path):
    stack = np.array([depth_scene()] * 5)
    np.save(tmp_path / "a.npy", stack)
    tifffile.imwrite(tmp_path / "a.tif", stack)
    for name, cause in [("a.npy", "holds 5 frames"), ("a.tif", "holds 5 frames")]:
        with pytest.raises(InputError, match=cause):
            read_frame(tmp_path / name)


@pytest.mark.parametrize("dtype", [np.uint16, np.float32])
def test_a_headerless_file_takes_its_size_from_the_option(tmp_path, dtype):
    depth_scene().astype(dtype).tofile(tmp_path / "a.bin")
    frame = read_frame(tmp_path / "a.bin", ReadOptions(size=(160, 120)))
    np.testing.assert_array_equal(frame.pixels, depth_scene())
    with pytest.raises(InputError, match="no 640×480 frame"):
        read_frame(tmp_path / "a.bin", ReadOptions(size=(640, 480)))


def test_the_viewers_colour_snapshot_is_rgb(tmp_path):
    path = save_raw(tmp_path / "a_Color", photo()[..., ::-1], "RGB8")
    np.testing.assert_array_equal(read_frame(path).pixels, photo())


def test_metadata_that_excel_saved_again_still_gives_the_size(tmp_path):
    path = save_raw(tmp_path / "a", depth_scene())
    metadata = tmp_path / "a_metadata.csv"
    metadata.write_text(metadata.read_text().replace(",", ";"), "utf-8-sig")
    np.testing.assert_array_equal(read_frame(path).pixels, depth_scene())


@pytest.mark.parametrize(
    "frame",
    [
        Frame(depth_scene(), "depth"),
        Frame(depth_8bit(), "depth"),
        Frame(grey(photo()), "depth"),
        Frame(np.where(depth_scene() > 0, depth_scene() / 1000, np.nan), "depth"),
        Frame(photo(), "colour"),
    ],
)
def test_a_written_frame_reads_back_the_same(tmp_path, frame):
    again = read_frame(write_frame(frame, tmp_path / "take.1"))
    assert again.kind == frame.kind
    np.testing.assert_array_equal(again.pixels, frame.pixels, strict=True)


def test_a_2d_array_is_depth_and_is_not_copied():
    pixels = grey(photo())
    frame = to_frame(pixels, ReadOptions(near="bright"))
    assert (frame.kind, frame.near) == ("depth", "bright")
    assert frame.pixels is pixels


@pytest.mark.parametrize(
    "array", [None, np.zeros(500), np.zeros((3, 40, 40)), np.zeros((0, 0)), np.zeros((40, 40), complex)]
)
def test_other_arrays_are_refused(array):
    with pytest.raises(InputError):
        to_frame(array)
