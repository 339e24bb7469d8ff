import re
import shutil

import pytest
from browser.file_steps import give_size
from evaluation.sets import sure_samples
from playwright.sync_api import expect
from sources.savers import save_raw

from gesture import Recognizer
from gesture.bundled import bundled
from gesture.sources import read_frame, walk

DEPTH_STAGES = ["Depth", "Foreground", "Hand region", "Patch", "HOG"]
# Notes each file's name with the answer that stands below it, however briefly.
NOTE_ANSWERS = """
window.answers = new Set();
new MutationObserver(() => {
  let name;
  for (const element of document.querySelectorAll("h3, [data-testid=stMetricValue]")) {
    if (name && element.tagName !== "H3") answers.add(`${name} ${element.textContent}`);
    name = element.tagName === "H3" && element.textContent;
  }
}).observe(document.body, { subtree: true, childList: true, characterData: true });
"""


def expect_answer(page, label, confidence=r"\d+%"):
    expect(page.get_by_test_id("stMetricValue")).to_have_text([label, re.compile(confidence)])


def expect_first_sample(page, digit):
    prediction = Recognizer.load().predict(next(walk([bundled("samples") / digit])))
    expect_answer(page, digit, f"^{prediction.confidence:.0%}$")


@pytest.mark.quick
def test_it_opens_on_a_sample_with_its_stages(page):
    page.goto("/stages")
    expect_first_sample(page, "3")
    captions = page.get_by_test_id("stImageCaption")
    expect(captions).to_have_text([f"{number}. {title}" for number, title in enumerate(DEPTH_STAGES, 1)])
    assert len({round(caption.bounding_box()["y"]) for caption in captions.all()}) == 1
    expect(page.locator(".why .votes")).to_have_count(6)
    expect(page.locator(".vectors img")).to_have_count(7)
    page.get_by_role("radio", name="5").click()
    expect_first_sample(page, "5")
    expect(page.locator(".why li").last).to_contain_text("The answer is “5”")


def test_the_newest_upload_is_in_view_and_a_bad_file_is_named(page, tmp_path):
    page.set_viewport_size({"width": 1366, "height": 768})
    page.goto("/stages")
    expect_answer(page, "3")
    uploader = page.locator("input[type=file]")
    page.evaluate(NOTE_ANSWERS)
    for name, digit in [("b.png", "1"), ("a.png", "2"), ("c.png", "5")]:
        uploader.set_input_files(shutil.copy(sure_samples(digit)[0], tmp_path / name))
        expect(page.get_by_role("heading", level=3).first).to_have_text(name)
        expect(page.get_by_test_id("stMetricValue").first).to_have_text(digit)
    assert page.evaluate("[...answers].sort()") == ["a.png 2", "b.png 1", "c.png 5"]
    expect(page.get_by_test_id("stMetricValue").first).to_be_in_viewport()
    uploader.set_input_files({"name": "*cut*.png", "mimeType": "image/png", "buffer": b"\x89PNG\r\n"})
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("*cut*.png: ")
    expect(page.get_by_test_id("stAlertContentError")).to_be_in_viewport()
    expect(page.get_by_role("heading", level=3)).to_have_text(["c.png", "a.png", "b.png"])


def test_a_raw_frame_is_read_with_its_sidecar_or_with_a_size(page, tmp_path):
    depth = read_frame(sure_samples("2")[0]).pixels
    raw = save_raw(tmp_path / "a", depth)
    page.goto("/stages")
    page.locator("input[type=file]").set_input_files([raw, tmp_path / "a_metadata.csv"])
    expect_answer(page, "2")
    expect(page.get_by_test_id("stAlertContentError")).to_have_count(0)

    page.goto("/stages")
    page.locator("input[type=file]").set_input_files(raw)
    expect(page.get_by_test_id("stAlertContentError")).to_contain_text("under “How frames are read”")
    give_size(page, depth)
    expect_answer(page, "2")
