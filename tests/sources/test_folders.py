import io
import zipfile

import pytest

from gesture.errors import InputError
from gesture.sources import walk
from gesture.sources.datasets import archives
from gesture.sources.datasets.archives import extract_zip
from gesture.sources.datasets.gather import gather_labelled


def make(root, *names):
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("0 0.5 0.5 0.2 0.3\n")


def under(root, paths):
    return [path.relative_to(root).as_posix() for path in paths]


def test_frames_come_in_path_order_without_litter_and_sidecars(tmp_path):
    frames = ["a/b c/手势.PNG", "a/z.JPG", "b.raw", "c.HEIC", "d/clip.MP4"]
    litter = [".DS_Store", "a/._z.JPG", "a/Thumbs.db", "__MACOSX/a/z.JPG", ".git/x.png", "b_metadata.csv"]
    others = ["a/z.json", "a/z.txt", "camera.yml", "notes.docx"]
    make(tmp_path, *reversed(frames), *litter, *others, "a/z.JPG.annotated.jpg")
    skipped = []
    assert under(tmp_path, walk([tmp_path], skipped.append)) == frames
    assert under(tmp_path, skipped) == others


def test_a_named_file_is_never_passed_over(tmp_path):
    make(tmp_path, ".hidden.png", "notes.txt")
    named = [tmp_path / "notes.txt", tmp_path / ".hidden.png", tmp_path / "missing.png"]
    assert list(walk(named)) == named


def test_links_are_followed_outward_but_never_in_a_loop(tmp_path):
    make(tmp_path, "set/1/a.png", "set/2/b.png", "elsewhere/c.png", "beside.png")
    root = tmp_path / "set"
    links = {
        "1/up": "..",
        "1/above": tmp_path,
        "1/twos": "../2",
        "3": "../elsewhere",
        "3/again": ".",
        "me": "me",
    }
    for name, target in links.items():
        (root / name).symlink_to(target)
    (root / "gone.png").symlink_to("nowhere")
    assert under(root, walk([root])) == ["1/a.png", "2/b.png", "3/c.png", "gone.png"]


def test_labels_and_takes_come_from_the_folders(tmp_path):
    make(tmp_path, "3/a.png", "3/monday/b.png", "拳/monday/left/c.png", "overview.png")
    found = [(file.label, file.take, file.path.name) for file in gather_labelled([tmp_path]).entries]
    assert found == [
        ("3", None, "a.png"),
        ("3", "monday", "b.png"),
        ("拳", "monday/left", "c.png"),
    ]


def test_a_folder_without_labels_says_how_to_lay_it_out(tmp_path):
    make(tmp_path, "a.png")
    with pytest.raises(InputError, match="a folder for each label"):
        gather_labelled([tmp_path])
    with pytest.raises(InputError, match="no such folder"):
        gather_labelled([tmp_path / "typo"])


def zipped(*names, content=b"frame"):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name in names:
            archive.writestr(name, content)
    return file


def test_a_zip_is_unpacked_without_its_litter(tmp_path):
    extract_zip(zipped("1/", "1/手.png", "2\\b.raw", "2/b_metadata.csv", "__MACOSX/1/._a.png"), tmp_path)
    assert under(tmp_path, sorted(tmp_path.rglob("*.*"))) == ["1/手.png", "2/b.raw", "2/b_metadata.csv"]
    assert (tmp_path / "1/手.png").read_bytes() == b"frame"


@pytest.mark.parametrize("name", ["../a.png", "b/../../a.png", "..\\a.png", "C:a.png", "{outside}/a.png"])
def test_a_zip_cannot_write_outside_its_folder(tmp_path, name):
    with pytest.raises(InputError, match="leads out"):
        extract_zip(zipped("fine.png", name.format(outside=tmp_path)), tmp_path / "inside")
    assert not list(tmp_path.iterdir())


def test_a_zip_past_a_limit_is_refused_before_anything_is_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_ZIP_FILES", 2)
    monkeypatch.setattr(archives, "MAX_ZIP_BYTES", 3_000_000)
    with pytest.raises(InputError, match="3 files is past the limit of 2"):
        extract_zip(zipped("a.png", "b.png", "c.png"), tmp_path)
    with pytest.raises(InputError, match="4 MB is past the limit of 3 MB"):
        extract_zip(zipped("a.png", "b.png", content=bytes(2_000_000)), tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_cut_off_zip_is_named(tmp_path):
    with pytest.raises(InputError, match="cut off"):
        extract_zip(io.BytesIO(zipped("a.png").getvalue()[:-30]), tmp_path)
