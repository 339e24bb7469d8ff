import gc
import tempfile
from functools import cache
from pathlib import Path

import cv2
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sources.given import upload, write_tree, zipped
from sources.pictures import depth_scene

from gesture.batch.classify import examine_entries
from gesture.errors import InputError
from gesture.model.prediction import Prediction
from gesture.sources.datasets import archives, trees
from gesture.sources.datasets.gather import gather, gather_labelled
from gesture.sources.datasets.uploads import store_uploads

KNOWN = ["1", "2", "fist"]
METADATA = b"Type,Depth\nResolution x,24\nResolution y,20\n"


@cache
def png(width):
    return cv2.imencode(".png", depth_scene((20, width)))[1].tobytes()


class ByWidth:
    """Stands for a model, and tells the frames apart."""

    def examine(self, frame, *_, **__):
        return [Prediction(path=frame.path, status="ok", label=str(frame.pixels.shape[1]))], ()


FILES = [
    {"a.png": png(20)},
    {'say "五".PNG': png(21)},
    {"cut.png": png(20)[:60]},
    {"empty.jpg": b""},
    {"s.raw": depth_scene((20, 24)).tobytes(), "s_metadata.csv": METADATA},
    {"notes.txt": b"notes", "no suffix": png(22)},
    {"more.zip": zipped({"1/a.png": png(23)})},
    {".DS_Store": b"x", "._a.png": b"x", "Thumbs.db": b"x"},
]
folders = st.lists(st.sampled_from(["1", "2", "fist", "Fist", "NONE", "take 1"]), max_size=2)
placed = st.lists(st.tuples(folders, st.sampled_from(FILES)), max_size=8)


def rows(inputs, top):
    return (
        [
            (entry.shown.partition(top)[2], entry.label, entry.take, row.status, row.label, row.message)
            for entry, row, _ in examine_entries(ByWidth(), inputs.entries, jobs=1)
        ],
        [name.partition(top)[2] for name in (*inputs.passed_over, *inputs.unlabelled)],
    )


@settings(max_examples=25, derandomize=True, deadline=None, database=None)
@given(placed, st.sampled_from(["set", "1", "other"]), st.sampled_from(["", "set/", "export/1/"]))
def test_a_tree_gives_the_same_rows_as_a_folder_a_zip_and_an_upload(placed, top, wrappers):
    files = {"/".join([*at, name]): content for at, group in placed for name, content in group.items()}
    files |= {"1/z.png": png(30), "2/z.png": png(31)}
    with tempfile.TemporaryDirectory() as scratch:
        folder = write_tree(Path(scratch, top), files)
        write_tree(Path(scratch), {"s.zip": zipped(files, wrappers)})
        forms = [
            ([Path(scratch, "s.zip")], f"s.zip/{wrappers}"),
            (store_uploads([upload("s.zip", zipped(files, wrappers))]), f"s.zip/{wrappers}"),
            (store_uploads([upload(f"{top}/{name}", each) for name, each in files.items()]), f"{top}/"),
        ]
        for gathered in (gather, lambda paths: gather_labelled(paths, known=KNOWN)):
            expected = rows(gathered([folder]), f"{folder}/")
            assert {"30", "31"} <= {row[4] for row in expected[0]}
            for form, prefix in forms:
                assert rows(gathered(form), prefix) == expected


def labels(given, **options):
    return [entry.label for entry in gather_labelled(given, known=KNOWN, **options).entries]


def test_spellings_of_a_label_are_one_label(tmp_path):
    names = ["Claw", "Fist", "NONE", "Other", "claw", "fist"]
    write_tree(tmp_path, {f"{name}/a.png": b"x" for name in names})
    assert labels([tmp_path]) == ["Claw", "fist", "none", "other", "Claw", "fist"]


@pytest.mark.parametrize(
    ("members", "expected"),
    [
        (["1/take/a.png"], ["1"]),
        (["1/a/a.png", "1/b/a.png"], ["1", "1"]),
        (["claw/a.png"], ["claw"]),
        (["set/claw/a.png", "set/paw/a.png"], ["claw", "paw"]),
        (["1/1/a.png", "1/2/a.png"], ["1", "2"]),
        (["set/1/a.png", "set/2/a.png", "__MACOSX/set/._1", "readme.md"], ["1", "2"]),
    ],
)
def test_the_labels_of_a_zip_are_found_below_its_wrappers(members, expected):
    assert labels(store_uploads([upload("s.zip", zipped(dict.fromkeys(members, b"x")))])) == expected


def test_folders_of_one_label_each_and_folders_of_people_can_be_given_side_by_side():
    assert labels(store_uploads([upload("1/a.png"), upload("fist/a.png")])) == ["1", "fist"]
    people = gather_labelled(store_uploads([upload("ann/1/a.png"), upload("bo/2/a.png")])).entries
    assert [(entry.person, entry.label) for entry in people] == [("ann", "1"), ("bo", "2")]


def test_uploads_of_one_name_are_all_kept_until_nothing_refers_to_them():
    entries = gather(store_uploads([upload("a.png", b"1"), upload("a.png", b"2")])).entries
    assert {entry.shown: entry.path.read_bytes() for entry in entries} == {"a.png": b"1", "a (2).png": b"2"}
    path = entries[0].path
    del entries
    gc.collect()
    assert not path.parent.exists()


@pytest.mark.parametrize(("name", "cause"), [("../a.png", "leads out"), ("a" * 300, "can't be stored")])
def test_an_upload_that_cannot_be_kept_is_named(name, cause):
    with pytest.raises(InputError, match=cause):
        store_uploads([upload(name)])


def test_the_limit_holds_for_all_zips_together(monkeypatch):
    for module in (archives, trees):
        monkeypatch.setattr(module, "MAX_ZIP_BYTES", 15)
    uploads = store_uploads([upload(name, zipped({"a.png": bytes(10)})) for name in ("a.zip", "b.zip")])
    first, second = gather(uploads).entries
    assert (first.shown, first.problem, second.shown) == ("a.zip/a.png", None, "b.zip")
    assert "past the limit" in second.problem
