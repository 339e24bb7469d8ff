"""A wheel in a folder that its user can't write to, as in a system install or a container."""

import ast
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import packages_distributions

import cv2
import pytest
from install_size import PROJECT
from installing import ROOT, installed, pip
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from rendered_photos import photo_of, webcam_frame
from servers.desktop import Desktop
from sources.pictures import saved_video

FRAME = ROOT / "tests/released/0.1.0/plain.png"
# Root writes anywhere, until it gives up the right to.
AS_A_USER = (
    ["setpriv", "--bounding-set=-all", "--inh-caps=-all"] if os.name != "nt" and not os.geteuid() else []
)


def files_in(folder):
    return [path for path in (folder, *folder.rglob("*")) if not path.is_symlink()]


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def environment(wheel, tmp_path_factory):
    if AS_A_USER and not shutil.which("setpriv"):
        pytest.skip("as root, needs setpriv on PATH")
    folder = tmp_path_factory.mktemp("environment")
    programs = installed(wheel, folder, "examples").parent
    modes = {path: path.stat().st_mode for path in files_in(folder)}
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    yield programs
    added = set(files_in(folder)) - set(modes)
    for path, mode in modes.items():
        path.chmod(mode)
    assert not added or os.name == "nt"


@pytest.fixture
def run(environment, home, tmp_path):
    def output(program, *arguments, home=home):
        kept = {name: value for name, value in os.environ.items() if not re.match("XDG_|NUMBA_|PYTHON", name)}
        done = subprocess.run(
            [*AS_A_USER, environment / program, *arguments],
            cwd=tmp_path,
            env=kept | {"HOME": str(home)},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0 and "Warning" not in done.stderr, done.stderr
        return done.stdout

    return output


def test_the_wheel_is_small_and_installs_two_packages(wheel):
    assert wheel.stat().st_size < 30e6
    with zipfile.ZipFile(wheel) as archive:
        tops = {name.split("/")[0] for name in archive.namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"gesture", "svm"}


def test_what_is_declared_is_what_is_imported():
    imported = set()
    for path in (ROOT / "app.py", *ROOT.glob("gesture/**/*.py"), ROOT / "svm/_compiled.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                modules = [node.module] if isinstance(node, ast.ImportFrom) else [a.name for a in node.names]
                imported |= {module.partition(".")[0] for module in modules}
    imported -= {*sys.stdlib_module_names, "gesture", "svm"}
    imported -= {"pynput", "Xlib", "pyrealsense2"}  # They come with the extras.
    homes = packages_distributions()
    used = {canonicalize_name(homes.get(module, [module])[0]) for module in imported}
    assert used | {"pip"} == {Requirement(line).name for line in PROJECT["dependencies"]}


@pytest.mark.slow
@pytest.mark.parametrize("model", [[], ["--model", FRAME.with_name("digits.npz")]], ids=["shipped", "stored"])
def test_a_user_with_no_home_can_classify(run, environment, tmp_path, model):
    record = json.loads(
        run("gesture", "classify", FRAME, "--format", "jsonl", *model, home=environment / "none")
    )
    assert (record["status"], record["label"]) == ("ok", "5")
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
def test_compiled_code_is_kept_in_the_users_cache(run, home):
    run("python", "-c", "import svm; svm.SVC().fit([[0], [1]], [0, 1])")
    run("gesture", "render", "frames", "--count", "1")
    cached = {path.name.partition(".")[0] for path in home.rglob("*.nbi")}
    assert {"_smo", "capsules"} <= cached or os.name == "nt"


@pytest.mark.slow
def test_the_examples_in_the_readme(run, tmp_path):
    section = (ROOT / "README.md").read_text(encoding="utf-8").partition("## Use")[2]
    commands, program = (
        re.search(f"```{name}\n(.*?)```", section, re.DOTALL)[1] for name in ("sh", "python")
    )
    for line in commands.splitlines():
        run(*shlex.split(line, comments=True))
    assert {path.name for path in tmp_path.iterdir()} == {"frames", "results.csv", "report.html", "mine.npz"}
    assert run("python", "-c", program).startswith("ok 3 ")


@pytest.mark.slow
def test_the_textbook_experiment(run, tmp_path):
    output = run("python", ROOT / "examples/textbook_experiment.py")
    right, total = map(int, re.search(r"Test: (\d+) of (\d+) right", output).groups())
    assert total == 150 and right >= 139 and "The shipped model gets" in output
    assert all(name in output for name in ("linear", "poly", "rbf", "one-vs-one", "one-vs-rest"))
    assert cv2.imread(str(tmp_path / "experiment.png")).std() > 30


@pytest.mark.slow
def test_a_window_of_ones_own(tmp_path, hand_networks):
    pip("install", "--no-deps", "--target", tmp_path / "windowed", "opencv-python>=5")
    video = saved_video(tmp_path / "a.avi", [webcam_frame((photo_of("4"), 200, 300))] * 20, codec="MJPG")
    with Desktop(tmp_path, "800x600x24") as desktop:
        variables = {
            "DISPLAY": desktop.display,
            "PYTHONPATH": tmp_path / "windowed",
            "GESTURE_HAND_MODELS": hand_networks,
        }
        command = [sys.executable, ROOT / "examples/own_window.py", video]
        done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "Held: 4\n"), done.stderr


def test_type_checkers_are_told_that_both_packages_are_typed(wheel):
    assert {"gesture/py.typed", "svm/py.typed"} <= set(zipfile.ZipFile(wheel).namelist())


@pytest.mark.slow
def test_a_camera_of_ones_own(run):
    output = run("python", ROOT / "examples/own_camera.py")
    assert re.findall(r"(One frame|Held): (\w+)", output) == [
        ("One frame", "2"),
        ("Held", "2"),
        ("Held", "5"),
    ]
