"""The package installs from wheels alone on Linux, Windows and both kinds of Mac."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

PROJECT = Path(__file__).resolve().parents[3] / "pyproject.toml"
HAS_LITERT = {
    "x86_64-manylinux_2_28": True,
    "aarch64-manylinux_2_28": True,
    "x86_64-pc-windows-msvc": True,
    "aarch64-apple-darwin": True,
    "x86_64-apple-darwin": False,
}


def resolve(*arguments, requirements=""):
    command = [
        sys.executable,
        "-m",
        "uv",
        "pip",
        "compile",
        "--system-certs",
        "--no-python-downloads",
        "--no-header",
        "--no-annotate",
    ]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": "14.0"}
    return subprocess.run(
        [*command, *arguments], input=requirements, capture_output=True, text=True, env=environment
    )


@pytest.fixture(scope="module")
def package_index():
    if (probe := resolve("-", "--refresh", requirements="platformdirs")).returncode:
        pytest.skip(f"needs uv and a package index: {probe.stderr}")


@pytest.mark.parametrize("python", ["3.11", "3.13"])
@pytest.mark.parametrize("platform", HAS_LITERT)
def test_dependencies_resolve_to_wheels(package_index, platform, python):
    target = [PROJECT, "--python-platform", platform, "--python-version", python]
    if platform != "aarch64-manylinux_2_28":  # which pyrealsense2 has no wheel for
        target += ["--extra", "realsense"]
    wheels = resolve(*target, "--only-binary", ":all:")
    assert wheels.returncode == 0, wheels.stderr
    assert ("ai-edge-litert==" in wheels.stdout) == HAS_LITERT[platform]
    # pip takes the newest release even if it has no wheel for this system, and then fails to compile it.
    assert resolve(*target).stdout == wheels.stdout
