import csv
import json
import os
import pty
import shutil
import signal
import subprocess
import sys
import termios
from pathlib import Path

import cv2
import pytest
from rendered_photos import photo_of, webcam_frame
from sources.pictures import depth_8bit, saved_video

from gesture import Recognizer
from gesture.bundled import bundled
from gesture.cli import main

FIELDS = ["path", "frame", "status", "label", "confidence", "probabilities", "box", "message"]
SAMPLES = sorted(bundled("samples").glob("*/*.png"))
COMMAND = [sys.executable, "-m", "gesture", "classify"]


@pytest.fixture
def classify(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(["classify", *map(str, arguments)])
        return ended.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The working folder, with three frames."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "b 手").mkdir()
    for name, sample in zip(["=1+1.png", "b 手/x.PNG", "c.png"], SAMPLES[::-1], strict=False):
        shutil.copy(sample, tmp_path / name)
    return tmp_path


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def start(*arguments, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.Popen(
        [*COMMAND, *map(str, arguments)], cwd=bundled(""), text=True, start_new_session=True, **streams
    )


def test_records_match_the_python_interface_and_come_in_path_order(folder, classify):
    code, out, err = classify(".", "--format", "jsonl")
    assert code == 0
    assert [row["path"] for row in records(out)] == ["=1+1.png", "b 手/x.PNG", "c.png"]
    for row in records(out):
        expected = Recognizer.load().predict(row["path"])
        assert list(row) == FIELDS
        assert (row["label"], row["probabilities"]) == (expected.label, expected.probabilities)
    assert err.startswith("3 frames in ")


def test_a_bad_file_gets_a_row_and_one_line_and_the_rest_go_on(folder, classify):
    Path("a.png").touch()
    Path("notes.docx").touch()
    code, out, err = classify(".", "gone.png", "--format", "jsonl")
    assert code == 1
    assert [row["status"] == "error" for row in records(out)] == [False, True, False, False, True]
    assert err.splitlines()[:2] == ["a.png: the file is empty", "gone.png: no such file or directory"]
    assert "notes.docx" in err.splitlines()[-1]


def test_a_fault_in_one_frame_does_not_end_the_run(folder, classify, monkeypatch):
    monkeypatch.setattr(Recognizer, "find_hands", lambda *_, **__: 1 / 0)
    code, out, _ = classify(".", "--format", "jsonl")
    assert (code, [row["message"] for row in records(out)]) == (
        1,
        ["ZeroDivisionError: division by zero"] * 3,
    )


def test_the_table_keeps_an_odd_name_on_one_line(folder, classify):
    shutil.copy("c.png", os.fsdecode(b"d\n\x1b[2J\xff.png"))
    _, out, _ = classify(".")
    assert out.splitlines()[0].split() == ["status", "label", "confidence", "file"]
    assert out.splitlines()[4:] == [out.splitlines()[3].replace("c.png", r"d\x0a\x1b[2J\udcff.png")]


def test_the_csv_is_safe_in_excel(folder, classify):
    assert classify(".", "--output", "out.csv")[:2] == (0, "")
    assert Path("out.csv").read_bytes().startswith(b"\xef\xbb\xbfpath,frame,status,label,confidence,p_1,")
    with Path("out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["path"] for row in rows] == ["'=1+1.png", "b 手/x.PNG", "c.png"]
    assert sum(float(rows[0][f"p_{label}"]) for label in [*"12345", "other"]) == pytest.approx(1, abs=1e-4)
    assert json.loads(rows[2]["box"]) == list(Recognizer.load().predict("c.png").box)


def test_min_confidence_turns_doubt_into_unknown(folder, classify):
    _, out, _ = classify("c.png", "--format", "jsonl", "--min-confidence", "1")
    assert [(row["status"], row["label"]) for row in records(out)] == [("unknown", None)]


def test_a_video_gives_a_row_a_frame_and_two_jobs_give_the_same_rows(folder, classify):
    saved_video(folder / "b.avi", [depth_8bit()] * 12)
    Path("d.mp4").write_bytes(b"no video")
    one, two = (records(classify(".", "--format", "jsonl", "--jobs", jobs)[1]) for jobs in "12")
    assert [row["frame"] for row in one] == [None, None, *range(12), None, None]
    for alone, shared in zip(one, two, strict=True):
        assert alone.pop("probabilities") == pytest.approx(shared.pop("probabilities"), abs=1e-4)
        assert alone == shared | {"confidence": pytest.approx(shared["confidence"], abs=1e-4)}


def test_annotated_frames_mirror_the_folders_and_are_not_read_back(folder, classify):
    saved_video(folder / "v.avi", [depth_8bit()] * 2)
    first = classify(".", "--annotate", "marked")[1]
    names = ["=1+1.png", "b 手/x.PNG", "c.png", "v.avi.000000", "v.avi.000001"]
    assert sorted(Path("marked").rglob("*.png")) == [Path(f"marked/{name}.annotated.png") for name in names]
    assert cv2.imread("marked/c.png.annotated.png").shape == cv2.imread("c.png").shape
    assert classify(".", "--annotate", "marked")[1] == first


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["typo"], "typo: no such file or folder"),
        (["empty"], "no frames in empty"),
        ([".", "--model", "c.png"], "not a gesture model"),
        ([".", "--size", "big"], "such as 640x480"),
        ([".", "--min-confidence", "nan"], "from 0 to 1"),
        ([".", "--annotate", "c.png"], "can't write pictures"),
        ([".", "--output", "empty"], "can't write empty"),
        ([".", "--output", "c.png"], "one of the inputs"),
    ],
)
def test_a_run_that_cannot_start_says_why_and_changes_nothing(folder, classify, arguments, cause):
    Path("empty").mkdir()
    Path("old.csv").write_text("earlier")
    before = {path: path.read_bytes() for path in folder.glob("*.*")}
    code, out, err = classify("--output", "old.csv", *arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert {path: path.read_bytes() for path in folder.glob("*.*")} == before


def test_an_output_that_excel_holds_is_reported_before_the_work(folder, classify, monkeypatch):
    Path("old.csv").touch()
    unlocked = Path.open

    def locked(path, mode="r", *rest, **named):
        if path.name == "old.csv" and "r" not in mode:
            raise PermissionError(13, "Permission denied")
        return unlocked(path, mode, *rest, **named)

    monkeypatch.setattr(Path, "open", locked)
    code, _, err = classify(".", "--output", "old.csv", "--annotate", "marked")
    assert (code, list(Path("marked").iterdir())) == (2, [])
    assert "open in Excel" in err


def test_an_earlier_output_is_replaced_only_by_a_finished_run(folder, classify, monkeypatch):
    Path("out.jsonl").write_text(earlier := classify("c.png", "--format", "jsonl")[1])
    examine = Recognizer.examine

    def interrupted(self, frame, *rest, **named):
        if frame.path == "c.png":
            raise KeyboardInterrupt
        return examine(self, frame, *rest, **named)

    with monkeypatch.context() as patch:
        patch.setattr(Recognizer, "examine", interrupted)
        code, _, err = classify(".", "--output", "out.jsonl")
    assert (code, Path("out.jsonl").read_text()) == (130, earlier)
    assert "out.partial.jsonl" in err
    assert len(records(Path("out.partial.jsonl").read_text())) == 2
    assert classify(".", "--output", "out.jsonl")[0] == 0
    assert len(records(Path("out.jsonl").read_text())) == 3


@pytest.mark.parametrize("jobs", [1, 2])
def test_ctrl_c_leaves_whole_rows_and_no_traceback(jobs):
    with start(*["samples"] * 30, "--format", "jsonl", "--jobs", jobs) as process:
        first = process.stdout.readline()
        os.killpg(process.pid, signal.SIGINT)  # as a terminal does: to the workers too
        out, err = first + process.stdout.read(), process.stderr.read()
    assert (process.returncode, err.strip()) == (130, "")
    assert 1 <= len(records(out)) < 30 * len(SAMPLES)


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_closed_pipe_ends_the_run_quietly(jobs):
    with start(*["samples"] * 30, "--format", "jsonl", "--jobs", jobs) as process:
        assert json.loads(process.stdout.readline())["path"].startswith("samples")
        process.stdout.close()
        assert process.stderr.read() == ""


def test_a_terminal_gets_a_progress_bar():
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    with start(*SAMPLES[:3], stderr=terminal) as process:
        assert len(process.stdout.readlines()) == 4
    shown = os.read(screen, 65536).decode()
    os.close(screen)
    os.close(terminal)
    assert "0/3" in shown
    assert "3 frames in" in shown


def test_a_zip_gives_the_rows_of_its_folder_and_a_damaged_one_gets_its_own(folder, classify):
    expected = records(classify("b 手", "--format", "jsonl")[1])[0] | {"path": "z.zip/x.PNG"}
    shutil.make_archive("z", "zip", "b 手")
    Path("bad.zip").write_bytes(b"PK")
    code, out, _ = classify("z.zip", "bad.zip", "--format", "jsonl", "--annotate", "marked")
    good, bad = records(out)
    assert (code, good, bad["path"], bad["status"]) == (1, expected, "bad.zip", "error")
    assert Path("marked/z.zip/x.PNG.annotated.png").is_file()


def test_two_hands_get_a_record_each_from_left_to_right(folder, classify, hand_networks):
    cv2.imwrite("two.png", webcam_frame((photo_of("5"), 10, 280), (photo_of("2"), 320, 310)))
    cv2.imwrite("wall.png", webcam_frame())
    files = ["two.png", "wall.png", "gone.png"]
    _, out, err = classify(*files, "--hands", "2", "--format", "jsonl")
    rows = records(out)
    assert [(row["status"], row["label"], row["hand"]) for row in rows] == [
        ("ok", "5", 1),
        ("ok", "2", 2),
        ("no_hand", None, None),
        ("error", None, None),
    ]
    assert [list(row) for row in rows] == [[*FIELDS, "hand"]] * 4
    assert "3 frames in" in err
    table = list(csv.reader(classify(*files, "--hands", "2", "--format", "csv")[1].splitlines()))
    assert [row[-1] for row in table] == ["hand", "1", "2", "", ""]
    assert "two.png (hand 2)" in classify("two.png", "--hands", "2")[1]
    assert [list(row) for row in records(classify("two.png", "--format", "jsonl")[1])] == [FIELDS]
    assert classify("two.png", "--hands", "3")[0] == 2
