"""No widget and no signal loses what the Teach page is storing, and the trash relabels nothing."""

import os
import shutil
import signal
import time

import pytest
from browser.harness import PATIENCE_MS
from browser.steps import choose, choose_source, go_to, press
from browser.test_teach_keeps import SIGNS, frames_by_label, hooked_app, rename, upload
from drawn_hands import copy_samples
from playwright.sync_api import expect

from gesture.bundled import bundled
from gesture.sources import read_frame
from gesture.storage.workspace import Workspace
from gesture.training.workspace_job import cut_off_trainings
from gesture.ui.live.recording import TAKE_FRAMES

FRAMES = sorted(bundled("samples/5").iterdir())


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with hooked_app(tmp_path_factory.mktemp("teach")) as running:
        yield running


@pytest.fixture
def workspace(app):
    shutil.rmtree(app.workspace, ignore_errors=True)
    return Workspace(app.workspace)


@pytest.fixture
def gate(app):
    """While this file is there, a training waits, and so does whatever reads `gated.png`."""
    (gate := app.workspace.with_name("gate")).touch()
    yield gate
    for file in gate.parent.glob("gate*"):
        file.unlink()


def wait_until(is_so):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not is_so():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def type_into(page, box, text):
    page.get_by_role("textbox", name=box).fill(text)
    page.get_by_role("textbox", name=box).press("Enter")


def start_upload(page, folder, gate):
    """Returns when the first of three frames is stored, and the second waits at the gate."""
    type_into(page, "Gesture name", "wave")
    names = ["a.png", "gated.png", "z.png"]
    upload(page, [shutil.copy(frame, folder / name) for frame, name in zip(FRAMES, names, strict=False)])
    expect(page.get_by_test_id("stFileUploader")).to_contain_text("z.png")
    expect(page.get_by_role("button", name="Add as a take")).to_be_enabled()
    page.get_by_role("button", name="How frames are read").click()
    choose(page, "In depth frames, near is", "dark")
    expect(page.get_by_text("near is dark")).to_be_visible()
    page.keyboard.press("Escape")
    press(page, "Add as a take")
    expect(page.get_by_text("Storing the frames")).to_be_visible()
    wait_until(gate.with_suffix(".read").exists)


def test_an_upload_outlasts_widgets_other_pages_and_a_reload(page, workspace, gate, tmp_path):
    page.goto("/teach")
    start_upload(page, tmp_path, gate)
    type_into(page, "Model name", "signs")
    type_into(page, "Gesture name", "next")
    go_to(page, "Stages")
    page.goto("/teach")
    expect(page.get_by_text("Storing the frames")).to_be_visible()
    gate.unlink()
    expect(page.get_by_text("3 frames in 1 take")).to_be_visible()
    assert frames_by_label(workspace) == {"wave": [3]}
    assert [read_frame(file).near for file in workspace.takes("wave")[0].files] == ["dark"] * 3


def test_a_click_counts_although_the_page_is_restarted_before_it_reaches_the_button(page, workspace, gate):
    copy_samples(workspace.samples, SIGNS, 1)
    page.goto("/teach")
    expect(page.get_by_text("The new model will know")).to_be_visible()
    (workspace.samples / "open/new").mkdir()
    shutil.copy(FRAMES[1], workspace.samples / "open/new/gated.png")  # its thumbnail holds the script
    page.get_by_role("button", name="Train", exact=True).click()
    wait_until(gate.with_suffix(".read").exists)
    assert list(workspace.root.glob(".training-*/request.json"))
    type_into(page, "Gesture name", "next")
    gate.unlink()
    expect(page.get_by_text("my model is trained, and in use.")).to_be_visible()


def test_another_source_waits_for_the_take(page, workspace):
    page.goto("/teach")
    choose_source(page, "Samples")
    expect(page.locator(".rate")).to_be_visible()
    page.get_by_role("textbox", name="Gesture name").fill("wave")
    press(page, "Record a take")
    expect(page.locator(".recording")).to_be_visible()
    choose_source(page, "Video")
    expect(page.get_by_text("frames to wave").or_(page.get_by_text("Nothing was recorded"))).to_be_visible()
    assert frames_by_label(workspace) == {"wave": [TAKE_FRAMES]}
    expect(page.locator(".rate")).to_be_hidden()


def test_restore_asks_before_it_merges(page, workspace):
    copy_samples(workspace.samples, {"ok": "3"}, 2)
    page.goto("/teach")
    press(page, "Delete all")
    expect(page.get_by_text("No samples yet")).to_be_visible()
    copy_samples(workspace.samples, {"horns": "2"}, 1)
    page.reload()
    rename(page, page.get_by_role("button", name="Rename"), "ok")
    expect(page.get_by_role("dialog")).to_be_hidden()
    page.get_by_text("Trash", exact=True).click()
    expect(page.get_by_role("button", name="Merge").first).to_be_visible()
    press(page, "Restore as ok-2")
    expect(page.get_by_role("button", name="Delete all")).to_have_count(2)
    assert {folder.name: len(list(folder.glob("*.png"))) for folder in workspace.samples.iterdir()} == {
        "ok": 1,
        "ok-2": 2,
    }


def test_sigterm_to_the_training_and_then_the_app_keeps_the_offer_and_no_upload(page, tmp_path):
    workspace, gate = Workspace(tmp_path / "workspace"), tmp_path / "gate"
    copy_samples(workspace.samples, SIGNS, 1)
    gate.touch()
    with hooked_app(tmp_path) as app:
        page.goto(f"{app.url}/teach")
        page.get_by_role("button", name="Train", exact=True).click()
        wait_until(gate.with_suffix(".reached").exists)
        start_upload(page, tmp_path, gate)
        assert list(app.temporary.rglob("z.png"))
        os.kill(int(gate.with_suffix(".pid").read_text()), signal.SIGTERM)
        expect(page.get_by_role("button", name="Start it again")).to_be_visible()
        app.process.terminate()
        gate.unlink()
        assert app.process.wait() == 0
    assert list(app.temporary.iterdir()) == []
    assert [cut_off.request.name for cut_off in cut_off_trainings(workspace)] == ["my model"]
    assert [len(take.files) for take in workspace.takes("wave")] in ([], [3])
