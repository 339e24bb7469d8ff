"""The page while its app stalls, stops and starts again."""

import signal

from browser.harness import running_app
from browser.steps import CAMERA_SPY, COUNT_HELD, choose_source, entered, expect_gesture, expect_notice, go_to
from playwright.sync_api import expect
from rendered_photos import PHOTOS, photo_of, webcam_frame
from sources.pictures import saved_video


def test_a_stall_a_stop_and_a_restart(page, camera, hand_networks, tmp_path):
    three = webcam_frame((photo_of("3"), 160, 320))
    camera([three])
    page.add_init_script(CAMERA_SPY + COUNT_HELD)
    video, stages = page.context.new_page(), page.context.new_page()
    with running_app(tmp_path / "workspace") as app:
        stages.goto(f"{app.url}/stages")
        stages.locator("input[type=file]").set_input_files(PHOTOS / "2/1.jpg")
        expect(stages.get_by_role("heading", name="1.jpg")).to_be_visible()
        video.goto(app.url)
        choose_source(video, "Video")
        video.locator("input[type=file]").set_input_files(saved_video(tmp_path / "three.mp4", [three] * 8))
        expect(video.locator(".cover")).to_have_text("The video has ended.")
        page.goto(app.url)
        expect(entered(page)).to_have_text(["3"])

        app.process.send_signal(signal.SIGSTOP)
        expect(page.locator(".cover")).to_contain_text("No answer from the app")
        expect_gesture(page, "–")
        expect(page.locator(".bars .share")).to_have_text(["0%"] * 6)
        app.process.send_signal(signal.SIGCONT)
        expect_gesture(page, "3")

    expect_notice(page, "The connection to the app was lost")
    page.wait_for_function("tracks.every((track) => track.readyState === 'ended')")
    expect(stages.get_by_text("Connection error")).to_be_visible()  # by now it has come to every tab
    page.locator(".viewer .notice").click()
    expect(page.get_by_text("Connection error")).to_have_count(0)

    with running_app(tmp_path / "workspace", port=app.port):
        expect_gesture(page, "3")
        expect(page.locator(".notice")).to_be_hidden()
        page.evaluate("held = 0")
        page.wait_for_function("held > 30")
        expect(entered(page)).to_have_text(["3"])
        page.close()

        expect(video.locator(".cover")).to_have_text("Upload a video to play it here.")
        expect(video.get_by_text("three.mp4")).to_have_count(0)
        expect(entered(video)).to_have_text(["3"])
        expect(stages.get_by_text("1.jpg")).to_have_count(0)


def test_the_samples_go_on_after_another_page_and_start_over_after_stop(page):
    page.goto("/")
    choose_source(page, "Samples")
    expect(entered(page).nth(1)).to_be_visible()
    before = entered(page).all_inner_texts()
    go_to(page, "Stages")
    go_to(page, "Live")
    expect(entered(page).nth(len(before) + 1)).to_be_visible()
    assert entered(page).all_inner_texts()[: len(before)] == before
    page.locator(".pause").click()
    page.locator(".pause").click()
    expect(entered(page)).to_have_text(before[:1])
