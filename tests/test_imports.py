"""scikit-image and SciPy would cost time at every start, so only the pages that need them load them."""

import subprocess
import sys

import pytest
from evaluation.sets import sure_samples
from rendered_photos import photo_of, webcam_frame
from sources.pictures import saved_video

pytestmark = pytest.mark.slow

REPORT = "print('loaded:', sorted({'scipy', 'skimage'} & set(sys.modules)))"


def output_of(code, *arguments):
    done = subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("command", ["classify", "watch"])
def test_the_commands_load_neither(command, hand_networks, tmp_path):
    video = saved_video(tmp_path / "a.avi", [webcam_frame((photo_of("4"), 200, 300))] * 10, codec="MJPG")
    more = [sure_samples("2")[0], "--format", "jsonl"] * (command == "classify")
    code = f"import atexit, sys, gesture.cli; atexit.register(lambda: {REPORT}); gesture.cli.main()"
    output = output_of(code, command, video, *more)
    assert '"label": "4"' in output and output.endswith("loaded: []\n")


def test_a_program_can_still_use_scipy_and_numbas_blas():
    code = "import svm._compiled, numba, numpy; print(numba.njit(lambda a: a @ a)(numpy.ones(3)))"
    assert output_of(code) == "3.0\n"
