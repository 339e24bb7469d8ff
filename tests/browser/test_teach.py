import cv2
import pytest
from browser.harness import running_app
from browser.steps import (
    CAMERA_SPY,
    choose,
    expect_gesture,
    expect_notice,
    go_to,
    model_picker,
    press,
    reopen_camera,
)
from playwright.sync_api import expect
from rendered_photos import PHOTOS

from gesture import Recognizer
from gesture.bundled import bundled
from gesture.sources import read_frame, walk
from gesture.storage.workspace import Workspace
from gesture.ui.live.recording import TAKE_FRAMES


@pytest.fixture
def own_app(tmp_path):
    """These tests fill their workspace, so they don't share one."""
    with running_app(tmp_path / "workspace") as running:
        yield running
    assert "Traceback" not in running.log.read_text()


def name_gesture(page, name):
    page.get_by_role("textbox", name="Gesture name").fill(name)
    page.keyboard.press("Enter")


def expect_error(page, words):
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text(words)


def photos(sign):
    return [read_frame(path).pixels for path in walk([PHOTOS / sign])]


def test_record_two_gestures_train_and_see_them_live(page, own_app, camera, hand_networks):
    shown = {"拳头": photos("horns"), "_call_ me": photos("call")}
    page.add_init_script(CAMERA_SPY)
    camera([])
    page.goto(f"{own_app.url}/teach")
    expect(page.get_by_role("button", name="Train")).to_be_disabled()
    for count, (name, images) in enumerate(shown.items(), 1):
        camera(images, seconds_each=1.5, grain=3)  # copies of a frame are never held out
        reopen_camera(page)
        expect(page.locator(".rate")).to_be_visible()
        name_gesture(page, name)
        press(page, "Record a take")
        expect(page.get_by_text(f"{TAKE_FRAMES} frames in 1 take")).to_have_count(count)
        expect(page.get_by_text(name, exact=True).first).to_be_visible()
    workspace = Workspace(own_app.workspace)
    assert sorted(workspace.labels()) == sorted(shown)
    assert read_frame(workspace.takes("拳头")[0].files[0]).pixels.shape == (480, 640, 3)

    choose(page, "Add my gestures to", "Nothing: only my gestures")
    press(page, "Train")
    expect(page.get_by_text("my model is trained, and in use.")).to_be_visible()
    for figure in ("Confusion matrix", "C × gamma", "Learning curve"):
        expect(page.get_by_text(figure, exact=True)).to_be_visible()
    expect(page.get_by_role("table", name="each C and gamma")).to_be_visible()
    expect(page.get_by_role("img", name="Learning curve chart")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download the model")
    assert set(Recognizer.load(download.value.path()).labels) == set(shown)

    press(page, "Try it live")
    expect(page.get_by_role("heading", name="Live")).to_be_visible()
    for name, images in shown.items():
        camera(images, seconds_each=2)
        reopen_camera(page)
        expect_gesture(page, name)
    page.reload()
    expect(model_picker(page)).to_have_value("my model")

    # By default the digits are kept. Training goes on without the page, and replaces no model.
    go_to(page, "Teach")
    press(page, "Train")
    expect(page.get_by_role("button", name="Cancel").or_(page.get_by_text("is trained"))).to_be_visible()
    go_to(page, "Stages")
    go_to(page, "Teach")
    expect(model_picker(page)).to_have_value("my model-2")
    assert [set(Recognizer.load(path).labels) for path in workspace.models()] == [
        {*"12345", *shown},
        {*shown},
    ]


@pytest.mark.quick
def test_upload_delete_and_restore(page, own_app):
    workspace = Workspace(own_app.workspace)
    page.goto(f"{own_app.url}/teach")
    expect(page.get_by_text(str(workspace.samples))).to_be_visible()
    press(page, "Record a take")
    expect_error(page, "Name the gesture first")
    for name, reason in [
        ("../x", "can't contain '/'"),
        ("<b>", "can't contain '<'"),
        ("CON", "for a device"),
        ("None", "no hand"),
    ]:
        name_gesture(page, name)
        press(page, "Record a take")
        expect_error(page, reason)
    name_gesture(page, "two")
    press(page, "Record a take")
    expect_error(page, "no picture to record")
    assert workspace.labels() == []

    def frames():
        return sum(len(take.files) for take in workspace.takes("two"))

    originals = list(walk([bundled("samples/2")]))[:3]
    files = [{"name": path.name, "mimeType": "image/png", "buffer": path.read_bytes()} for path in originals]
    page.get_by_text("Or upload files").click()
    page.locator("input[type=file]").set_input_files([*files, files[0] | {"name": "bad.png", "buffer": b"x"}])
    expect(page.get_by_test_id("stFileChip")).to_have_count(4)
    press(page, "Add as a take")
    expect(page.get_by_text("3 frames in 1 take")).to_be_visible()
    expect(page.get_by_test_id("stAlertContentWarning")).to_contain_text("bad.png: ")
    stored = read_frame(workspace.takes("two")[0].files[0]).pixels
    assert (stored == cv2.imread(str(originals[0]), cv2.IMREAD_UNCHANGED)).all()

    press(page, "All frames")
    page.get_by_role("dialog").get_by_role("button", name="Delete").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("two has 2 frames")
    page.get_by_role("dialog").get_by_role("button", name="Close").click()
    expect(page.get_by_text("2 frames in 1 take")).to_be_visible()
    press(page, "Delete take")
    expect(page.get_by_text("No samples yet.")).to_be_visible()
    assert frames() == 0
    page.get_by_text("Trash", exact=True).click()
    page.get_by_role("button", name="Restore").first.click()
    expect(page.get_by_text("2 frames in 1 take")).to_be_visible()
    assert frames() == 2


def test_an_uploaded_model_is_checked_kept_and_used_on_every_page(page, own_app, camera, hand_networks):
    camera([])
    page.goto(f"{own_app.url}/stages")
    press(page, "Add model")
    uploader = page.get_by_test_id("stPopoverBody").locator("input[type=file]")
    depth_only = bundled("models/depth.npz").read_bytes()
    upload = {"name": "cut.npz", "mimeType": "application/octet-stream", "buffer": depth_only[:5000]}
    uploader.set_input_files(upload)
    expect_error(page, "cut.npz")
    assert Workspace(own_app.workspace).models() == []
    uploader.set_input_files(upload | {"name": "depth only.npz", "buffer": depth_only})
    expect(model_picker(page)).to_have_value("depth only")
    page.keyboard.press("Escape")
    for title in ("Teach", "Live"):
        go_to(page, title)
        expect(model_picker(page)).to_have_value("depth only")
    expect_notice(page, "the model was trained on depth frames only")
    choose(page, "Model", "Digits 1 to 5 (shipped)")
    expect(page.locator(".notice")).to_be_hidden()
    expect(page.locator(".hint")).to_have_text("Raise a hand")
