import shutil

from browser.harness import ROOT, running_app
from browser.steps import press
from playwright.sync_api import expect

from gesture import Recognizer


def test_an_older_model_is_downloaded_without_the_names_that_it_holds(page, tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/0.2.0/workspace.zip", tmp_path / "workspace")
    with running_app(tmp_path / "workspace") as app:
        page.goto(f"{app.url}/teach")
        expect(page.get_by_role("rowheader", name="Zoë Müller")).to_be_visible()
        with page.expect_download() as download:
            press(page, "Download the model")
        report = Recognizer.load(download.value.path()).report
    assert ("person 2" in report, "Zoë" in report, "Annika" in report) == (True, False, False)
