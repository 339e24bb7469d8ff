import json
import shutil

import numpy as np
import pytest
from evaluation.sets import sure_samples, write_flawed_set
from rendered_photos import PHOTOS

from gesture.cli import main


@pytest.fixture
def run(capsys):
    def evaluate(*arguments):
        with pytest.raises(SystemExit) as stopped:
            main(["evaluate", *map(str, arguments)])
        return (stopped.value.code, *capsys.readouterr())

    return evaluate


def test_with_no_folder_it_evaluates_the_samples_and_says_they_are_rendered(run):
    code, out, err = run("--format", "json")
    record = json.loads(out)
    assert (code, err, record["total"], record["rendered"]) == (0, "", 150, True)
    assert record["labels"] == list("12345")
    assert np.sum(record["confusion"], axis=1).tolist() == [30] * 5
    assert np.trace(record["confusion"]) == record["correct"] == round(150 * record["accuracy"])
    assert "Accuracy on rendered frames" in run()[1]


def test_an_unreadable_file_is_named_counts_as_wrong_and_gives_exit_code_1(run, tmp_path):
    code, out, err = run(write_flawed_set(tmp_path), "--format", "json")
    record = json.loads(out)
    assert (code, record["correct"], record["total"], record["rendered"]) == (1, 3, 7, False)
    assert record["confusion"][:2] == [[2, 0, 0, 0, 0, 0, 1, 1], [0, 1, 0, 0, 2, 0, 0, 0]]
    assert record["unknown_labels"] == {"拳头 & co": 1}
    layout, failure = err.splitlines()
    assert layout.startswith("Read as label/take: ") and failure.startswith(f"{tmp_path / '1' / 'cut.png'}: ")


def test_several_folders_are_pooled_and_the_report_tells_them_apart(run, tmp_path):
    folders = [write_flawed_set(tmp_path / person / "frames") for person in ("ann", "bo")]
    _, out, _ = run(*folders, "--report", tmp_path / "new" / "report.html")
    assert "Accuracy: 42.9%, 6 of 14" in out
    html = (tmp_path / "new" / "report.html").read_text(encoding="utf-8")
    assert "ann/frames/1/wall.png" in html and "bo/frames/1/wall.png" in html
    assert str(tmp_path) not in html


def test_depth_and_colour_side_by_side_are_reported_apart(run, tmp_path, hand_networks):
    (tmp_path / "5").mkdir()
    for file in [*sure_samples("5"), *sorted((PHOTOS / "5").iterdir())[:2]]:
        shutil.copy(file, tmp_path / "5")
    record = json.loads(run(tmp_path, "--format", "json")[1])
    assert {kind: scores["total"] for kind, scores in record["kinds"].items()} == {"depth": 3, "colour": 2}
    assert record["total"] == 5


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["missing"], "no such folder"),
        (["1"], "no labelled frames"),
        (["--model", "1/a.png"], "a.png"),
        (["--report", "1/a.png"], "ends in .html"),
        (["--report", "1/a.png/report.html"], "can't write"),
        (["missing", "--report", "earlier.html"], "no such folder"),
    ],
)
def test_what_cannot_start_gets_one_line_and_loses_nothing(run, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "1").mkdir()
    shutil.copy(sure_samples("1")[0], "1/a.png")
    (tmp_path / "earlier.html").write_text("earlier")
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.*")}
    code, out, err = run(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err
    assert {path: path.read_bytes() for path in tmp_path.rglob("*.*")} == before
