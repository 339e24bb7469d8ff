import cv2
import numpy as np
import pytest
from rendered_photos import photos_of
from sources.pictures import depth_8bit, depth_scene, grey, photo, saved
from sources.ramps import GREY, VIEWER, as_jpeg, by_viewer, opencv_ramp, painted

from gesture.errors import InputError
from gesture.sources import read_frame, to_frame
from gesture.sources.frame import ReadOptions


@pytest.mark.parametrize("suffix", [".png", ".jpg"])
@pytest.mark.parametrize("channels", [1, 3])
def test_a_greyscale_photo_is_colour(tmp_path, suffix, channels):
    frame = read_frame(saved(tmp_path / f"a{suffix}", np.dstack([grey(photo())] * channels)))
    assert (frame.kind, frame.pixels.shape) == ("colour", (256, 256, 3))


def test_speckle_behind_a_smooth_surface_is_depth_and_grain_is_not(tmp_path):
    rng = np.random.default_rng(0)
    speckled = np.where(depth_scene() > 1000, rng.integers(0, 256, (120, 160)), depth_8bit())
    grainy = (grey(photo()) + rng.normal(0, 30, (256, 256))).clip(0, 255)
    kinds = [read_frame(saved(tmp_path / "a.png", x.astype(np.uint8))).kind for x in (speckled, grainy)]
    assert kinds == ["depth", "colour"]


def test_softened_depth_is_told_by_its_black_specks():
    scene = np.full((240, 320), 240, np.uint8)
    cv2.ellipse(scene, (160, 200), (70, 150), 0, 0, 360, 150, -1)
    soft = cv2.blur(scene, (7, 7))
    shadowed, framed = soft.copy(), soft.copy()
    shadowed[90:110, 215:220], framed[:20, :5] = 0, 0
    dusky = shadowed.copy()
    dusky[20:40, 20:40] = cv2.resize(np.uint8([[20, 230]]), (20, 20))
    kinds = [to_frame(np.dstack([pixels] * 3)).kind for pixels in (shadowed, soft, framed, dusky)]
    assert kinds == ["depth", "colour", "colour", "colour"]


@pytest.mark.parametrize("suffix", [".png", ".jpg"])
@pytest.mark.parametrize("name", ["JET", "TURBO", "VIRIDIS", "INFERNO", "HSV", "RAINBOW"])
def test_colour_mapped_depth_is_named(tmp_path, name, suffix):
    picture = cv2.applyColorMap(depth_8bit(), getattr(cv2, f"COLORMAP_{name}"))
    figure = cv2.copyMakeBorder(picture, *[30] * 4, cv2.BORDER_CONSTANT, value=(255, 255, 255))
    for pixels in (picture, figure):
        with pytest.raises(InputError, match=r"colour-mapped depth.*16-bit PNG"):
            read_frame(saved(tmp_path / f"a{suffix}", pixels))


@pytest.mark.parametrize("scheme", VIEWER)
def test_each_scheme_of_the_realsense_viewer_is_named(scheme):
    depth = depth_scene((240, 320))
    pictures = [by_viewer(depth, scheme)]
    if scheme not in GREY:
        pictures += [by_viewer(depth, scheme, equalised=False), as_jpeg(pictures[0])]
    for picture in pictures:
        with pytest.raises(InputError, match="colour-mapped depth"):
            to_frame(picture)


def test_any_other_ramp_is_named_too():
    rng = np.random.default_rng(0)
    one_hue = [[(255, 255, 0), (0, 0, 0)], opencv_ramp("BONE"), opencv_ramp("PINK")]
    for number, stops in enumerate([*one_hue, *(rng.integers(0, 256, (2 + n % 5, 3)) for n in range(20))]):
        with pytest.raises(InputError, match="colour-mapped depth"):
            to_frame(painted(depth_scene(), stops, equalised=number % 2 == 0))


def test_grey_in_proportion_to_depth_is_depth_and_so_is_bare_speckle():
    speckle = np.dstack([np.random.default_rng(0).integers(0, 256, (240, 320), np.uint8)] * 3)
    for picture in (by_viewer(depth_scene(), "White to Black", equalised=False), speckle):
        assert to_frame(picture).kind == "depth"


@pytest.mark.parametrize(
    "tint", [(0.94, 1.2, 1.35), (0.2, 1, 0.2), (1, 1, 1)], ids=["sepia", "night", "grey"]
)
def test_a_monochrome_photo_is_no_colour_map(tint):
    for shades in (grey(photo()), cv2.equalizeHist(grey(photo()))):
        assert to_frame((shades[..., None] * tint).clip(0, 255).astype(np.uint8)).kind == "colour"


def test_an_equalised_photo_whose_shadows_are_black_is_no_colour_map():
    shades = grey(photo())
    shades = cv2.equalizeHist(cv2.subtract(shades, np.percentile(shades, 6)))
    assert np.mean(shades == 0) > 0.05
    assert to_frame(np.dstack([shades] * 3)).kind == "colour"


def test_a_shaded_hand_on_a_plain_backdrop_is_no_colour_map():
    assert {to_frame(picture).kind for digit in "12345" for picture in photos_of(digit)} == {"colour"}


def test_a_colour_map_that_stays_in_one_hue_is_named():
    with pytest.raises(InputError, match="colour-mapped"):
        to_frame(cv2.applyColorMap(cv2.convertScaleAbs(depth_scene(), alpha=0.01), cv2.COLORMAP_JET))


@pytest.mark.parametrize("light", [(0.05, 0.15, 1), (1, 0.4, 0.05), (0, 0.6, 1)])
def test_a_photo_in_coloured_light_is_no_colour_map(light):
    assert to_frame((photo() * light).astype(np.uint8)).kind == "colour"


@pytest.mark.parametrize("backdrop", [(0, 255, 0), (255, 0, 0)])
def test_a_photo_on_a_keyed_backdrop_is_no_colour_map(backdrop):
    picture = np.full((240, 320, 3), backdrop, np.uint8)
    picture[100:160, 100:160] = photo()[35:95, 85:145]
    assert to_frame(picture).kind == "colour"


@pytest.mark.parametrize(
    ("ruined", "fault"),
    [
        (depth_scene().clip(0, 255), "saturated"),
        (depth_scene() % 256, "wrapped"),
        (depth_scene() >> 8, "levels"),
    ],
    ids=["clipped", "cast", "shifted"],
)
def test_depth_cut_to_8_bits_is_named_unless_overruled(tmp_path, ruined, fault):
    pixels = ruined.astype(np.uint8)
    np.save(tmp_path / "c.npy", pixels)
    three = saved(tmp_path / "b.png", np.dstack([pixels] * 3))
    for path in (saved(tmp_path / "a.png", pixels), three, tmp_path / "c.npy"):
        with pytest.raises(InputError, match=rf"8-bit save.*{fault}.*16-bit PNG"):
            read_frame(path)
        np.testing.assert_array_equal(read_frame(path, ReadOptions("depth")).pixels, pixels)


@pytest.mark.parametrize(("near", "far"), [(3, 255), (250, 0)])
def test_a_flat_shape_on_a_removed_background_is_not_ruined(tmp_path, near, far):
    pixels = np.where((depth_scene() > 0) & (depth_scene() < 1000), near, far).astype(np.uint8)
    assert read_frame(saved(tmp_path / "a.png", pixels)).kind == "depth"


def test_the_kind_can_be_overruled(tmp_path):
    as_colour = read_frame(saved(tmp_path / "a.png", depth_scene()), ReadOptions("colour"))
    assert (as_colour.kind, as_colour.pixels.dtype, as_colour.pixels.ndim) == ("colour", np.uint8, 3)
    as_depth = read_frame(saved(tmp_path / "b.png", grey(photo())), ReadOptions("depth"))
    np.testing.assert_array_equal(as_depth.pixels, grey(photo()))


@pytest.mark.parametrize("background", [0, 255])
def test_a_cut_out_stretched_over_all_levels_is_depth(tmp_path, background):
    ball = depth_scene((60, 80)).astype(float)
    pixels = np.where((ball > 0) & (ball < 1000), 10 + 3 * (ball - 700), background).astype(np.uint8)
    assert read_frame(saved(tmp_path / "a.png", pixels)).kind == "depth"
