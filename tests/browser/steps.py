"""What a user does, in the words of the browser tests."""

import time
from contextlib import suppress

from browser.harness import PATIENCE_MS
from playwright.sync_api import TimeoutError as PlaywrightTimeoutError
from playwright.sync_api import expect

from gesture import Recognizer
from gesture.sources import read_frame, walk

# Notes every camera track that the page opens, and lets a test make the camera fail as real ones do.
CAMERA_SPY = """
const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
window.tracks = [];
navigator.mediaDevices.getUserMedia = async (wanted) => {
  if (window.cameraFault) throw new DOMException("", window.cameraFault);
  window.wanted = wanted;
  const stream = await open(wanted);
  window.tracks.push(...stream.getTracks());
  return stream;
};
"""

# Counts the frames that the app has answered with a gesture that is held.
COUNT_HELD = """
window.held = 0;
const parse = JSON.parse;
JSON.parse = (text) => {
  const value = parse(text);
  window.held += value?.label && value?.held ? 1 : 0;
  return value;
};
"""


def clear_frame(folder):
    """A frame that the shipped model is sure of: these tests are of the page, and accuracy has its own."""
    recognizer = Recognizer.load()
    predictions = (recognizer.predict(path, min_confidence=0.95) for path in walk([folder]))
    return read_frame(next(one.path for one in predictions if one.label == folder.name))


def go_to(page, title):
    page.get_by_test_id("stTopNavLink").filter(has_text=title).click()
    expect(page.get_by_role("heading", name=title, exact=True)).to_be_visible()


def choose_source(page, name):
    page.get_by_role("radio", name=name).click()


def choose(page, box, option):
    """A scroll closes the list, and the one that brings the box into view can arrive after the click."""
    field, deadline = page.get_by_role("combobox", name=box), time.monotonic() + PATIENCE_MS / 1000
    while time.monotonic() < deadline:
        if field.get_attribute("aria-expanded") != "true":
            field.click()
        with suppress(PlaywrightTimeoutError):
            page.get_by_role("option", name=option, exact=True).click(timeout=3000)
            return
    raise AssertionError(f"{box!r} never offered {option!r}")


def press(page, name):
    page.get_by_role("button", name=name).click()


def reopen_camera(page):
    """The fake camera reads its clip when it is opened."""
    page.get_by_role("button", name="Stop", exact=True).and_(page.locator(".pause")).click()
    page.wait_for_function("tracks.every((track) => track.readyState === 'ended')")
    page.get_by_role("button", name="Start", exact=True).click()


def expect_gesture(page, label):
    expect(page.locator(".viewer .label")).to_have_text(label)


def expect_notice(page, words):
    expect(page.locator(".viewer .notice")).to_be_visible()
    expect(page.locator(".viewer .notice")).to_contain_text(words)


def entered(page):
    return page.locator(".entered span")


def model_picker(page):
    return page.get_by_role("combobox", name="Model")
