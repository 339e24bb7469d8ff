"""The Live page's controls, hints and network camera."""

import numpy as np
import pytest
from browser.harness import running_app
from browser.steps import (
    CAMERA_SPY,
    choose_source,
    entered,
    expect_gesture,
    expect_notice,
    go_to,
    press,
    reopen_camera,
)
from drawn_hands import copy_samples
from playwright.sync_api import expect
from rendered_photos import photo_of, webcam_frame
from servers.cameras import MjpegCamera

import gesture

pytestmark = pytest.mark.usefixtures("hand_networks")


def advice(page):
    return page.locator(".viewer .advice")


def test_two_hands_enter_their_sum_and_a_dragged_zone_leaves_one_out(page, camera):
    camera([webcam_frame((photo_of("5"), 10, 300), (photo_of("2"), 330, 280))])
    page.goto("/")
    expect(entered(page)).to_have_count(1)
    page.get_by_text("Two hands").click()
    expect_gesture(page, "7")
    expect(entered(page).last).to_have_text("7")
    expect(page.locator(".outline polygon")).to_have_count(2)
    expect(page.locator(".bars .chosen .name")).to_have_text(["5", "2"])

    # The picture is mirrored, so its left half is the frame's right.
    box = page.locator(".screen").bounding_box()
    page.mouse.move(box["x"] + 2, box["y"] + 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] + 5, steps=2)
    page.mouse.up()
    expect_gesture(page, "2")
    go_to(page, "Stages")
    go_to(page, "Live")
    expect_gesture(page, "2")
    press(page, "Entries")
    expect(page.get_by_test_id("stCode")).to_contain_text("--hands 2 --zone 0.5,0,0.5,1 --raised")
    page.keyboard.press("Escape")
    press(page, "Remove zone")
    expect_gesture(page, "7")


def test_the_page_says_why_it_takes_no_hand(page, camera):
    camera([webcam_frame((photo_of("5")[::-1], 160, 320))])
    page.add_init_script(CAMERA_SPY)
    page.goto("/")
    expect(advice(page)).to_have_text("The hand points down: raise it.")
    expect(entered(page)).to_have_count(0)
    page.get_by_text("Raised only").click()
    expect(entered(page)).to_have_text(["5"])
    expect(advice(page)).to_be_hidden()
    camera([np.full((48, 64, 3), 3, np.uint8)])
    reopen_camera(page)
    expect(advice(page)).to_contain_text("Too dark")


def test_a_network_camera_plays_without_its_password_and_lists_only_colour_gestures(page, tmp_path):
    model = tmp_path / "depth-taught.npz"
    colour = gesture.Recognizer.load().classifiers["colour"]
    taught = gesture.train(copy_samples(tmp_path / "set", {"point": "1", "wave": "5"}, count=3))
    gesture.Recognizer({"colour": colour, "depth": taught.classifiers["depth"]}).save(model)
    frame, received = webcam_frame((photo_of("4"), 160, 320)), []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda data: received.append(str(data))))
    with MjpegCamera(lambda number: frame, fps=5, login=("me", "hunter2")) as camera:
        url = camera.url.replace("//", "//me:hunter2@")
        command = [
            "gesture",
            "app",
            "--port=0",
            f"--workspace={tmp_path}",
            f"--model={model}",
            f"--camera={url}",
        ]
        with running_app(tmp_path / "workspace", command=command) as app:
            page.goto(app.url)
            expect(entered(page)).to_have_text(["4"])
            expect(page.locator(".origin")).to_have_text("Network camera")
            expect(page.get_by_text("2 of this model's gestures can't be read")).to_be_visible()
            expect(page.get_by_text("wave")).to_have_count(0)
            camera.kill()
            expect_notice(page, "127.0.0.1")
            expect_gesture(page, "–")
            camera.start()
            expect_gesture(page, "4")
            choose_source(page, "Samples")
            expect(page.get_by_text("wave").last).to_be_visible()
    assert "hunter2" not in "".join(received) + app.log.read_text()
