import gc
import io
import zipfile

import pytest
from evaluation.sets import answer
from streamlit.testing.v1 import AppTest

from gesture.errors import InputError
from gesture.ui import session
from gesture.ui.components import inputs
from gesture.ui.components.inputs import store_uploads
from gesture.ui.pages.batch import filtered
from gesture.ui.pages.evaluate import uploaded_sets


def upload(name, content=b"x"):
    file = io.BytesIO(content)
    file.name, file.size = name, len(content)
    return file


def zipped(name, *members):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for member in members:
            archive.writestr(member, "x" * 10)
    return upload(name, content.getvalue())


def stored(selection):
    return {
        p.relative_to(selection.root).as_posix(): p.read_bytes()
        for p in selection.root.rglob("*")
        if p.is_file()
    }


def test_uploads_of_one_name_are_all_kept():
    selection = store_uploads([upload("a.png", b"1"), upload("a.png", b"2"), upload("set/五.png", b"3")])
    assert stored(selection) == {"a.png": b"1", "a (2).png": b"2", "set/五.png": b"3"}


def test_uploads_are_removed_with_their_selection():
    root = store_uploads([upload("a.png")]).root
    gc.collect()
    assert not root.exists()


@pytest.mark.parametrize(
    ("name", "cause"),
    [("../a.png", "leads out"), ("a" * 300, "can't be stored"), ("a.zip", "a.zip: not a zip")],
)
def test_an_upload_that_cannot_be_kept_is_named(name, cause):
    with pytest.raises(InputError, match=cause):
        store_uploads([upload(name)])


def test_the_limits_hold_for_all_uploads_together(monkeypatch):
    monkeypatch.setattr(inputs, "MOST_UPLOADED_MB", 1)
    with pytest.raises(InputError, match="the page takes 1 MB"):
        store_uploads([upload(name, bytes(600_000)) for name in "ab"])
    monkeypatch.setattr(inputs, "MAX_ZIP_BYTES", 15)
    with pytest.raises(InputError, match=r"b\.zip: .* past the limit"):
        store_uploads([zipped("a.zip", "a.png"), zipped("b.zip", "a.png")])


@pytest.mark.parametrize(
    ("uploads", "expected"),
    [
        ([upload("set/1/a.png")], ["set"]),
        ([upload("ann/1/a.png"), upload("bo/1/a.png")], ["ann", "bo"]),
        ([upload("1/a.png"), upload("fist/a.png")], ["."]),
        ([zipped("s.zip", "1/a.png", "2/a.png")], ["s.zip"]),
        ([zipped("s.zip", "1/take/a.png")], ["s.zip"]),
        ([zipped("s.zip", "fist/a.png")], ["s.zip"]),
        ([zipped("s.zip", "set/1/a.png", "set/2/a.png", "__MACOSX/set/._1")], ["s.zip/set"]),
    ],
)
def test_the_labelled_folder_is_found_however_it_was_uploaded(uploads, expected):
    selection = store_uploads(uploads)
    assert uploaded_sets(selection.root, {"1", "2"}) == [selection.root / name for name in expected]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (([], [], 0, 1), "ABCD"),
        ((["a"], [], 0, 1), "A"),
        (([], ["unknown", "no_hand"], 0, 1), "CD"),
        (([], [], 0, 0.7), "BC"),
        ((["a", "b"], ["ok"], 0.8, 1), "A"),
    ],
)
def test_the_batch_filters_combine(filters, expected):
    said = [{"a": 0.9, "b": 0.1}, {"a": 0.3, "b": 0.7}, {"a": 0.4, "other": 0.6}, "no_hand"]
    answers = [answer("", each, name=name) for name, each in zip("ABCD", said, strict=True)]
    assert "".join(each.name for each in filtered(answers, *filters)) == expected


@pytest.mark.parametrize("loopback", [True, False])
def test_a_local_path_is_offered_only_on_loopback(monkeypatch, loopback):
    monkeypatch.setattr(session, "is_loopback", lambda: loopback)
    app = AppTest.from_string("from gesture.ui.pages.batch import page; page()", default_timeout=90).run()
    assert ("Local path" in app.segmented_control[0].options) == loopback
