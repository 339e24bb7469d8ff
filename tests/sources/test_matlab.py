import io
import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import scipy.io

from gesture import InputError
from gesture.sources.readers.matlab import MatlabFile

DEPTH = np.random.default_rng(0).integers(0, 120, (12, 9, 3))
# SciPy ships files that MATLAB itself wrote, in several versions and both byte orders.
BY_MATLAB = sorted(Path(scipy.io.__file__).parent.glob("matlab/tests/data/test*_[67].[1-5]*_*.mat"))


def saved(compressed=False, **variables):
    scipy.io.savemat(file := io.BytesIO(), variables, do_compression=compressed)
    return file.getvalue()


def matrices(content):
    file, found = MatlabFile(io.BytesIO(content)), {}
    for name, matrix in file.matrices.items():
        file.unpack(name, values := io.BytesIO())
        found[name] = np.frombuffer(values.getvalue(), matrix.dtype).reshape(matrix.shape, order="F")
    return found


@pytest.mark.parametrize("compressed", [False, True])
@pytest.mark.parametrize("dtype", ["f8", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8"])
def test_every_type_among_other_variables(dtype, compressed):
    others = {"note": "text", "mask": DEPTH > 9, "waves": DEPTH * 1j, "info": {"fps": 30}}
    found = matrices(saved(compressed, **others, d=DEPTH.astype(dtype), focal_length=525.0))
    assert list(found) == ["d", "focal_length"]
    np.testing.assert_array_equal(found["d"], DEPTH.astype(dtype), strict=True)


def test_what_matlab_wrote_is_read_as_scipy_reads_it():
    compared = 0
    for path in (path for path in BY_MATLAB if "hdf5" not in path.name):
        for name, array in matrices(path.read_bytes()).items():
            if name:
                np.testing.assert_array_equal(array, scipy.io.loadmat(path, variable_names=[name])[name])
                compared += 1
    assert compared >= 16


@pytest.mark.parametrize("compressed", [False, True])
def test_any_damaged_byte_or_cut_gives_an_input_error_or_an_array(compressed):
    whole, refused = saved(compressed, depth=DEPTH.astype(np.uint16)), 0
    for place in range(124, 200):
        for value in (0, 7, 11, 19, 255):
            try:
                matrices(whole[:place] + bytes([value]) + whole[place + 1 :])
            except InputError:
                refused += 1
    assert refused > 100
    for length in range(129, len(whole), 7):
        with pytest.raises(InputError, match="cut off"):
            matrices(whole[:length])


def test_a_wrong_checksum_is_refused():
    whole = saved(True, depth=np.zeros((300, 301), np.uint8))
    with pytest.raises(InputError, match="damaged"):
        matrices(whole[:-1] + bytes([whole[-1] ^ 1]))


def test_listing_inflates_no_values():
    content = saved(True, depth=np.zeros((2000, 2000)))
    tracemalloc.start()
    listed = MatlabFile(io.BytesIO(content)).matrices
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert listed["depth"].shape == (2000, 2000) and peak < 1e6
