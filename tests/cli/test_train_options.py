"""`gesture train` for a paper: chosen settings, folds, a test split, JSON and the report."""

import json
import shutil

import numpy as np
import pytest
from drawn_hands import copy_samples
from evaluation.sets import MARKUP

import gesture
from gesture.batch.labelled import labelled_inputs
from gesture.bundled import bundled
from gesture.cli import main
from gesture.storage.workspace import Workspace
from gesture.training.importing import import_entries
from gesture.training.report import ClassifierReport
from gesture.training.workspace_job import Request, WorkspaceJob

DIGITS = {"one": "1", "open": "5"}


@pytest.fixture
def run(capsys, tmp_path):
    def train(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(["train", *map(str, arguments), "--output", str(tmp_path / "m.npz")])
        return stop.value.code, *capsys.readouterr()

    return train


def laid_out(root, parts):
    """Two frames of each gesture for each of `parts`, which are people or splits."""
    for number, part in enumerate(parts):
        for label, digit in DIGITS.items():
            (root / part / label).mkdir(parents=True)
            for file in sorted(bundled(f"samples/{digit}").iterdir())[2 * number : 2 * number + 2]:
                shutil.copy(file, root / part / label)
    return root


def test_given_settings_are_used_and_each_person_is_left_out_once(run, tmp_path):
    people = sorted(laid_out(tmp_path / "set", ["Ann", "Bo", "Cy", "Di"]).iterdir())
    code, out, _ = run(*people, "--C", 3, "--gamma", 0.02, "--folds", "person", "--format", "json")
    depth = json.loads(out)["kinds"]["depth"]
    svm = gesture.Recognizer.load(tmp_path / "m.npz").classifiers["depth"].svm
    assert (code, depth["C"], depth["gamma"], depth["grid_C"]) == (0, 3, 0.02, [])
    assert (svm.C, svm.gamma_) == (3, 0.02)
    assert (depth["folds"], depth["curve_frames"][-1], np.sum(depth["confusion"])) == (4, 12, 16)
    assert sorted(one["person"] for one in depth["people"]) == ["Ann", "Bo", "Cy", "Di"]


def test_one_given_setting_leaves_the_other_to_the_search_and_the_report_draws_it(run, tmp_path):
    folder = copy_samples(tmp_path / "set", {MARKUP: "1", "open": "5"}, 4)
    for _ in range(2):  # a report may replace a report
        code, out, _ = run(
            folder, "--C", 3, "--folds", 5, "--format", "json", "--report", tmp_path / "r.html"
        )
    depth, html = json.loads(out)["kinds"]["depth"], (tmp_path / "r.html").read_text(encoding="utf-8")
    assert (code, depth["grid_C"], len(depth["grid_gamma"]), depth["folds"]) == (0, [3], 5, 4)
    assert any("4 of the 5 folds" in sentence for sentence in depth["advice"])
    assert all(title in html for title in ("Confusion matrix", "each C and gamma", "Learning curve chart"))
    assert html.count('aria-current="true" ') + html.count('aria-current="true"\n') == 1
    assert MARKUP not in html and str(tmp_path) not in html


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--C", "0"], "C must be a number above 0"),
        (["--gamma", "nan"], "gamma must be a number above 0"),
        (["--folds", "1"], "folds must be"),
        (["--folds", "takes"], "folds must be"),
        (["--folds", "person"], "two people or more"),
        (["--C", "1", "--extend"], "keeps its C and gamma"),
        (["--report", "r.pdf"], "ends in .html"),
        (["--report", "mine.html"], "is not a report of `gesture train`"),
    ],
)
def test_what_cannot_be_meant_is_refused_before_any_work(run, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.html").write_text("my page")
    code, out, err = run(laid_out(tmp_path / "set", ["all"]) / "all", *arguments)
    assert (code, out, cause in err, (tmp_path / "m.npz").exists()) == (2, "", True, False)


@pytest.fixture
def splits(tmp_path):
    """Of the six test frames, one has the wrong label and one is in the training split too."""
    root = laid_out(tmp_path / "set", ["train", "valid", "test"])
    shutil.copy(sorted(bundled("samples/5").iterdir())[20], root / "test/one/really five.png")
    shutil.copy(next((root / "train/open").iterdir()), root / "test/open/copy.png")
    return root


def test_a_test_split_is_reported_on_and_never_learnt_from(run, splits, tmp_path):
    code, out, _ = run(splits, "--format", "json")
    depth = json.loads(out)["kinds"]["depth"]
    test = gesture.evaluate(splits, model=tmp_path / "m.npz").splits["test"]
    assert (code, depth["counts"], depth["test"]["copies"], test["seen"]) == (0, {"one": 4, "open": 4}, 1, 1)
    assert {key: depth["test"][key] for key in test["unseen"]} == test["unseen"]
    assert depth["test"]["correct"] < depth["test"]["total"] == 5
    assert depth["test"]["summary"] in gesture.train(splits).report


def test_a_workspace_keeps_a_test_split_apart_for_the_page_and_the_command(run, splits, tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    import_entries(workspace, labelled_inputs([splits]).entries)
    job = WorkspaceJob(workspace, Request("mine"))
    assert (job.wait().state, run(workspace.samples)[0]) == ("done", 0)
    for model in (job.output, tmp_path / "m.npz"):
        report = ClassifierReport.of(gesture.Recognizer.load(model).classifiers["depth"])
        assert (report.counts, report.test["total"]) == ({"one": 4, "open": 4}, 5)
