"""The Teach page over several days: it loses nothing, and says what it has."""

import re
import shutil
import time
from contextlib import contextmanager
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest
from browser.harness import PATIENCE_MS, running_app
from browser.steps import choose, choose_source, go_to, model_picker, press
from drawn_hands import copy_samples
from filelock import FileLock
from playwright.sync_api import expect

import gesture
from gesture import Recognizer
from gesture.bundled import bundled
from gesture.hands import NEWEST_VERSIONS
from gesture.sources import write_frame
from gesture.sources.frame import Frame
from gesture.storage.workspace import NewTake, Workspace
from gesture.ui.live.recording import TAKE_FRAMES

SIGNS = {"one": "1", "open": "5"}


@contextmanager
def hooked_app(folder):
    env = {"PYTHONPATH": str(Path(__file__).with_name("hooks")), "TRAINING_GATE": str(folder / "gate")}
    with running_app(folder / "workspace", env=env) as running:
        try:
            yield running
        finally:
            (folder / "gate").unlink(missing_ok=True)
    assert "Traceback" not in running.log.read_text()


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with hooked_app(tmp_path_factory.mktemp("teach")) as running:
        yield running


@pytest.fixture
def workspace(app):
    shutil.rmtree(app.workspace, ignore_errors=True)
    return Workspace(app.workspace)


@pytest.fixture(scope="module")
def older(tmp_path_factory):
    """The bytes of a model of patch version 1 that knows "one", "open" and "wave"."""
    folder = tmp_path_factory.mktemp("older")
    with patch.dict(NEWEST_VERSIONS, depth=1):
        gesture.train(copy_samples(folder / "set", SIGNS | {"wave": "3"}, 1)).save(folder / "m.npz")
    return (folder / "m.npz").read_bytes()


def will_know(depth, colour="no gesture"):
    return re.compile(rf"will know\s*with a depth camera: {depth}\s*with a webcam or photos: {colour}$")


def train_only_my_gestures(page):
    choose(page, "Add my gestures to", "Nothing: only my gestures")
    expect(page.get_by_text("The new model will know")).to_have_text(will_know("one open"))
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()


def rename(page, button, name):
    button.click()
    page.get_by_role("textbox", name="New name").fill(name)
    page.get_by_role("dialog").get_by_role("button", name="Rename").click()


def upload(page, files):
    page.get_by_text("Or upload files").click()
    page.locator("input[type=file]").set_input_files(files)


def frames_by_label(workspace):
    return {label: [len(take.files) for take in workspace.takes(label)] for label in workspace.labels()}


def test_the_end_of_training_is_told_on_any_page_and_replaces_no_model(page, workspace, older):
    copy_samples(workspace.samples, SIGNS, 1)
    (gate := workspace.root.with_name("gate")).touch()
    page.goto("/teach")
    train_only_my_gestures(page)
    added = workspace.add_model("my model.npz", older)
    go_to(page, "Stages")
    expect(page.get_by_text("Training my model…")).to_be_visible()
    gate.unlink()
    expect(page.get_by_text("my model-2 is trained.")).to_be_visible()
    assert added.read_bytes() == older
    assert Recognizer.load(added).labels == ["one", "open", "wave"]
    assert [path.stem for path in workspace.models()] == ["my model-2", "my model"]
    expect(model_picker(page)).to_have_value("Digits 1 to 5 (shipped)")
    press(page, "Use it")
    expect(model_picker(page)).to_have_value("my model-2")
    expect(page.get_by_text("is trained.")).to_be_hidden()


def test_a_zip_of_labelled_folders_becomes_those_gestures(page, workspace, tmp_path):
    folder = copy_samples(tmp_path / "set", SIGNS, 2)
    write_frame(Frame(np.full((240, 320), 900, np.uint16), "depth"), folder / "open" / "wall")
    (folder / "open" / "bad.png").write_bytes(b"x")
    page.set_viewport_size({"width": 1366, "height": 650})
    page.goto("/teach")
    page.get_by_role("textbox", name="Gesture name").fill("wave")
    upload(page, shutil.make_archive(folder, "zip", tmp_path, "set"))
    expect(page.get_by_text("6 files for one (2), open (4).")).to_be_visible()
    press(page, "Add these gestures")
    warning = page.get_by_test_id("stAlertContentWarning")
    expect(warning).to_contain_text("set.zip/set/open/bad.png: ")
    expect(warning).to_contain_text("No hand was found in set.zip/set/open/wall.png.")
    expect(page.get_by_text("3 frames in 1 take, 1 without a hand")).to_be_visible()
    expect(page.get_by_alt_text("No hand, in open")).to_have_count(1)
    expect(page.get_by_alt_text("A sample of open")).to_have_count(2)
    expect(warning).to_be_in_viewport()
    assert frames_by_label(workspace) == {"one": [2], "open": [3]}


def test_a_folder_of_people_and_a_table_keep_their_people(page, workspace, tmp_path):
    for person, place in (("ann", 0), ("bo", 1)):
        for label, digit in SIGNS.items():
            (tmp_path / "set" / person / label).mkdir(parents=True)
            shutil.copy(
                sorted(bundled(f"samples/{digit}").iterdir())[place], tmp_path / "set" / person / label
            )
    page.goto("/teach")
    page.get_by_text("Or upload files").click()
    choose_source(page, "Folder")
    page.locator("input[webkitdirectory]").set_input_files(tmp_path / "set")
    expect(page.get_by_text("Read as person/label: labels one, open; people ann, bo;")).to_be_visible()
    expect(page.get_by_text("4 files for one (2), open (2), shown by 2 people.")).to_be_visible()
    press(page, "Add these gestures")
    expect(page.get_by_text("2 frames in 2 takes")).to_have_count(2)

    frame, table = sorted(bundled("samples/5").iterdir())[2], tmp_path / "labels.csv"
    table.write_text(f"File;Label;Person\n{frame.name};open;cy\n")
    choose_source(page, "Files or zip")
    uploader = page.locator("input[type=file]:not([webkitdirectory])")
    uploader.set_input_files(table)
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text(f"row 2: '{frame.name}' is missing")
    uploader.set_input_files(frame)
    press(page, "Add these gestures")
    expect(page.get_by_text("3 frames in 3 takes")).to_be_visible()
    assert [take.person for take in workspace.takes("open")] == ["ann", "bo", "cy"]

    train_only_my_gestures(page)
    expect(page.get_by_text("Each person held out")).to_be_visible()
    expect(page.get_by_text("from people that training had not seen")).to_be_visible()
    expect(page.get_by_role("row", name=re.compile("^cy "))).to_contain_text("of 1")


def test_a_local_path_is_read_anew_after_its_table_is_mended(page, workspace, tmp_path):
    one, five = sorted(copy_samples(tmp_path, SIGNS, 1).glob("*/*.png"))
    table = tmp_path / "labels.csv"
    table.write_text(f"file,label\none/{one.name},one\ngone.png,open\n")
    page.goto("/teach")
    page.get_by_text("Or upload files").click()
    choose_source(page, "Local path")
    field = page.get_by_role("textbox", name="Path on this machine")
    field.fill(str(table))
    field.press("Enter")
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("row 3: 'gone.png' is missing")
    table.write_text(f"file,label\none/{one.name},one\nopen/{five.name},open\n")
    press(page, "Read it again")
    expect(page.get_by_text("2 files for one (1), open (1).")).to_be_visible()
    press(page, "Add these gestures")
    expect(page.get_by_text("1 frame in 1 take")).to_have_count(2)
    assert frames_by_label(workspace) == {"one": [1], "open": [1]}
    assert one.exists() and five.exists()


def test_record_during_a_take_leaves_that_take_whole(page, workspace):
    page.goto("/teach")
    choose_source(page, "Samples")
    expect(page.locator(".rate")).to_be_visible()
    page.get_by_role("textbox", name="Gesture name").fill("wave")
    press(page, "Record a take")
    expect(page.locator(".recording")).to_contain_text(f"of {TAKE_FRAMES}")
    press(page, "Record a take")
    expect(page.get_by_text("A take of wave is still being recorded.")).to_be_visible()
    expect(page.get_by_text(f"{TAKE_FRAMES} frames in 1 take")).to_be_visible()
    assert frames_by_label(workspace) == {"wave": [TAKE_FRAMES]}


def test_it_says_which_deleted_gesture_would_live_on(page, workspace, older):
    copy_samples(workspace.samples, SIGNS, 1)
    workspace.add_model("mine.npz", older)
    page.goto("/teach")
    plan = page.get_by_text("The new model will know")
    expect(plan).to_have_text(will_know("1 2 3 4 5 one open", "1 2 3 4 5"))
    choose(page, "Add my gestures to", "mine")
    expect(plan).to_have_text(will_know("one open wave"))
    warning = page.get_by_test_id("stAlertContentWarning")
    expect(warning).to_contain_text('"wave" has no samples here, but lives on through “mine”')
    expect(warning).to_contain_text("older hand finder")
    press(page, "Start again from the shipped model")
    expect(plan).to_have_text(will_know("1 2 3 4 5 one open", "1 2 3 4 5"))
    expect(warning).to_be_hidden()


def test_gestures_and_models_are_renamed_and_a_deleted_model_comes_back(page, workspace, older):
    copy_samples(workspace.samples, SIGNS, 1)
    workspace.add_model("mine.npz", older)
    page.goto("/teach?model=mine.npz")
    buttons = page.get_by_role("button", name="Rename")
    expect(buttons).to_have_count(2)
    rename(page, buttons.first, "ONE")
    expect(page.get_by_role("dialog")).to_contain_text('There is already a gesture called "one"')
    page.get_by_role("textbox", name="New name").fill("_palm_")
    page.keyboard.press("Enter")
    expect(page.get_by_text("_palm_", exact=True).first).to_be_visible()
    assert workspace.labels() == ["_palm_", "one"]

    choose(page, "Add my gestures to", "mine")
    expect(page.get_by_text("live on through")).to_contain_text('"open" and "wave"')
    page.get_by_text("Your models").click()
    expect(buttons).to_have_count(3)
    rename(page, buttons.last, "signs")
    expect(model_picker(page)).to_have_value("signs")
    expect(page.get_by_role("combobox", name="Add my gestures to")).to_have_value("signs")
    assert [path.name for path in workspace.models()] == ["signs.npz"]
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(model_picker(page)).to_have_value("Digits 1 to 5 (shipped)")
    assert workspace.models() == []
    page.get_by_text("Trash", exact=True).click()
    expect(page.get_by_text("signs, a model")).to_be_visible()
    press(page, "Restore")
    expect(page.get_by_text("Your models")).to_be_visible()
    assert [(path.name, path.read_bytes()) for path in workspace.models()] == [("signs.npz", older)]


def test_an_older_model_is_trained_again_and_stays(page, workspace, older):
    copy_samples(workspace.samples, SIGNS | {"later": "2"}, 1)
    old = workspace.add_model("mine.npz", older)
    page.goto("/teach?model=mine.npz")
    offer = page.get_by_test_id("stAlertContentInfo").filter(has_text="older hand finder")
    expect(offer).to_contain_text('can learn "one" and "open" from your samples. It won’t know "wave"')
    press(page, "Train it again with the newest finder")
    expect(model_picker(page)).to_have_value("mine (new finder)")
    expect(offer).to_be_hidden()
    new = Recognizer.load(workspace.models()[0])
    assert (Recognizer.load(old).patch_version("depth"), new.labels) == (1, ["one", "open"])
    assert new.patch_version("depth") == NEWEST_VERSIONS["depth"] > 1
    assert [new.predict(next((workspace.samples / label).iterdir())).label for label in SIGNS] == [*SIGNS]
    assert old.read_bytes() == older


def test_a_released_workspace_opens_as_it_is(page, workspace, hand_networks):
    def contents():
        return {path: path.read_bytes() for path in workspace.root.rglob("*") if path.is_file()}

    shutil.unpack_archive(Path(__file__).parents[1] / "released/0.1.0/workspace.zip", workspace.root)
    before = contents()
    page.goto("/teach?model=mine.npz")
    expect(page.get_by_text("How good is “mine”?")).to_be_visible()
    expect(page.get_by_role("button", name="Delete all")).to_have_count(6)
    expect(page.get_by_role("button", name="Train it again with the newest finder")).to_be_visible()
    page.get_by_text("Trash", exact=True).click()
    expect(page.get_by_text("claw, 2 frames")).to_be_visible()
    assert contents() == before


def test_a_restart_keeps_the_picked_model_and_tells_of_a_training_that_was_cut_off(page, tmp_path, older):
    workspace, gate = Workspace(tmp_path / "workspace"), tmp_path / "gate"
    copy_samples(workspace.samples, SIGNS, 1)
    workspace.add_model("mine.npz", older)
    gate.touch()
    with hooked_app(tmp_path) as first:
        page.goto(f"{first.url}/teach")
        choose(page, "Model", "mine")
        expect(page.get_by_text("How good is “mine”?")).to_be_visible()
        train_only_my_gestures(page)
        deadline = time.monotonic() + PATIENCE_MS / 1000
        while not gate.with_suffix(".reached").exists():
            assert time.monotonic() < deadline
            time.sleep(0.05)
        first.process.kill()
        first.process.wait()
        gate.unlink()
        with FileLock(gate.with_suffix(".lock"), timeout=PATIENCE_MS / 1000):
            assert "BrokenPipe" not in first.log.read_text()
    assert [path.name for path in workspace.models()] == ["mine.npz"]

    with hooked_app(tmp_path) as second:
        page.goto(f"{second.url}/teach")
        expect(model_picker(page)).to_have_value("mine")
        notice = page.get_by_text("The training of my model was cut off before it ended.")
        expect(notice).to_be_visible()
        press(page, "Start it again")
        expect(page.get_by_text("my model is trained, and in use.")).to_be_visible()
        expect(notice).to_be_hidden()
    assert Recognizer.load(workspace.models()[0]).labels == ["one", "open"]
    assert not list(workspace.root.glob(".training*"))


def test_a_double_click_deletes_one_take_and_the_trash_tells_whose_it_was(page, workspace):
    frame = Frame(np.full((48, 64), 500, np.uint16), "depth")
    workspace.add_takes([NewTake("wave", [frame], person) for person in ("Ann", "Bo")])
    page.goto("/teach")
    page.get_by_role("button", name="Delete take").last.dblclick()
    page.get_by_text("Trash", exact=True).click()
    expect(page.get_by_text(re.compile(r"by Bo, added .*, deleted "))).to_be_visible()
    assert [take.person for take in workspace.takes("wave")] == ["Ann"]
    expect(page.get_by_text("already gone")).to_have_count(0)


def test_a_model_that_is_named_like_the_shipped_one_can_be_told_from_it(page, workspace, older):
    workspace.remember_model(workspace.add_model("Digits 1 to 5 (shipped).npz", older).name)
    page.goto("/teach")
    expect(model_picker(page)).to_have_value("Digits 1 to 5 (shipped).npz")
