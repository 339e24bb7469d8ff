"""The product as users get it: installed outside the checkout, from a wheel and from a git URL."""

import json
import os
import site
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest
from browser.harness import ROOT, running_app
from playwright.sync_api import expect

from gesture import Recognizer
from gesture.evaluation import evaluate


def pip(*arguments):
    done = subprocess.run([sys.executable, "-m", "pip", *map(str, arguments)], capture_output=True, text=True)
    if "No matching distribution found for hatchling" in done.stderr:
        pytest.skip("needs to download the build tool, hatchling")
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def test_the_wheel_is_small_and_installs_two_packages(wheel):
    assert wheel.stat().st_size < 30e6
    with zipfile.ZipFile(wheel) as archive:
        tops = {name.split("/")[0] for name in archive.namelist()}
    assert {top for top in tops if not top.endswith(".dist-info")} == {"gesture", "svm"}


def installed(source, folder):
    """The Python of a new environment that has `source`, and borrows its dependencies from this one."""
    builder = venv.EnvBuilder(symlinks=os.name != "nt")
    builder.create(folder)
    python = Path(builder.ensure_directories(folder).env_exe)
    pip("--python", python, "install", "--no-deps", source)
    package = next(folder.rglob("site-packages/gesture"))
    (package.parent / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
    return python


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_evaluate_and_the_app_work_once_installed(source, wheel, page, tmp_path, monkeypatch):
    if source == "git" and not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    python = installed(wheel if source == "wheel" else f"git+{ROOT.as_uri()}", tmp_path / "environment")

    def output(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    assert "site-packages" in output(python, "-c", "import gesture; print(gesture.__file__)")
    result = json.loads(
        output(python.with_name("gesture"), "evaluate", "--format", "json", "--report", "r.html")
    )
    assert "<svg" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert result["total"] == 150
    assert result["correct"] == evaluate(Recognizer.load(), []).overall.correct

    monkeypatch.setattr(sys, "executable", str(python))
    with running_app(tmp_path / "workspace", cwd=tmp_path) as app:
        page.goto(f"{app.url}/evaluate")
        expect(page.get_by_text(f"{result['correct']} of 150").first).to_be_visible()
        page.close()
