"""The product as users get it: outside the checkout, and with no package that it doesn't declare."""

import os
import re
import site
import subprocess
import sys
import venv
from importlib.metadata import distribution
from pathlib import Path

import pytest
from install_size import PROJECT, names_in, with_dependencies

ROOT = Path(__file__).resolve().parents[1]


def pip(*arguments):
    done = subprocess.run([sys.executable, "-m", "pip", *map(str, arguments)], capture_output=True, text=True)
    if missing := re.search("No matching distribution found for (hatchling|opencv-python)", done.stderr):
        pytest.skip(f"needs to download {missing[1]}")
    assert done.returncode == 0, done.stderr


def installed(source, folder, *extras):
    """The Python of a new environment that has `source`, and borrows its dependencies from this one."""
    builder = venv.EnvBuilder(symlinks=os.name != "nt")
    builder.create(folder)
    python = Path(builder.ensure_directories(folder).env_exe)
    pip("--python", python, "install", "--no-deps", "--no-compile", source)
    packages = next(folder.rglob("site-packages"))
    if os.name == "nt":  # where links need a privilege
        (packages / "dependencies.pth").write_text("\n".join(site.getsitepackages()))
        return python
    declared = sum((PROJECT["optional-dependencies"][extra] for extra in extras), PROJECT["dependencies"])
    for each in map(distribution, with_dependencies(names_in(declared))):
        for top in {file.parts[0] for file in each.files} - {"..", *os.listdir(packages)}:  # noqa: PTH208
            (packages / top).symlink_to(each.locate_file(top))
    return python
