import io
import subprocess
import sys

import numpy as np
import pytest
import scipy.io
from sources.pictures import depth_scene

from gesture import InputError
from gesture.sources import read_frame

DEPTH = depth_scene((20, 24)) // 20


def saved(**variables):
    scipy.io.savemat(file := io.BytesIO(), variables)
    return file.getvalue()


def read(tmp_path, content):
    (tmp_path / "a.mat").write_bytes(content)
    return read_frame(tmp_path / "a.mat").pixels


@pytest.mark.parametrize("dtype", ["f8", "f4", "i2", "u2", "i4", "u8"])
def test_every_type_among_other_variables(tmp_path, dtype):
    others = {"note": "text", "mask": DEPTH > 9, "info": {"fps": 30}, "focal_length": 525.0}
    found = read(tmp_path, saved(**others, d=DEPTH.astype(dtype)))
    np.testing.assert_array_equal(found, DEPTH.astype(dtype), strict=True)


def test_doubles_that_matlab_stored_as_bytes_are_doubles(tmp_path):
    content = bytearray(saved(depth=DEPTH.astype(np.uint8)))
    content[144] = 6  # the class
    np.testing.assert_array_equal(read(tmp_path, content), DEPTH.astype(float), strict=True)


WHOLE = saved(depth=DEPTH)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (WHOLE[:184] + b"\xff" + WHOLE[185:], "damaged"),  # the type of the values: SciPy crashes on it
        (WHOLE[:-40], "cut off"),
        (b"some text, and no more" * 9, "not a MATLAB file"),
        (WHOLE[:124] + b"\0\2IM", "save it with -v7"),
        (saved(info={"depth": DEPTH}), "a struct"),
        (saved(waves=DEPTH * 1j), "not complex128"),
    ],
    ids=range(6),
)
def test_what_cannot_be_read_names_its_cause_and_spares_the_next_file(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, content)
    np.testing.assert_array_equal(read(tmp_path, WHOLE), DEPTH)


def test_classifying_ordinary_frames_loads_no_library_of_another_format():
    program = (
        "import sys, gesture, gesture.bundled, gesture.cli.classify, gesture.sources.datasets.gather;"
        "gesture.Recognizer.load().predict(next(gesture.bundled.bundled('samples/1').iterdir()));"
        "print({'scipy.io', 'chardet', 'OpenEXR', 'python_calamine'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
