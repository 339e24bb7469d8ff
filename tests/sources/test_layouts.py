"""Sets in the forms in which they are published. Each is read as a folder, as a zip and as an upload."""

import re
from itertools import product

import pytest
from sources.given import upload, workbook, write_tree, zipped

from gesture.errors import InputError
from gesture.sources.datasets.gather import gather_labelled
from gesture.sources.datasets.layouts import AmbiguousLayout
from gesture.sources.datasets.uploads import store_uploads


def expand(patterns):
    """As a shell expands braces."""
    for pattern in patterns.split():
        for parts in product(*(part.split(",") for part in re.split("[{}]", pattern))):
            yield "".join(parts)


def frames(patterns):
    return dict.fromkeys(expand(patterns), b"x")


def forms(tmp_path, files):
    files = {name: each.encode() if isinstance(each, str) else each for name, each in files.items()}
    yield [write_tree(tmp_path / "study", files)]
    yield store_uploads([upload("study.zip", zipped(files))])
    yield store_uploads([upload("study.zip", zipped(files, "study/"))])
    yield store_uploads([upload(f"study/{name}", content) for name, content in files.items()])


def meaning(inputs):
    """The summary, without what the set lacks."""
    return re.sub("; no [a-z]+", "", inputs.summary.rpartition(": ")[2])


TRAIN_TEST = "labels claw, hook; splits test, train"


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        ("hands_up/{a,b}.png", "labels hands_up"),
        ("{hands_up,hands_down}/take-{1,2}/a.png", "labels hands_down, hands_up; takes take-1, take-2"),
        ("{claw,hook}/take-{1,2}/a.png", "labels claw, hook; takes take-1, take-2"),
        ("{1,2}/{monday,tuesday}/a.png", "labels 1, 2; takes monday, tuesday"),
        ("claw/take-{1,2}/a.png", "labels claw; takes take-1, take-2"),
        ("claw/claw_{1,2}/a.png", "labels claw; takes claw_1, claw_2"),
        ("{fist,claw}/{1,2}/a.png", "labels claw, fist; takes 1, 2"),
        ("claw/{a,b}/a.png hook/{c,d}/a.png", "labels claw, hook; takes a, b, c, d"),
        ("3/{ok,three}/a.png 5/five/a.png", "labels 3, 5; takes five, ok, three"),
        ("{ann,bo}/{fist,claw}/a.png", "labels claw, fist; people ann, bo"),
        ("{00,01}/{01_palm,02_l}/a.png", "labels 01_palm, 02_l; people 00, 01"),
        ("data/{S1,S2}/{G1,G2}/a.png", "labels G1, G2; people S1, S2"),
        (
            "subject_{1,2}/day{1,2}/{claw,hook}/a.png",
            "labels claw, hook; people subject_1, subject_2; takes day1, day2",
        ),
        ("{claw,hook}/user{1,2}/a.png", "labels claw, hook; people user1, user2"),
        ("{train,test}/{claw,hook}/a.png", TRAIN_TEST),
        ("{claw,hook}/{Training,TestSet}/a.png", TRAIN_TEST),
        ("{train,test}/images/{claw,hook}/a.png Meta/a.png", TRAIN_TEST),
        ("asl_train/asl_train/{claw,hook}/a.png asl_test/{claw,hook}/a.png", TRAIN_TEST),
        ("train/{claw,hook}/a.png test/a.png", "labels claw, hook; splits train"),
        ("{train,val}/{bus,train}/a.png", "labels bus, train; splits train, validation"),
        ("test/{claw,hook}/a.png", "labels claw, hook"),
        ("{train,test}/claw/take-1/a.png", "labels claw; takes take-1; splits test, train"),
        (
            "train/p1/{claw,hook}/a.png test/p2/claw/a.png",
            "labels claw, hook; people p1, p2; splits test, train",
        ),
    ],
)
def test_names_tell_the_layout(tmp_path, patterns, expected):
    for given in forms(tmp_path, frames(patterns)):
        assert meaning(gather_labelled(given)) == expected


@pytest.mark.parametrize(
    ("patterns", "labels"),
    [
        ("{ann,bo}/{claw,hook}/a.png", ["ann bo", "claw hook"]),
        ("{1,2}/{3,4}/a.png", ["1 2", "3 4"]),
        ("{train,test}/{ann,bo}/{claw,hook}/a.png", ["ann bo", "claw hook"]),
        ("{claw,hook,test}/a.png", ["claw hook test", "claw hook"]),
    ],
)
def test_an_ambiguous_tree_stops_with_choices_that_work(tmp_path, patterns, labels):
    for given in forms(tmp_path, frames(patterns)):
        with pytest.raises(AmbiguousLayout) as stop:
            gather_labelled(given)
        assert all(choice in str(stop.value) for choice in stop.value.choices)
        read = [gather_labelled(given, choice).entries for choice in stop.value.choices]
        assert [" ".join(sorted({entry.label for entry in entries})) for entries in read] == labels


@pytest.mark.parametrize(("level", "layout"), [(-2, "person/label"), (-3, "label/take")])
def test_the_frames_settle_what_names_leave_open(tmp_path, level, layout):
    for given in forms(tmp_path, frames("{1,2,3}/{1,2,3}/{a,b}.png")):
        inputs = gather_labelled(given, guess=lambda file: file.parts[level])
        assert inputs.summary.startswith(f"Read as {layout}:")
        with pytest.raises(AmbiguousLayout):
            gather_labelled(given, guess=lambda file: "1")


@pytest.mark.parametrize("patterns", ["{train,test}/a.png", "{train,test}/images/a.png"])
def test_splits_are_never_labels_unless_the_layout_says_so(tmp_path, patterns):
    for given in forms(tmp_path, frames(patterns)):
        with pytest.raises(InputError, match="no labelled frames"):
            gather_labelled(given, known=["1"])
    labels = {entry.label for entry in gather_labelled([tmp_path / "study"], "label").entries}
    assert labels == {name.partition("/")[0] for name in expand(patterns)}


def test_a_zip_of_takes_is_left_for_the_user_to_name():
    given = store_uploads([upload("claw.zip", zipped(frames("take-{1,2}/a.png")))])
    assert [entry.label for entry in gather_labelled(given, keep_unlabelled=True).entries] == ["", ""]


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        ("{train,test}/{claw,hook}/a.png", TRAIN_TEST),
        ("{claw,hook}/a.png", "labels claw, hook"),
        ("{1,2}/take-{1,2}/a.png", "labels 1, 2; takes take-1, take-2"),
        ("{claw,hook}/take-{1,2}/a.png", "labels claw, hook; takes take-1, take-2"),
        ("{1,2}/{claw,hook}/a.png", "labels claw, hook; people 1, 2"),
        ("{ann,bo}/claw/a.png", "labels claw; people ann, bo"),
        ("{ann,bo}/{train,test}/{claw,hook}/a.png", "labels claw, hook; people ann, bo; splits test, train"),
    ],
)
def test_folders_given_side_by_side_are_labels_splits_or_people(tmp_path, patterns, expected):
    assert meaning(gather_labelled(sorted(write_tree(tmp_path, frames(patterns)).iterdir()))) == expected


def table(header, patterns):
    return "\n".join([header, *(row.replace(":", ",") for row in expand(patterns))])


SPLIT = frames("{train,test}/{a,b}.png")
ALPHABET = "abcdefghiklmnopqrstuvwxy"
TABLES = {
    "one-hot in each split": SPLIT
    | dict.fromkeys(expand("{train,test}/_classes.csv"), "filename, claw, hook\na.png, 1, 0\nb.png, 0, 1"),
    "JSON lines in each split": SPLIT
    | dict.fromkeys(
        expand("{train,test}/metadata.jsonl"),
        '{"file_name": "a.png", "label": "claw"}\n{"file_name": "b.png", "label": "hook"}',
    ),
    "bare ids for each split, and made-up answers": SPLIT
    | dict.fromkeys(expand("{train,test}.csv"), table("id,class", "a:claw b:hook"))
    | {"sample_submission.csv": table("id,class", "{a,b}:0")},
    "a column of splits": frames("images/{a,b,c}.png")
    | {
        "meta/all.csv": table(
            "image,sign,Usage", "a.png:claw:Training b.png:hook:Training c.png:claw:PublicTest"
        )
    },
    "a sheet for each split": frames("{a,b}.png")
    | {
        "t.xlsx": workbook(
            train=[("file", "label"), ("a.png", "claw")], test=[("file", "label"), ("b.png", "hook")]
        )
    },
    "over folders, beside our results": frames("{train,test}/{1,2}/a.png")
    | {"t.csv": table("file,label", "{train,test}/{1/a.png:claw,2/a.png:hook}")}
    | {"results.csv": table("path,frame,status,label", "train/1/a.png::ok:5")},
    "a whole and its parts": frames("{a,b}.png")
    | {"all.csv": table("file,label", "a.png:claw b.png:hook")}
    | {"train.csv": table("file,label", "a.png:claw"), "test.csv": table("file,label", "b.png:hook")},
}


@pytest.mark.parametrize("form", TABLES)
def test_tables_give_the_labels_and_splits(tmp_path, form):
    for given in forms(tmp_path, TABLES[form]):
        inputs = gather_labelled(given)
        assert (meaning(inputs), inputs.unlabelled) == (TRAIN_TEST, [])
        assert len(inputs.entries) == sum(name.endswith(".png") for name in TABLES[form])


def test_a_wide_one_hot_table_is_no_frame(tmp_path):
    rows = [f"{letter}.png," + ",".join(str(int(each == letter)) for each in ALPHABET) for letter in ALPHABET]
    files = {f"{letter}.png": b"x" for letter in ALPHABET}
    files["_classes.csv"] = "\n".join([",".join(["filename", *ALPHABET]), *rows])
    for given in forms(tmp_path, files):
        assert "".join(entry.label for entry in gather_labelled(given).entries) == ALPHABET


@pytest.mark.parametrize("test", [table("id,label", "{a,b}:"), table("id", "a b")])
def test_a_test_split_may_withhold_its_labels(tmp_path, test):
    files = SPLIT | {"train.csv": table("id,label", "a:claw b:hook"), "test.csv": test}
    for given in forms(tmp_path, files):
        inputs = gather_labelled(given)
        assert (meaning(inputs), len(inputs.unlabelled)) == ("labels claw, hook; splits train", 2)


def test_a_faulty_table_of_another_split_stops_the_work(tmp_path):
    files = SPLIT | {
        "test.csv": table("id,label", "a:claw b:hook"),
        "train.csv": table("id,x", "a:claw b:hook"),
    }
    for given in forms(tmp_path, files):
        with pytest.raises(InputError, match=r"train\.csv: no row names"):
            gather_labelled(given)
    with pytest.raises(InputError, match=r"train\.csv: no row names"):
        gather_labelled((tmp_path / "study").glob("*.csv"))


def test_a_zip_of_frames_may_have_its_table_beside_it(tmp_path):
    files = {"frames.zip": zipped(frames("shots/{a,b}.png")), "t.csv": b"file,label\na.png,claw\nb.png,hook"}
    write_tree(tmp_path, files)
    for given in (sorted(tmp_path.iterdir()), [tmp_path], store_uploads(map(upload, files, files.values()))):
        inputs = gather_labelled(given)
        assert (meaning(inputs), inputs.notes) == ("labels claw, hook", [])
        assert [entry.path.read_bytes() for entry in inputs.entries] == [b"x", b"x"]
        assert inputs.entries[0].shown.replace("\\", "/").endswith("frames.zip/shots/a.png")


def test_the_summary_names_the_columns_that_were_taken_and_a_note_the_others(tmp_path):
    write_tree(tmp_path, frames("a.png") | {"t.csv": b"path,gesture,subject,Hand\na.png,claw,Ann,left"})
    assert gather_labelled([tmp_path]).lines == [
        "Read by t.csv (`gesture` as label, `path` as file, `subject` as person): "
        "labels claw; people Ann; no takes; no splits",
        "Columns passed over in t.csv: `Hand`",
    ]


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ({"t.csv": "Bild,Geste\nx/a.png,1\ny/b.png,2"}, "t.csv: no row names the columns `file` and `label`"),
        ({"t.txt": "x/a.png 1\ny/b.png 2"}, "t.txt: no row names the columns"),
        ({"t.csv": "file,Geste,Wer\nx/a.png,1,Bo\ny/b.png,2,Bo"}, "t.csv: no column gives the labels"),
        (
            {"new.csv": "file,label\nx/a.png,1", "old.csv": "file,label\nx/a.png,2"},
            r"old.csv: row 2: .* '2', but '1' in row 2 of .*new.csv, so give only one",
        ),
    ],
)
def test_a_table_that_is_nearly_right_or_one_of_two_is_named(tmp_path, tables, message):
    for given in forms(tmp_path, frames("x/a.png y/b.png") | tables):
        with pytest.raises(InputError, match=message):
            gather_labelled(given)
        assert meaning(gather_labelled(given, "label")) == "labels x, y"


def test_other_tables_leave_the_labels_to_folders(tmp_path):
    others = {
        "sizes.csv": "file,w,h\n1/a.png,9,9\n2/b.png,9,9",
        "classes.csv": "id,label\n1,one",
        "a.txt": "Hi",
    }
    for given in forms(tmp_path, frames("1/a.png 2/b.png") | others):
        inputs = gather_labelled(given, known="12")
        assert meaning(inputs) == "labels 1, 2"
        assert "sizes.csv: no column gives the labels" in inputs.notes[0]
