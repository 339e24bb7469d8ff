"""A running app with a temporary workspace, and Chromium with a camera that plays what a test gives it."""

import pytest
from browser.harness import PATIENCE_MS, launch_chromium, running_app, write_clip
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def app(tmp_path_factory):
    with running_app(tmp_path_factory.mktemp("app") / "workspace") as running:
        yield running
    assert "Traceback" not in running.log.read_text()


@pytest.fixture(scope="package")
def playwright():
    with sync_playwright() as started:
        yield started


@pytest.fixture(scope="package")
def camera_clip(tmp_path_factory):
    return tmp_path_factory.mktemp("camera") / "clip.y4m"


@pytest.fixture(scope="package")
def browser(playwright, chromium, camera_clip):
    with launch_chromium(playwright, chromium, camera_clip) as launched:
        yield launched


@pytest.fixture
def page(browser, app):
    """A fresh tab, which is refused the camera. Paths such as "/batch" lead to the app."""
    errors = []
    with browser.new_context(base_url=app.url, viewport={"width": 1366, "height": 900}) as context:
        context.set_default_timeout(PATIENCE_MS)
        context.on("weberror", lambda event: errors.append(event.error))
        yield context.new_page()
    assert not errors


@pytest.fixture
def camera(page, camera_clip):
    """Allows the camera. `camera(images)` sets what it plays, in a loop, from the next time it is opened."""

    def show(images, seconds_each=1.0, grain=0):
        write_clip(camera_clip, images, seconds_each, grain=grain)
        page.context.grant_permissions(["camera"])

    return show
