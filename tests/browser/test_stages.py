import re

from browser.steps import clear_frame
from playwright.sync_api import expect

from gesture import Recognizer
from gesture.bundled import bundled
from gesture.sources import walk

DEPTH_STAGES = ["Depth", "Foreground", "Hand region", "Patch", "HOG"]


def expect_answer(page, label, confidence=r"\d+%"):
    expect(page.get_by_test_id("stMetricValue")).to_have_text([label, re.compile(confidence)])


def expect_first_sample(page, digit):
    prediction = Recognizer.load().predict(next(walk([bundled("samples") / digit])))
    expect_answer(page, digit, f"^{prediction.confidence:.0%}$")


def test_it_opens_on_a_sample_with_its_stages(page):
    page.goto("/stages")
    expect_first_sample(page, "3")
    captions = page.get_by_test_id("stImageCaption")
    expect(captions).to_have_text([f"{number}. {title}" for number, title in enumerate(DEPTH_STAGES, 1)])
    assert len({round(caption.bounding_box()["y"]) for caption in captions.all()}) == 1
    page.get_by_role("radio", name="5").click()
    expect_first_sample(page, "5")


def test_an_uploaded_frame_is_read_and_a_bad_file_is_named(page, data):
    page.goto("/stages")
    expect_answer(page, "3")
    uploader = page.locator("input[type=file]")
    uploader.set_input_files(clear_frame(data / "depth" / "senz3d" / "2").path)
    expect_answer(page, "2")
    uploader.set_input_files({"name": "*cut*.png", "mimeType": "image/png", "buffer": b"\x89PNG\r\n"})
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("*cut*.png: ")
    expect_answer(page, "2")


def test_a_raw_frame_is_read_with_its_sidecar(page, data):
    raw = next((data / "depth" / "rooms").rglob("*.raw"))
    page.goto("/stages")
    page.locator("input[type=file]").set_input_files([raw, raw.with_name(f"{raw.stem}_metadata.csv")])
    expect(page.get_by_role("heading", name=raw.name)).to_be_visible()
    expect(page.get_by_test_id("stImageCaption").first).to_have_text("1. Depth")
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)
