"""The Live page's controls, hints and network camera."""

import re

import numpy as np
import pytest
from browser.harness import PATIENCE_MS, running_app
from browser.steps import (
    CAMERA_SPY,
    COUNT_HELD,
    choose_source,
    entered,
    expect_gesture,
    expect_notice,
    go_to,
    press,
    reopen_camera,
)
from drawn_hands import copy_samples
from moving_photos import film_moves
from playwright.sync_api import expect
from rendered_photos import photo_of, webcam_frame
from servers.cameras import MjpegCamera

import gesture
from gesture.sources import open_stream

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
    expect(page.get_by_test_id("stCode")).to_contain_text("--hands 2 --zone 0.5,0,0.5,1")
    page.keyboard.press("Escape")
    press(page, "Remove zone")
    expect_gesture(page, "7")


def test_a_reload_keeps_the_settings_and_only_a_stop_lets_a_held_gesture_count_again(page, camera):
    camera([webcam_frame((photo_of("5"), 10, 300), (photo_of("2"), 330, 280))])
    page.add_init_script(CAMERA_SPY + COUNT_HELD)
    page.goto("/")
    page.get_by_text("Two hands").click()
    expect(entered(page).last).to_have_text("7")
    before = entered(page).all_inner_texts()
    press(page, "Entries")
    page.get_by_role("slider", name="Hold, in seconds").press("ArrowRight")
    expect(page.get_by_test_id("stCode")).to_contain_text("--hands 2 --hold 0.45")
    page.keyboard.press("Escape")
    go_to(page, "Stages")
    page.reload()
    go_to(page, "Live")
    expect_gesture(page, "7")
    page.reload()
    page.wait_for_function("held > 30")
    expect(entered(page)).to_have_text(before)
    reopen_camera(page)
    expect(entered(page)).to_have_text([*before, "7"])
    press(page, "Entries")
    expect(page.get_by_test_id("stCode")).to_contain_text("--hands 2 --hold 0.45")


def test_only_gives_its_reason_and_outlasts_a_change_of_hands(page, camera):
    camera([webcam_frame((photo_of("3"), 160, 320))])
    page.goto("/")
    expect(entered(page)).to_have_text(["3"])
    page.get_by_text("Two hands").click()
    press(page, "Entries")
    for label in "27":
        page.get_by_test_id("stMultiSelect").locator("input").fill(label)
        page.get_by_role("option", name=label, exact=True).click()
    expect(advice(page)).to_have_text("Only, under Entries, leaves out 3.")
    for command in ("SOURCE --only 2,7", "SOURCE --hands 2 --only 2,7"):
        while page.get_by_test_id("stPopoverBody").count():  # The list closes first, and then the popover.
            page.mouse.click(20, 300, delay=200)
        page.get_by_text("Two hands").click()
        press(page, "Entries")
        expect(page.get_by_test_id("stCode")).to_contain_text(command)


def test_a_finger_drags_a_tall_zone_and_the_reason_is_whole_on_a_phone(browser, app, camera):
    camera([webcam_frame((photo_of("3"), 160, 320))])
    phone = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
    with browser.new_context(permissions=["camera"], **phone) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.goto(app.url)
        expect_gesture(page, "3")
        box, touch = page.locator(".screen").bounding_box(), context.new_cdp_session(page)
        for step in range(8):
            point = {"x": box["x"] + 10 + 5 * step, "y": box["y"] + box["height"] * (0.8 - 0.1 * step)}
            touch.send(
                "Input.dispatchTouchEvent",
                {"type": "touchMove" if step else "touchStart", "touchPoints": [point]},
            )
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
        expect(advice(page)).to_contain_text("outside the zone")
        assert advice(page).evaluate("(chip) => chip.scrollWidth <= chip.clientWidth")


def test_moves_are_flashed_and_work_the_slider_and_the_dial(page, tmp_path):
    video = film_moves(tmp_path / "moves.avi")
    moves = [event.move for event in gesture.Recognizer.load().watch(open_stream(video), moves=True)]
    page.goto("/")
    choose_source(page, "Video")
    expect(page.locator(".toys")).to_be_hidden()
    page.get_by_text("Moves").click()
    expect(page.locator(".slider b")).to_be_visible()
    page.locator("input[type=file]").set_input_files(video)
    expect(page.locator(".trail")).to_have_attribute("d", re.compile(r"M(\S+ ){9}"))
    expect_gesture(page, "5")
    expect(page.locator(".cover")).to_have_text("The video has ended.")
    expect(entered(page)).to_have_text(["2", "swipe_left"])
    expect(page.locator(".flash .move")).to_have_text("Swipe left")
    expect(page.locator(".toys b")).to_have_text([str(5 + moves.count("up")), str(moves.count("clockwise"))])
    assert {"up", "clockwise"} < set(moves)
    page.set_viewport_size({"width": 1366, "height": 650})
    for part in (".toys", ".entry"):
        expect(page.locator(part)).to_be_in_viewport(ratio=1)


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
            press(page, "Entries")
            expect(page.get_by_test_id("stCode")).to_contain_text(f"--model {model}")
            page.keyboard.press("Escape")
            camera.stalled = True
            expect(page.locator(".cover")).to_be_visible()
            assert page.locator(".cover").inner_text().startswith("No picture from the camera")
            expect_gesture(page, "–")
            camera.stalled = False
            expect_gesture(page, "4")
            camera.kill()
            expect_notice(page, "127.0.0.1")
            expect_gesture(page, "–")
            camera.start()
            expect_gesture(page, "4")
            choose_source(page, "Samples")
            expect(page.get_by_text("wave").last).to_be_visible()
    assert "hunter2" not in "".join(received) + app.log.read_text()
