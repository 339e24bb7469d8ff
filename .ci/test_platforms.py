"""Each supported system can install from wheels alone. Only CI runs this, since it asks the package index."""

import os
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.version import Version

PROJECT = Path(__file__).resolve().parents[1] / "pyproject.toml"
INTEL_MAC = "x86_64-apple-darwin"
PLATFORMS = [
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
    "x86_64-pc-windows-msvc",
    "aarch64-apple-darwin",
]
SUPPORTED = [(platform, python) for platform in PLATFORMS for python in ("3.11", "3.13", "3.15")]
SUPPORTED += [(INTEL_MAC, "3.11"), (INTEL_MAC, "3.13")]


def resolve(platform, python, *options):
    command = [sys.executable, "-m", "uv", "pip", "compile", PROJECT, "--extra", "realsense", *options]
    command += ["--python-platform", platform, "--python-version", python]
    command += ["--system-certs", "--no-python-downloads", "--no-header", "--no-annotate"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize(("platform", "python"), SUPPORTED)
def test_dependencies_resolve_to_wheels(platform, python):
    wheels = resolve(platform, python, "--only-binary", ":all:")
    assert ("ai-edge-litert==" in wheels) == (platform != INTEL_MAC and python != "3.15")
    # pip takes the newest release even if it has no wheel for this system, and then fails to compile it.
    assert resolve(platform, python) == wheels


def test_the_lower_bounds_can_be_installed_together():
    lowest = resolve(PLATFORMS[0], "3.11", "--only-binary", ":all:", "--resolution", "lowest-direct")
    chosen = dict(line.split("==") for line in lowest.split())
    for needed in map(Requirement, tomllib.loads(PROJECT.read_text("utf-8"))["project"]["dependencies"]):
        if needed.marker and not needed.marker.evaluate({"python_version": "3.11"}):
            continue
        for bound in (Version(one.version).release for one in needed.specifier if one.operator == ">="):
            assert Version(chosen[needed.name]).release[: len(bound)] == bound, needed
