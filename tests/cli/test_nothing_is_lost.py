"""Outputs that would overwrite an input, meet another run or a full disk, and workers of a killed run."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from sources.pictures import depth_scene
from sources.savers import save_raw

from gesture.bundled import bundled
from gesture.cli import main
from gesture.writing.output_file import output_file

SAMPLES = sorted(bundled("samples").glob("*/*.png"))


@pytest.fixture
def gesture(capsys, tmp_path, monkeypatch):
    """Runs a command in a folder that holds the labelled `set`."""
    monkeypatch.chdir(tmp_path)
    for label, sample in [("1", SAMPLES[0]), ("5", SAMPLES[-1])]:
        (tmp_path / "set" / label).mkdir(parents=True)
        shutil.copy(sample, f"set/{label}/a.png")
    save_raw(tmp_path / "set/1/b", depth_scene())

    def run(command):
        with pytest.raises(SystemExit) as ended:
            main(command.split())
        return ended.value.code, capsys.readouterr().err

    return run


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.mark.parametrize("target", ["set/1/a.png", "set/1/b.raw", "set/1/b_metadata.csv", "link.html"])
@pytest.mark.parametrize("command", ["classify set --output", "train set --output", "evaluate set --report"])
def test_no_output_is_written_over_an_input(gesture, command, target):
    Path("link.html").symlink_to("set/1/b_metadata.csv")
    before = contents()
    code, err = gesture(f"{command} {target}")
    assert (code, contents()) == (2, before)
    assert "one of the inputs" in err or "ends in .html" in err


def test_a_second_run_on_one_output_is_refused_and_the_first_keeps_its_rows(gesture):
    with output_file(Path("new.csv")) as first:
        first.write("one\n")
        code, err = gesture("classify set --output new.csv")
        first.write("two\n")
    assert (code, Path("new.csv").read_text()) == (2, "one\ntwo\n")
    assert "another run is writing new.csv" in err
    assert gesture("classify set --output new.csv")[0] == 0
    assert sorted(path.name for path in Path().iterdir()) == ["new.csv", "set"]


@contextmanager
def disk_with_room_for(size):
    """As on a full disk, the write that crosses the limit is cut short, and the next one fails."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


def test_a_full_disk_leaves_whole_rows_under_a_name_that_says_so(gesture):
    gesture("classify set --output whole.jsonl")
    first_row = Path("whole.jsonl").read_text().splitlines(keepends=True)[0]
    with disk_with_room_for(len(first_row) + 20):
        code, err = gesture("classify set --output new.jsonl")
    assert (code, Path("new.jsonl").exists(), Path("new.partial.jsonl").read_text()) == (2, False, first_row)
    assert "new.partial.jsonl" in err
    assert "can't write new.jsonl: file too large" in err


@pytest.mark.parametrize("command", ["classify set --annotate out", "render out --count 1"])
def test_a_full_disk_leaves_no_cut_picture(gesture, command):
    gesture(command.replace("out", "first"))  # so that numba has written its cache
    with disk_with_room_for(300):
        code, err = gesture(command)
    assert code in (1, 2)
    assert "out" in err.partition("can't write")[2].partition(": file too large")[0]
    assert [path for path in Path("out").rglob("*") if path.is_file()] == []


def test_workers_end_with_a_killed_parent():
    command = [sys.executable, "-m", "gesture", "classify", *["samples"] * 30, "--format=jsonl", "--jobs=2"]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=bundled(""), start_new_session=True, **streams) as process:
        assert json.loads(process.stdout.readline())["status"] != "error"
        process.kill()
        try:
            process.communicate(timeout=45)  # the workers hold the pipe open for as long as they live
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise


def test_a_control_character_in_a_label_is_never_printed_raw(gesture, capsys):
    Path("set/5").rename("set/a\x1b[2Jb")
    for folder, samples in [("1", SAMPLES[:6]), ("a\x1b[2Jb", SAMPLES[-6:])]:
        for sample in samples:
            shutil.copy(sample, f"set/{folder}")
    for command in ("train set --output m.npz", "evaluate set --model m.npz --report r.html"):
        with pytest.raises(SystemExit) as ended:
            main(command.split())
        printed = "".join(capsys.readouterr())
        assert ended.value.code == 0, printed
        assert "\x1b" not in printed
        assert r"a\x1b[2Jb" in printed
    assert "\x1b" not in Path("r.html").read_text()
