"""No way into the product makes an identifier, or tries a connection that the user didn't name.

Each runs with an empty home, in a network namespace that has loopback alone, so a fault here sends nothing.
"""

import os
import re
import shutil
import subprocess
import sys

import pytest
from installing import ROOT
from rendered_photos import PHOTOS
from sources.pictures import saved_video

from gesture.sources import read_frame

DEPTH = ROOT / "tests/released/0.1.0/plain.png"
TRACED = ["strace", "-f", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg", "-o"]
# Nothing else is passed on, since a variable of the user's or of CI could keep a library quiet.
KEPT_VARIABLES = ("PATH", "LANG", "LD_LIBRARY_PATH", "PYTHONPATH")


@pytest.fixture
def run(tmp_path, isolated, hand_networks):
    """Runs Python, and gives its output, the files that it left at home and the ports that it called."""
    if subprocess.run([*isolated, *TRACED, os.devnull, "true"]).returncode:
        pytest.skip("needs strace on PATH, and the right to use it")
    home, trace = tmp_path / "home", tmp_path / "trace"
    home.mkdir()
    environment = {name: os.environ[name] for name in KEPT_VARIABLES if name in os.environ}
    environment |= {"HOME": str(home), "GESTURE_HAND_MODELS": str(hand_networks)}

    def run_python(*arguments):
        command = [*isolated, *TRACED, trace, sys.executable, *arguments]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        left = [path.relative_to(home).as_posix() for path in home.rglob("*") if path.is_file()]
        ports = set(map(int, re.findall(r"sin6?_port=htons\((\d+)\)", trace.read_text())))
        return done.stdout + done.stderr, left, ports

    return run_python


@pytest.fixture
def inputs(tmp_path):
    for label in "15":
        (tmp_path / "set" / label).mkdir(parents=True)
        shutil.copy(DEPTH, tmp_path / "set" / label)
        shutil.copy(PHOTOS / label / "1.jpg", tmp_path / "set" / label)
    saved_video(tmp_path / "held.avi", [read_frame(PHOTOS / "5/1.jpg").pixels] * 10, codec="MJPG")


@pytest.mark.parametrize(
    ("command", "sign_of_work"),
    [
        ("classify set --jobs 2", "4 ok"),
        pytest.param("classify set", "4 ok", marks=pytest.mark.slow),
        pytest.param("watch held.avi", '"label": "5"', marks=pytest.mark.slow),
        pytest.param("train set --output model.npz", "saved model.npz", marks=pytest.mark.slow),
        pytest.param("evaluate set --report report.html", "report.html", marks=pytest.mark.slow),
        pytest.param("render out --count 1", "Wrote 1", marks=pytest.mark.slow),
    ],
)
def test_a_command(run, inputs, command, sign_of_work):
    output, left, ports = run("-m", "gesture", *command.split())
    assert sign_of_work in output
    assert (left, ports) == ([], set())


def test_a_program(run):
    program = f"import gesture; print(gesture.Recognizer.load().predict({str(DEPTH)!r}).label)"
    assert run("-c", program) == ("5\n", [], set())


def test_realsense(run):
    pytest.importorskip("pyrealsense2", reason="needs the realsense extra")
    output, left, ports = run("-m", "gesture", "watch", "realsense")
    assert "No RealSense camera was found" in output
    assert (left, ports) == ([], set())


@pytest.mark.slow
def test_realsense_recordings(run, tmp_path):
    pytest.importorskip("pyrealsense2", reason="needs the realsense extra")
    from sources.software_camera import SoftwareCamera

    depth = read_frame(DEPTH).pixels.astype("uint16") * 8
    SoftwareCamera(depth.shape).record(tmp_path / "take.db3", [depth] * 2)
    (tmp_path / "damaged.bag").write_bytes(b"#ROSBAG V2.0\n")
    output, left, ports = run("-m", "gesture", "classify", "take.db3", "damaged.bag")
    assert "2 ok" in output and "not a RealSense recording" in output
    assert (left, ports) == ([], set())


def test_the_app_behind_a_proxy(run):
    output, left, ports = run(ROOT / "tests/privacy/visit_app.py")
    assert "the page was drawn" in output
    assert (left, ports) == ([], {8501})
