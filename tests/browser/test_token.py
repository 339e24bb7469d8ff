"""The pages behind a token. One that the user sets counts on loopback too, so the app can stay there."""

from urllib.parse import urlsplit

from browser.harness import running_app
from browser.steps import expect_gesture, go_to, press
from evaluation.sets import sure_samples
from playwright.sync_api import expect


def test_the_link_opens_everything_and_a_new_token_is_asked_for(page, tmp_path):
    hosts = set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))
    login = page.get_by_role("heading", name="This app needs its token")
    with running_app(tmp_path / "workspace", env={"GESTURE_TOKEN": "sésame; ouvre & toi"}) as app:
        home = app.url.partition("?")[0]
        page.goto(home)
        expect(login).to_be_visible()
        page.goto(app.url)
        expect_gesture(page, "1")  # the samples play, through the frames' WebSocket
        expect(page).to_have_url(home)
        go_to(page, "Batch")
        page.locator("input[type=file]").set_input_files(sure_samples("3")[0])
        expect(page.locator(".card .chip")).to_have_text(["3"])
        with page.expect_download() as download:
            press(page, "Download the CSV")
        assert ",ok,3," in download.value.path().read_text(encoding="utf-8-sig")

    with running_app(tmp_path / "workspace", port=app.port, env={"GESTURE_TOKEN": "another"}):
        expect(login).to_be_visible()
        page.get_by_label("Token").fill("another")
        press(page, "Open")
        expect(page.get_by_role("heading", name="Batch")).to_be_visible()
    assert hosts - {""} == {f"127.0.0.1:{app.port}"}  # the pages fetch nothing from elsewhere
