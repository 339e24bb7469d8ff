"""One set of three people, given as a tree, as a folder for each, and as a flat folder with a table."""

import json
import re
import shutil

import pytest
from evaluation.sets import MARKUP, answer, evaluated, sure_samples

import gesture
from gesture import hands
from gesture.cli import main
from gesture.evaluation.report import html_report
from gesture.sources.datasets.entry import Entry

# What each person shows as "1" and as "5": Cy mixes them up.
SHOWN = {"ann": "15", "bo": "15", "cy": "51"}


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    root = tmp_path_factory.mktemp("people")
    (root / "flat").mkdir()
    rows = []
    for place, (person, digits) in enumerate(SHOWN.items()):
        for label, digit in zip("15", digits, strict=True):
            (root / "tree" / person / label).mkdir(parents=True)
            shutil.copy(sure_samples(digit)[place], root / "tree" / person / label / "a.png")
            shutil.copy(sure_samples(digit)[place], root / "flat" / f"{len(rows)}.png")
            rows.append(f"{label}.0;{person};flat\\{len(rows)}.png")
    (root / "labels.csv").write_text(
        "\n".join(["Our set", "", "Label;PERSON;File", *rows[::-1]]), "utf-8-sig"
    )
    return root


@pytest.fixture
def run(capsys, root, monkeypatch):
    monkeypatch.chdir(root)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return stop.value.code, *capsys.readouterr()

    return run


WAYS = [["tree", "--layout", "person/label"], ["tree"], ["tree/ann", "tree/bo", "tree/cy"], ["labels.csv"]]


def test_every_way_gives_the_same_figures_by_person_worst_first(run):
    records = []
    for way in WAYS:
        code, out, err = run("evaluate", *way, "--format", "json")
        assert (code, err.partition(": ")[2]) == (0, "labels 1, 5; people ann, bo, cy; no takes; no splits\n")
        records.append(json.loads(out) | {"mistakes": None})
    assert records == [records[0]] * len(WAYS)
    people = [(one["person"], one["correct"], one["total"], one["accuracy"]) for one in records[0]["people"]]
    assert people == [("cy", 0, 2, 0), ("ann", 2, 2, 1), ("bo", 2, 2, 1)]
    assert records[0]["kinds"]["depth"]["people"] == records[0]["people"]


def test_the_table_and_the_report_show_people_only_where_they_are_known(run, tmp_path):
    out = run("evaluate", "labels.csv", "--report", tmp_path / "r.html")[1]
    assert re.search(r"person +frames +right +accuracy\ncy +2 +0 +0%\nann +2 +2 +100%\nbo ", out)
    assert re.search(r"(?s)Each person.*>cy<.*0 of 2.*>ann<.*>bo<", (tmp_path / "r.html").read_text("utf-8"))
    assert "person" not in run("evaluate", "tree/ann", "--report", tmp_path / "r.html")[1]
    assert "Each person" not in (tmp_path / "r.html").read_text("utf-8")


def test_a_person_without_a_gesture_or_a_name_is_listed_and_names_stay_text():
    def of(person, truth, said):
        one = answer(truth, {said: 1.0})
        return type(one)(one.name, one.kind, one.prediction, truth, entry=Entry(None, "", "", person=person))

    evaluation = evaluated([of("al", "other", "a"), of(None, "a", "a"), of(MARKUP, "a", "b")], depth="ab")
    assert [tuple(one.values()) for one in evaluation.record()["people"]] == [
        (MARKUP, 1, 0, 0, 0),
        (None, 1, 1, 1, 0),
        ("al", 0, 0, None, 1),
    ]
    html = html_report(evaluation, None)
    assert MARKUP not in html
    assert "(no name)" in html


def test_python_returns_what_the_command_prints(run):
    figures = gesture.evaluate("tree", layout="person/label")
    record = json.loads(run("evaluate", *WAYS[0], "--format", "json")[1])
    assert list(figures.to_dict().items()) == list(record.items())
    assert {key: getattr(figures, key) for key in record} == record
    assert f"{figures}\n" == run("evaluate", *WAYS[0])[1]
    with pytest.raises(gesture.InputError, match="no folder"):
        gesture.evaluate([])
    with pytest.raises(gesture.InputError, match="the layout is"):
        gesture.evaluate("tree", layout="people")


def test_every_way_trains_the_same_model_and_reports_each_person_held_out(run, tmp_path):
    for number, way in enumerate(WAYS):
        code, out, _ = run("train", *way, "--output", tmp_path / f"{number}.npz")
        assert code == 0
    gesture.train("tree", layout="person/label").save(tmp_path / "python.npz")
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1
    assert "from people that training had not seen" in out
    people = re.findall(r"%  (\w+) \((\d) of 2\)", out)
    assert (people[0][1], sorted(name for name, _ in people)) == ("0", list(SHOWN))
    assert ("cy", "0") in people
    assert f"Right on {sum(int(right) for _, right in people)} of 6" in out


@pytest.mark.parametrize("command", [["train", "--output", "unwritten.npz"], ["evaluate"]])
def test_numbered_takes_of_unknown_gestures_are_not_taken_for_digits(run, command, tmp_path):
    for name, digit in {"claw/1": "5", "claw/2": "5", "hook/1": "1", "hook/2": "1"}.items():
        (tmp_path / name).mkdir(parents=True)
        shutil.copy(sure_samples(digit)[0], tmp_path / name)
    code, out, err = run(*command, tmp_path)
    assert (code, out) == (2, "")
    assert re.search(r"--layout label/take \(labels claw, hook; .* or person/label \(labels 1, 2; ", err)
    with pytest.raises(gesture.InputError, match="give the layout label/take"):
        getattr(gesture, command[0])(tmp_path)


@pytest.mark.parametrize("command", [["train", "--output", "unwritten.npz"], ["evaluate"]])
def test_a_missing_file_and_one_with_two_labels_are_named_with_their_rows(run, root, command):
    (root / "bad.csv").write_text("file,label\nflat/0.png,1\nflat/gone.png,1\nflat/0.png,5\n")
    code, out, err = run(*command, "bad.csv")
    assert (code, out) == (2, "")
    assert "row 3: 'flat/gone.png' is missing; row 4: 'flat/0.png' has the label '5', but '1' in row 2" in err


def test_extending_an_older_patch_version_stays_on_it_and_says_so(run, tmp_path, monkeypatch):
    old, new = tmp_path / "old.npz", tmp_path / "new.npz"
    assert "patch version" not in run("train", "tree/ann", "--output", old)[1]
    version = hands.NEWEST_VERSIONS["depth"]
    monkeypatch.setitem(hands.FINDERS, ("depth", version + 1), hands.FINDERS["depth", version])
    monkeypatch.setitem(hands.NEWEST_VERSIONS, "depth", version + 1)
    out = run("train", "tree/bo", "--extend", "--model", old, "--output", new)[1]
    assert f"stays on depth patch version {version}" in out
    assert gesture.Recognizer.load(new).patch_version("depth") == version
    assert "patch version" not in run("train", "tree/bo", "--output", new)[1]
