import re

import pytest
from browser.harness import running_app
from browser.steps import choose
from evaluation.sets import sure_samples
from playwright.sync_api import expect

from gesture.sources import read_frame
from gesture.storage.workspace import NewTake, Workspace


def tile(page, title):
    return page.get_by_role("group", name=title, exact=True)


@pytest.mark.quick
def test_xor_needs_a_kernel(page):
    page.goto("/lab")
    page.get_by_role("radio", name="XOR").click()
    expect(tile(page, "Accuracy")).to_contain_text(re.compile(r"(79|80) of 80 right"))
    choose(page, "Kernel", "Linear")
    expect(page.locator(".note")).to_contain_text("Underfitting")
    page.get_by_title("C = ∞", exact=True).click()
    expect(page.locator(".note").first).to_contain_text("There is no hard margin")
    expect(page.locator(".plane .point")).to_have_count(80)
    expect(page.get_by_test_id("stCode")).to_contain_text("C=np.inf, kernel='linear'")
    expect(page.get_by_test_id("stException")).to_have_count(0)


def test_the_samples(page):
    page.goto("/lab")
    expect(tile(page, "Accuracy")).to_contain_text(re.compile(r"14\d of 150 right"))
    expect(page.locator(".tip image:visible")).to_have_count(0)
    page.locator(".point > circle").last.hover()
    expect(page.locator(".tip image:visible")).to_have_count(1)
    page.get_by_title("C = 100, gamma = 0.3:").click()
    expect(page.locator(".note")).to_contain_text("Overfitting")
    choose(page, "First gesture", "3")
    choose(page, "Second gesture", "5")
    page.get_by_role("radio", name="Feature space").click()
    expect(page.get_by_role("img", name="3 against 5 in a plane")).to_be_visible()
    expect(page.get_by_text("seen edge-on")).to_be_visible()
    page.get_by_role("radio", name="One-vs-rest").click()
    page.get_by_role("slider", name="HOG cell size").press("ArrowRight")
    expect(page.get_by_text("its 324 HOG values")).to_be_visible()
    expect(page.get_by_test_id("stCode")).to_contain_text("OneVsRestSVC(C=100, kernel='rbf', gamma=0.3)")


def test_the_workspaces_gestures(page, tmp_path):
    with running_app(tmp_path / "workspace") as app:
        page.goto(f"{app.url}/lab")
        page.get_by_role("radio", name="Yours").click()
        expect(page.get_by_text("Record or upload two gestures")).to_be_visible()
        for label, digit, said in [("point", "1", "needs two gestures"), ("wave & co", "5", "of 6 right")]:
            Workspace(app.workspace).add_takes([NewTake(label, map(read_frame, sure_samples(digit)))])
            page.reload()
            page.get_by_role("radio", name="Yours").click()
            expect(page.get_by_text(said)).to_be_visible()
        expect(page.get_by_role("img", name="point against wave & co in a plane")).to_be_visible()
        expect(page.locator(".errors")).to_be_visible()
    assert "Traceback" not in app.log.read_text()
