import os
import shutil
import signal

import pytest
from filelock import FileLock
from installing import ROOT, pip
from joblib import cpu_count

SHARED_DATA = ROOT.parent / "shared" / "data"
_SLOW_FIXTURES = {"data", "browser"}
_MOST_WORKERS = 4  # each may run the app and a browser
_THREAD_VARIABLES = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "OPENCV_FOR_THREADS_NUM")


def pytest_xdist_auto_num_workers(config):
    """Tests that are named run in this process, where a debugger can reach them."""
    return 0 if config.option.file_or_dir else min(cpu_count(), _MOST_WORKERS)


def pytest_configure(config):
    if not config.option.file_or_dir:
        config.option.markexpr = config.option.markexpr or "not slow"
    if config.option.numprocesses:  # the workers fill the cores, so more threads would only spin
        os.environ.update(dict.fromkeys(_THREAD_VARIABLES, "1"))


def pytest_itemcollected(item):
    if _SLOW_FIXTURES.intersection(item.fixturenames) and not item.get_closest_marker("quick"):
        item.add_marker("slow")


def pytest_sessionstart():
    # A background job ignores Ctrl-C or a hang-up, and so would every process that a test interrupts.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(signal, "SIGHUP"):
        signal.signal(signal.SIGHUP, signal.SIG_DFL)


@pytest.fixture(scope="session")
def data():
    """The real recordings, which are not ours to ship."""
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the real recordings in ../shared/data")
    return SHARED_DATA


@pytest.fixture(scope="session")
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("needs chromium on PATH")
    return path


@pytest.fixture(scope="session")
def hand_networks(tmp_path_factory):
    """The folder with the two networks of the colour route, downloaded if need be."""
    from gesture.errors import ModelError
    from gesture.hands.colour.download import ensure_networks

    try:
        with FileLock(tmp_path_factory.getbasetemp().parent / "networks.lock"):  # workers download once
            return ensure_networks()
    except ModelError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    pip("wheel", "--no-deps", "--wheel-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def _fail_skip_in_ci(report):
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"nothing may be skipped in CI: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _fail_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _fail_skip_in_ci((yield))
