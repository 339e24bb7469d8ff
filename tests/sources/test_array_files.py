"""Arrays as researchers save them: point clouds, signed depth, archives and stacks."""

import tracemalloc

import numpy as np
import pytest
import tifffile
from scipy.io import savemat
from sources.pictures import depth_scene, photo, saved

from gesture.errors import InputError
from gesture.sources import read_frame, read_frames, to_frame, walk
from gesture.sources.limits import check_bytes

DEPTH = depth_scene((60, 80))
VALID = DEPTH > 0
METRES = DEPTH / 1000


def cloud(depth):
    rows, columns = np.indices(depth.shape)
    return np.dstack([(columns - 41) * depth / 70, (rows - 28) * depth / 70, depth])


def through_npy(tmp_path, array):
    np.save(tmp_path / "a.npy", array)
    return read_frame(tmp_path / "a.npy")


@pytest.mark.parametrize(
    ("array", "expected"),
    [
        (cloud(METRES).astype(np.float32), METRES),
        (cloud(np.where(VALID, METRES, np.nan)), METRES),
        (cloud(DEPTH.astype(float)).astype(np.int16), DEPTH),
        (cloud(METRES) * (1, -1, -1), METRES),
        (cloud(METRES)[..., [2, 0, 1]] * (1, -1, -1), METRES),
        (np.dstack([cloud(METRES), np.ones_like(METRES)]), METRES),
        (np.dstack([cloud(METRES), photo()[:60, :80]]), METRES),
        (np.moveaxis(cloud(METRES), 2, 0), METRES),
        (-METRES, METRES),
        (-DEPTH.astype(np.int16), DEPTH),
    ],
    ids=["xyz", "nan", "Azure", "OpenGL", "ROS", "xyzw", "xyzrgb", "planes", "negative", "negative mm"],
)
def test_clouds_and_negative_depth_give_the_distances(tmp_path, array, expected):
    frame = through_npy(tmp_path, array)
    assert frame.kind == "depth"
    np.testing.assert_allclose(np.nan_to_num(frame.pixels), expected, rtol=1e-6)


@pytest.mark.parametrize(
    "array",
    [DEPTH / DEPTH.max() * 2 - 1, np.where(VALID, (DEPTH - DEPTH[VALID].mean()) / DEPTH.std(), np.nan)],
    ids=["-1 to 1", "standardised"],
)
def test_depth_around_zero_is_shifted_and_keeps_its_near_surfaces(tmp_path, array):
    pixels = through_npy(tmp_path, array).pixels
    assert not (pixels[~VALID] > 0).any()
    assert (pixels[VALID] > 0).all()
    assert np.corrcoef(pixels[VALID], DEPTH[VALID])[0, 1] > 0.9999


def test_minus_one_as_a_mark_leaves_the_depth_as_it_is():
    np.testing.assert_array_equal(to_frame(np.where(VALID, METRES, -1)).pixels[VALID], METRES[VALID])


def test_a_photo_in_floats_is_no_cloud(tmp_path):
    assert np.abs(through_npy(tmp_path, photo() / 255).pixels.astype(int) - photo()).max() <= 1


@pytest.mark.parametrize("farthest", [5000, 760], ids=["room", "cut out"])
def test_the_two_bytes_of_a_depth_in_two_channels_are_joined(tmp_path, farthest):
    depth = depth_scene() * (depth_scene() < farthest)
    channels = np.dstack([depth & 255, depth >> 8, 0 * depth]).astype(np.uint8)
    np.testing.assert_array_equal(read_frame(saved(tmp_path / "a.png", channels)).pixels, depth)


PLANES = {"photometric": "rgb", "planarconfig": "separate"}  # what tifffile makes of three or four frames
SAVERS = {
    ".npy": lambda path, depth, **_: np.save(path, depth),
    ".npz": np.savez_compressed,
    ".mat": lambda path, **arrays: savemat(path, arrays, do_compression=True),
    ".tif": lambda path, depth, **_: tifffile.imwrite(path, depth, **PLANES if len(depth) in (3, 4) else {}),
}


@pytest.mark.parametrize("suffix", [".npz", ".mat"])
def test_an_archive_gives_its_one_frame_and_names_several(tmp_path, suffix):
    SAVERS[suffix](path := tmp_path / f"a{suffix}", intrinsics=np.eye(3), depth=DEPTH)
    np.testing.assert_array_equal(read_frame(path).pixels, DEPTH)
    SAVERS[suffix](path, depth=DEPTH, infrared=DEPTH)
    with pytest.raises(InputError, match=r"several arrays \(depth, infrared\)"):
        read_frame(path)


def moving(count):
    return np.array([np.roll(DEPTH, number, axis=1) for number in range(count)])


@pytest.mark.parametrize("count", [2, 3, 4, 5, 20, 70])
@pytest.mark.parametrize("suffix", SAVERS)
def test_a_stack_gives_each_frame_in_order(tmp_path, suffix, count):
    stack = moving(count)
    forms = [np.moveaxis(stack, 0, 2)] if suffix == ".mat" else [stack]
    if suffix == ".npy":
        forms += [np.asfortranarray(stack), stack[:, None], stack[..., None], np.moveaxis(stack, 0, 2).copy()]
    for form in forms:
        SAVERS[suffix](path := tmp_path / f"a{suffix}", depth=form)
        frames = list(read_frames(path))
        assert [frame.index for frame in frames] == list(range(count))
        np.testing.assert_array_equal([frame.pixels for frame in frames], stack)


def test_stacks_of_photos_and_of_clouds_give_their_frames(tmp_path):
    for picture, expected in [(photo(), photo()), (cloud(METRES), METRES)]:
        np.save(tmp_path / "a.npy", [picture] * 3)
        np.testing.assert_array_equal(
            [each.pixels for each in read_frames(tmp_path / "a.npy")], [expected] * 3
        )


def test_a_cut_off_stack_gives_its_frames_and_then_an_error(tmp_path):
    np.save(path := tmp_path / "a.npy", moving(10))
    path.write_bytes(path.read_bytes()[: -DEPTH.nbytes - 9])
    frames = []
    with pytest.raises(InputError, match="cut off"):
        frames.extend(read_frames(path))
    assert len(frames) == 8


@pytest.mark.parametrize("suffix", [".npy", ".npz", ".tif"])
def test_a_long_stack_is_never_held_whole(tmp_path, suffix):
    stack = np.array([depth_scene()] * 300)
    SAVERS[suffix](path := tmp_path / f"a{suffix}", depth=stack)
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_frames(path)) == 300
        assert tracemalloc.get_traced_memory()[1] < stack.nbytes / 4
    finally:
        tracemalloc.stop()


def test_a_walk_passes_over_models_calibration_and_our_own_records(tmp_path):
    np.savez(tmp_path / "model.npz", format_version=1, vectors=DEPTH)
    np.savez(tmp_path / "calibration.npz", matrix=np.eye(3))
    np.savez(tmp_path / "frame.npz", DEPTH)
    (tmp_path / "results.csv").write_text(
        "path,frame,status,label\n" + ("a.png,,ok" + ",0.5" * 30 + "\n") * 30
    )
    assert [path.name for path in walk([tmp_path])] == ["frame.npz"]


def test_a_size_just_past_a_limit_does_not_read_as_the_limit():
    with pytest.raises(InputError, match="65 MB is past the limit of 64 MB"):
        check_bytes(64_000_001, 64_000_000, "text")
