"""Outputs that would overwrite an input, meet another run or a full disk, and workers of a killed run."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from sources.pictures import depth_scene
from sources.savers import save_raw

from gesture import ModelError, Recognizer
from gesture.batch.records import RESULTS
from gesture.bundled import bundled
from gesture.cli import main
from gesture.model.destination import model_destination
from gesture.model.file import shipped_path
from gesture.writing.output_file import output_file
from gesture.writing.scratch import Scratch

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


FOREIGN = {
    "notes.docx": b"PK my notes",
    "notes": b"my notes",
    "set/labels.csv": b"filename,class\n1/a.png,1\n",
    "checked.csv": b"path,frame,status,label,confidence,p_1,truth,box,message\r\n",
    "events.jsonl": b'{"path": "a.png", "label": "1"}\n',
    "index.html": b"<!doctype html><title>Mine</title>",
    "out/1/a.png.annotated.png": SAMPLES[0].read_bytes(),
    "out/2/0-00001.png": SAMPLES[0].read_bytes(),
}


@pytest.mark.parametrize(
    "command",
    [
        *(f"classify set --output {name}" for name in [*FOREIGN, "model.npz"]),
        *(f"train set --output {name}" for name in ["notes.docx", "notes", "frames.npz"]),
        "evaluate set --report index.html",
        "classify set --annotate out",
        "classify set --annotate linked",
        "classify set/1/a.png photos/a.png photos/a.png.annotated.jpg --annotate .",
        "render out --count 2",
    ],
)
def test_a_file_of_another_kind_is_refused_before_the_work(gesture, monkeypatch, command):
    photo = bundled("tests/photos/1/1.jpg").read_bytes()
    others = dict.fromkeys(["me.jpg", "photos/a.png", "photos/a.png.annotated.jpg"], photo)
    for name, content in (FOREIGN | others).items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(content)
    shutil.copy(shipped_path("colour"), "model.npz")
    np.savez("frames.npz", depth=depth_scene())
    Path("linked/5").mkdir(parents=True)
    Path("linked/5/a.png.annotated.jpg").symlink_to("../../me.jpg")
    for work in ("gesture.Recognizer.examine", "gesture.training.teach.teach"):
        monkeypatch.setattr(work, lambda *_, **__: pytest.fail("the work began"))
    before = contents()
    code, err = gesture(command)
    assert (code, contents()) == (2, before)
    assert "choose another" in err or "can't write a model in the format .docx" in err


@pytest.mark.parametrize(
    "command",
    [
        "classify set --output out.csv",
        "classify set --output out.csv --hands 2",
        "classify set --output out.jsonl",
        "classify set --output out.jsonl --hands 2",
        "classify set --output out.txt",
        "evaluate set --report out.html",
        "render out --count 1",
    ],
)
def test_a_command_can_be_run_again_and_a_private_output_stays_so(gesture, command):
    assert gesture(command)[0] == 0
    (written,) = (path for path in contents() if path.parts[0] != "set")
    written.chmod(0o600)
    before = contents()
    assert gesture(command)[0] == 0
    assert (contents(), written.stat().st_mode & 0o777) == (before, 0o600)


def test_a_file_that_was_saved_during_the_run_is_not_replaced(gesture, monkeypatch):
    def saving(*arguments, examine=Recognizer.examine, **named):
        Path("out.csv").write_text("mine")
        return examine(*arguments, **named)

    monkeypatch.setattr(Recognizer, "examine", saving)
    code, err = gesture("classify set --output out.csv")
    assert (code, Path("out.csv").read_text()) == (2, "mine")
    assert "out.partial.csv" in err
    assert Path("out.partial.csv").read_text().count("\n") == 4


def test_train_keeps_the_model_that_it_replaces_and_refuses_a_second_run(gesture):
    shutil.copy(shipped_path("colour"), "m.npz")
    for sample in SAMPLES[1], SAMPLES[-2]:
        shutil.copy(sample, f"set/{sample.parent.name}")
    with model_destination(Path("m.npz")):
        code, err = gesture("train set --output m.npz")
    assert (code, "another run is writing m.npz" in err) == (2, True)
    code, err = gesture("train set --output m.npz")
    assert (code, "is kept as" in err, "m.previous.npz" in err) == (0, True, True)
    assert Path("m.previous.npz").read_bytes() == shipped_path("colour").read_bytes()
    assert Recognizer.load("m.npz").labels == ["1", "5"]


def test_save_keeps_every_model_that_it_replaces_and_no_copy_of_the_same(tmp_path):
    stored = Recognizer.load(bundled("tests/model/stored/format-1.npz"))
    one = next(iter(stored.classifiers.values()))
    path, kept = tmp_path / "m.npz", []
    for number in (1, 2, 2, 3):
        one.validation["number"] = number
        kept.append(stored.save(path))
    assert [file and file.name for file in kept] == [None, "m.previous.npz", None, "m.previous1.npz"]
    models = [Recognizer.load(file) for file in (kept[1], kept[3], path)]
    assert [next(iter(model.classifiers.values())).validation["number"] for model in models] == [1, 2, 3]
    assert len(list(tmp_path.iterdir())) == 3
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(ModelError, match="is not a gesture model"):
        stored.save(tmp_path / "notes")


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_a_killed_run_leaves_nothing_that_looks_finished(tmp_path, how):
    (out := tmp_path / "out").mkdir()
    (temporary := tmp_path / "temporary").mkdir()
    archive = shutil.make_archive(tmp_path / "set", "zip", bundled("samples"))

    def start(*arguments):
        env = os.environ | {"TMPDIR": str(temporary)}
        return subprocess.Popen([sys.executable, "-m", "gesture", *map(str, arguments)], env=env)

    def kill_when(is_at_work, *arguments):
        with start(*arguments) as process:
            while not is_at_work():
                assert process.poll() is None
                time.sleep(0.02)
            process.send_signal(how)
        assert process.returncode == (-how if how == signal.SIGKILL else 128 + how)

    kill_when(lambda: any(temporary.glob("*.lock")), "evaluate", archive, "--report", out / "r.html")
    assert list(out.iterdir()) == []
    rows = ["classify", *[archive] * 3, "--jobs=1", "--output", out / "out.csv"]
    kill_when(lambda: any(file.read_bytes().count(b"\n") > 3 for file in out.iterdir()), *rows)
    assert [file.name for file in out.iterdir()] == ["out.partial.csv"]
    # What SIGKILL leaves of a zip is removed by the next run.
    assert len([path for path in temporary.iterdir() if path.is_dir()]) == (how == signal.SIGKILL)


def test_a_scratch_folder_that_is_in_use_is_left_alone():
    scratch = Scratch()
    (scratch.path / "upload").touch()
    subprocess.run([sys.executable, "-c", f"import {Scratch.__module__} as s; s.Scratch()"], check=True)
    assert (scratch.path / "upload").exists()


def test_a_second_run_on_one_output_is_refused_and_the_first_keeps_its_rows(gesture):
    with output_file(Path("new.csv"), RESULTS, "utf-8", print) as first:
        first.write(header := "status label confidence file\n")
        code, err = gesture("classify set --output new.csv")
        first.write("two\n")
    assert (code, Path("new.csv").read_text()) == (2, header + "two\n")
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
