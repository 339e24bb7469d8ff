import shutil
import subprocess

import pytest


@pytest.fixture(scope="session")
def isolated():
    """Put before a command, it runs that in a network namespace that has loopback alone."""
    prefix = ["unshare", "--map-root-user", "--net", "sh", "-c", 'ip link set lo up && exec "$@"', "-"]
    if not shutil.which("unshare") or subprocess.run([*prefix, "true"]).returncode:
        pytest.skip("needs unshare and ip on PATH, and the right to make a network namespace")
    return prefix
