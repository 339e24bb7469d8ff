import re

import cv2
import numpy as np
import pytest
from browser.harness import running_app
from browser.steps import (
    CAMERA_SPY,
    choose_source,
    clear_frame,
    entered,
    expect_gesture,
    expect_notice,
    go_to,
    press,
    reopen_camera,
)
from playwright.sync_api import expect
from rendered_photos import photo_of, webcam_frame

from gesture import Recognizer
from gesture.bundled import bundled
from gesture.sources import open_stream

ALL_RELEASED = "tracks.length > 0 && tracks.every((track) => track.readyState === 'ended')"


@pytest.fixture(scope="module")
def digits(hand_networks):
    return {digit: webcam_frame((photo_of(digit), 160, 320)) for digit in "12345"}


@pytest.fixture
def three(page, camera, digits):
    """A camera that shows a 3."""
    camera([digits["3"]])
    page.add_init_script(CAMERA_SPY)


@pytest.mark.quick
def test_camera_frames_show_their_digits_and_are_not_stored(page, app, camera, digits, three):
    stored = set(app.workspace.rglob("*"))
    page.goto("/")
    expect_gesture(page, "3")
    expect(page.locator(".bars .name")).to_have_text([*"12345", "other"])
    expect(page.locator(".bars .chosen .name")).to_have_text("3")
    expect(page.locator(".outline polygon")).to_have_attribute("points", re.compile(r"(\S+ ){5}"))
    expect(page.locator(".rate")).to_have_text(re.compile(r"\d+ frames/s"))
    expect(page.locator(".picture")).to_have_css("transform", "matrix(-1, 0, 0, 1, 0, 0)")
    lit = (
        "(patch) => patch.getContext('2d').getImageData(0, 0, 64, 64).data.filter((v, i) => i % 4 == 3 && v)"
    )
    assert 300 < page.locator(".patch").evaluate(f"{lit}.length") < 3000
    expect(entered(page)).to_have_text(["3"])
    for count, digit in enumerate("1245", 2):
        camera([digits[digit]])
        reopen_camera(page)
        expect_gesture(page, digit)
        expect(entered(page)).to_have_text(list("31245"[:count]))
    press(page, "Undo")
    expect(entered(page)).to_have_text(list("3124"))
    press(page, "Clear")
    expect(entered(page)).to_have_count(0)
    assert set(app.workspace.rglob("*")) == stored


def test_20_of_20_clicks_register_while_streaming_and_leaving_releases_the_camera(page, three):
    page.goto("/")
    expect(entered(page)).to_have_text(["3"])
    for click in range(20):
        page.get_by_text("Mirror").click()
        # The class changes only after the click has been to the script and back.
        expect(page.locator(".viewer.mirrored")).to_have_count(click % 2)
    assert page.evaluate("tracks.map((track) => track.readyState)") == ["live"]
    expect(entered(page)).to_have_text(["3"])

    go_to(page, "Stages")
    page.wait_for_function(ALL_RELEASED)
    go_to(page, "Live")
    expect_gesture(page, "3")
    expect(entered(page)).to_have_text(["3"])
    choose_source(page, "Samples")
    page.wait_for_function(ALL_RELEASED)


def test_denied_permission_says_so_while_the_samples_play(page, camera, digits):
    page.goto("/")
    expect_notice(page, "Camera permission was denied. Allow the camera")
    expect(page.locator(".origin")).to_have_text("Rendered samples")
    expect(entered(page).first).to_have_text(re.compile("^[1-5]$"))
    expect(page.get_by_role("log", name="Entered by the samples")).to_be_visible()
    expect(page.get_by_alt_text("3: thumb+index+middle")).to_be_visible()
    expect_to_fit_a_laptop(page)

    camera([digits["4"]])
    expect(page.locator(".notice")).to_be_hidden()
    expect(entered(page)).to_have_text(["4"])
    expect(page.get_by_text("Entered so far")).to_be_visible()


def test_each_camera_fault_has_its_sentence_and_the_page_recovers(page, three):
    plug_in = "cameraFault = null; navigator.mediaDevices.dispatchEvent(new Event('devicechange'))"
    page.add_init_script("window.cameraFault = 'NotFoundError'")
    page.goto("/")
    expect_notice(page, "No camera was found. Plug one in")
    page.evaluate("cameraFault = 'NotReadableError'")
    press(page, "Try again")
    expect_notice(page, "The camera is in use elsewhere. Close")
    page.evaluate("cameraFault = null")
    expect(page.locator(".notice")).to_be_hidden()
    expect(entered(page)).to_have_text(["3"])

    page.evaluate("tracks.at(-1).stop(); tracks.at(-1).dispatchEvent(new Event('ended'))")
    expect_notice(page, "The camera was unplugged")
    expect_gesture(page, "–")
    expect(entered(page)).to_have_text(["3"])
    page.evaluate(plug_in)
    expect_gesture(page, "3")
    expect(page.locator(".notice")).to_be_hidden()


def test_a_chosen_camera_is_asked_for_and_one_that_is_gone_gives_way(page, three):
    page.add_init_script("""
        const list = navigator.mediaDevices.enumerateDevices.bind(navigator.mediaDevices);
        navigator.mediaDevices.enumerateDevices = async () =>
          [...await list(), { kind: "videoinput", deviceId: "gone", label: "Desk camera" }];
    """)
    page.goto("/")
    expect_gesture(page, "3")
    cameras = page.get_by_role("combobox", name="Camera")
    working = cameras.input_value()
    cameras.select_option(label="Desk camera")
    page.wait_for_function("tracks.length === 2")
    expect(cameras).to_have_value(working)
    cameras.select_option(working)
    page.wait_for_function("tracks.length === 3")
    assert page.evaluate("wanted.video.deviceId.exact") == working
    assert page.evaluate("tracks.map((track) => track.readyState)") == ["ended", "ended", "live"]
    expect_gesture(page, "3")


def test_two_tabs_do_not_disturb_each_other(page, three):
    page.goto("/")
    expect(entered(page)).to_have_text(["3"])
    other = page.context.new_page()
    other.goto("/")
    choose_source(other, "Samples")
    expect(other.locator(".origin")).to_have_text("Rendered samples")
    expect(entered(other).nth(1)).to_be_visible()
    other.close()
    expect_gesture(page, "3")
    expect(entered(page)).to_have_text(["3"])


def test_an_uploaded_video_enters_what_watch_prints(page, app, digits, tmp_path):
    path = tmp_path / "<b>two five.avi"
    writer = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), 10, (640, 480))
    for image in (digits["2"], np.zeros_like(digits["2"]), digits["5"]):
        for _ in range(10):
            writer.write(cv2.resize(image, (640, 480)))
    writer.release()
    assert [event.label for event in Recognizer.load().watch(open_stream(path))] == ["2", "5"]

    page.goto("/")
    choose_source(page, "Video")
    uploader = page.locator("input[type=file]")
    broken = {"name": "cut.mp4", "mimeType": "video/mp4", "buffer": b"no video"}
    uploader.set_input_files(broken)
    expect_notice(page, "cut.mp4: ")
    uploader.set_input_files(path)
    expect(page.locator(".cover")).to_have_text("The video has ended.")
    expect(entered(page)).to_have_text(["2", "5"])
    assert not list(app.temporary.rglob("*.avi"))
    expect(page.locator(".notice")).to_be_hidden()
    expect_to_fit_a_laptop(page)

    press(page, "Play again")
    expect(page.locator(".pause")).to_have_text("Stop")
    expect(page.locator(".cover")).to_have_text("The video has ended.")
    expect(entered(page)).to_have_text(["2", "5"])
    uploader.set_input_files(broken)
    expect_notice(page, "cut.mp4: ")
    expect(entered(page)).to_have_count(0)


def expect_to_fit_a_laptop(page):
    page.set_viewport_size({"width": 1366, "height": 650})
    for part in (".screen", ".answer", ".entry"):
        expect(page.locator(f".viewer {part}")).to_be_in_viewport(ratio=1)


def test_a_realsense_has_one_owner_and_may_be_plugged_in_late(page, tmp_path):
    plug = tmp_path / "frame.png"
    command = ["tests.browser.pluggable_realsense", "app", "--port=0", f"--workspace={tmp_path}"]
    with running_app(tmp_path / "workspace", command=command, env={"REALSENSE_FRAME": str(plug)}) as app:
        page.goto(app.url)
        choose_source(page, "RealSense")
        expect_notice(page, "No RealSense camera was found.")
        plug.symlink_to(clear_frame(bundled("samples/4")).path)
        expect(entered(page)).to_have_text(["4"])
        other = page.context.new_page()
        other.goto(app.url)
        choose_source(other, "RealSense")
        expect_notice(other, "in use in another tab")
        page.close()
        expect(entered(other)).to_have_text(["4"])
        plug.unlink()
        expect(other.locator(".notice")).to_be_visible()
        expect_gesture(other, "–")


def test_plain_http_and_missing_networks(page, camera, digits, hand_networks, tmp_path):
    networks = tmp_path / "networks"
    env = {"STREAMLIT_SERVER_ALLOWED_HOSTS": "app.test 127.0.0.1", "GESTURE_HAND_MODELS": str(networks)}
    camera([digits["3"]])
    with running_app(tmp_path / "workspace", env=env) as app:
        page.goto(f"http://app.test:{app.port}")
        expect_notice(page, "this address is plain HTTP")
        page.goto(app.url)
        expect_notice(page, f"into {networks}")
        networks.symlink_to(hand_networks)
        expect_gesture(page, "3")
