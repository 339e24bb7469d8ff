import pytest
from browser.steps import choose, choose_source, go_to, model_picker
from playwright.sync_api import expect

SIGNS = "Digits and signs (shipped)"


@pytest.fixture(autouse=True)
def forgotten(app):
    """The workspace remembers the picked model, and other tests share it."""
    yield
    (app.workspace / "picked-model.txt").unlink(missing_ok=True)


def test_the_picker_offers_the_signs_with_a_picture_of_each(page):
    page.goto("/")
    choose_source(page, "Samples")
    expect(page.get_by_alt_text("5: five")).to_be_visible()
    expect(page.get_by_alt_text("fist: fist")).to_have_count(0)
    choose(page, "Model", SIGNS)
    for sign in ("thumbs_up", "thumbs_down", "fist", "stop", "ok", "horns", "call", "love"):
        expect(page.get_by_alt_text(f"{sign}: ")).to_be_visible()
    page.reload()
    expect(model_picker(page)).to_have_value(SIGNS)
    go_to(page, "Teach")
    expect(model_picker(page)).to_have_value(SIGNS)
