import csv
import os
import re
import shutil

import numpy as np
import pytest
from browser.file_steps import give_size
from browser.steps import choose, go_to, press
from evaluation.sets import MARKUP, sure_samples, write_flawed_set
from playwright.sync_api import expect

from gesture.sources import read_frame, walk


@pytest.fixture(scope="module")
def flawed(tmp_path_factory):
    return write_flawed_set(tmp_path_factory.mktemp("sets") / "flawed")


def upload(page, files):
    """`files` holds each file's content by its name."""
    page.goto("/batch")
    add(page, files)


def add(page, files):
    payloads = [{"name": name, "mimeType": "image/png", "buffer": content} for name, content in files.items()]
    page.locator("input[type=file]").set_input_files(payloads)


def classify_path(page, path):
    page.goto("/batch")
    page.get_by_role("radio", name="Local path").click()
    field = page.get_by_role("textbox", name="Path on this machine")
    field.fill(str(path))
    field.press("Enter")


def frames(page):
    return page.locator(".card .name")


@pytest.mark.quick
def test_uploads_get_cards_and_a_csv_under_their_own_names(page):
    three, five = (sure_samples(label)[0].read_bytes() for label in "35")
    upload(page, {"=1+1.png": three, f"{MARKUP}.png": five, "cut.png": five[:200], 'say "5".png': five})
    expect(frames(page)).to_have_text([f"{MARKUP}.png", "=1+1.png", "cut.png", 'say "5".png'])
    expect(page.locator(".card .chip")).to_have_text(["5", "3", "error", "5"])
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the CSV").click()
    rows = list(csv.DictReader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["path"], row["status"], row["label"]) for row in rows] == [
        (f"{MARKUP}.png", "ok", "5"),
        ("'=1+1.png", "ok", "3"),
        ("cut.png", "error", ""),
        ('say "5".png', "ok", "5"),
    ]


def test_an_uploaded_folder_is_filtered_by_label_status_and_confidence(page, flawed):
    page.goto("/batch")
    page.get_by_role("radio", name="Folder").click()
    page.locator("input[webkitdirectory]").set_input_files(flawed)
    expect(frames(page)).to_have_count(9)
    page.get_by_role("slider").first.press("ArrowRight")
    expect(frames(page)).to_have_count(7)  # those that have a confidence
    choose(page, "Label", "5 (2)")
    expect(frames(page)).to_have_text(["flawed/2/=five & 五.png", "flawed/2/really five.png"])
    page.keyboard.press("Escape")
    go_to(page, "Stages")
    go_to(page, "Batch")
    expect(frames(page)).to_have_text(["flawed/2/=five & 五.png", "flawed/2/really five.png"])
    expect(page.get_by_role("slider").first).to_have_attribute("aria-valuetext", "1%")
    choose(page, "Status", "no hand")
    expect(page.get_by_text("No frame passes these filters")).to_be_visible()


def test_a_zip_is_unpacked_and_its_results_outlive_a_visit_to_another_page(page, flawed, tmp_path):
    page.goto("/batch")
    page.locator("input[type=file]").set_input_files(shutil.make_archive(tmp_path / "set", "zip", flawed))
    expect(frames(page).first).to_have_text("set.zip/1/a.png")
    page.get_by_role("link", name="Evaluate").click()
    expect(page.get_by_role("table", name="Confusion matrix")).to_be_visible()
    page.get_by_role("link", name="Batch").click()
    expect(frames(page).first).to_have_text("set.zip/1/a.png")
    expect(frames(page)).to_have_count(9)


def test_a_local_folder_is_paged_and_can_be_run_again(page, tmp_path):
    for number in range(30):
        shutil.copy(sure_samples("2")[0], tmp_path / f"{number:02}.png")
    classify_path(page, f'"{tmp_path}"')
    expect(frames(page)).to_have_count(24)
    page.get_by_role("button", name="Next page").click()
    expect(frames(page)).to_have_text([f"{number}.png" for number in range(24, 30)])
    (tmp_path / "00.png").unlink()
    page.get_by_role("button", name="Run again").click()
    expect(frames(page).first).to_have_text("01.png")


def test_a_long_run_shows_progress_and_can_be_stopped(page, tmp_path):
    shutil.copy(sure_samples("2")[0], first := tmp_path / "first.png")
    for number in range(1, 20_000):
        os.link(first, tmp_path / f"{number}.png")
    classify_path(page, tmp_path)
    expect(page.get_by_text(re.compile(r"^[1-9][\d,]* of 20,000 files"))).to_be_visible()
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_role("alert")).to_contain_text("Stopped after")
    expect(page.locator(".card .chip").first).to_have_text("2")


def test_every_file_that_is_picked_gets_a_row_and_a_damaged_zip_hides_none(page):
    two = sure_samples("2")[0].read_bytes()
    upload(page, {"a.zip": b"PK\3\4", "b.txt": b"", "c.csv": b"x,y\n1,2\n", "d": two, "e.png": two})
    expect(frames(page)).to_have_text(["a.zip", "b.txt", "c.csv", "d", "e.png"])
    expect(page.locator(".card .chip")).to_have_text(["error", "error", "error", "2", "2"])
    expect(page.locator(".card .blank")).to_contain_text(["not a zip archive", "is empty", "not a matrix"])


def test_a_second_upload_is_said_to_join_the_first_and_can_stand_alone(page):
    upload(page, {"first.png": sure_samples("1")[0].read_bytes()})
    expect(frames(page)).to_have_text(["first.png"])
    add(page, {"second.png": sure_samples("2")[0].read_bytes()})
    expect(frames(page)).to_have_text(["first.png", "second.png"])
    expect(page.get_by_role("alert")).to_contain_text("(second.png) is taken together with what came before")
    press(page, "Use only the last")
    expect(frames(page)).to_have_text(["second.png"])
    expect(page.get_by_role("alert")).to_have_count(0)


def test_uploads_outlast_a_visit_to_another_page_and_the_next_joins_them(page):
    upload(page, {"first.png": sure_samples("1")[0].read_bytes()})
    expect(frames(page)).to_have_text(["first.png"])
    go_to(page, "Stages")
    go_to(page, "Batch")
    expect(page.get_by_text("Uploaded before: first.png")).to_be_visible()
    add(page, {"second.png": sure_samples("2")[0].read_bytes()})
    expect(frames(page)).to_have_text(["first.png", "second.png"])


def test_an_error_card_names_the_control_that_mends_it(page):
    depth = read_frame(sure_samples("2")[0]).pixels
    upload(page, {"bare.raw": depth.tobytes()})
    expect(page.locator(".card .blank")).to_contain_text(
        "give its width and height under “How frames are read”"
    )
    give_size(page, depth)
    expect(page.locator(".card .chip")).to_have_text(["2"])


def test_a_correction_is_marked_and_a_later_one_replaces_it(page, app, tmp_path):
    sample = shutil.copy(sure_samples("4")[0], tmp_path / "wrong.png")
    classify_path(page, tmp_path)
    dialog, mark = page.get_by_role("dialog"), page.locator(".card .corrected")

    def correct_to(label, action="Add to samples"):
        field = dialog.get_by_role("combobox")
        field.click()
        field.fill(label)
        page.get_by_role("option", name=label).click()
        dialog.get_by_role("button", name=action).click()

    def stored():
        return list(walk((app.workspace / "samples").glob("*/corrections")))

    page.locator(".card").click()
    expect(dialog.get_by_role("img", name="HOG")).to_be_visible()
    correct_to("爪")
    expect(dialog).to_contain_text("Added to the samples of 爪")
    assert np.array_equal(read_frame(stored()[0]).pixels, read_frame(sample).pixels)
    dialog.get_by_role("button", name="Close").click()
    expect(mark).to_have_text("corrected to 爪")

    sample.rename(tmp_path / "renamed.png")
    press(page, "Run again")
    expect(frames(page)).to_have_text(["renamed.png"])
    expect(mark).to_have_text("corrected to 爪")
    page.locator(".card").click()
    correct_to("claw", "Replace the correction")
    expect(dialog).to_contain_text("Added to the samples of claw")
    assert [file.parts[-3] for file in stored()] == ["claw"]

    for label, cause in [("../x", "can't contain '/'"), ("None", "without a hand")]:
        correct_to(label, "Replace the correction")
        expect(dialog.get_by_test_id("stAlertContentError")).to_contain_text(cause)
    assert [file.parts[-3] for file in stored()] == ["claw"]
    dialog.get_by_role("button", name="Undo").click()
    expect(dialog.get_by_role("button", name="Add to samples")).to_be_visible()
    assert stored() == []


def test_a_path_that_does_not_exist_gets_a_message(page, tmp_path):
    classify_path(page, tmp_path / "*missing*")
    expect(page.get_by_role("alert")).to_contain_text("*missing*: no such file or folder")


def downloaded(page):
    with page.expect_download() as download:
        press(page, "Download the CSV")
    return download.value.suggested_filename, download.value.path().read_text(encoding="utf-8-sig")


def test_a_run_that_is_stopped_inside_a_recording_does_not_pass_for_whole(page, tmp_path):
    np.save(tmp_path / "clip.npy", [read_frame(sure_samples("2")[0]).pixels[::2, ::2]] * 3000)
    classify_path(page, tmp_path)
    expect(page.get_by_text(re.compile(r"^0 of 1 files, [1-9]"))).to_be_visible()
    page.get_by_test_id("stMain").get_by_role("button", name="Stop").click()
    expect(page.get_by_role("alert")).to_contain_text(re.compile(r"after the first \d+ frames? of clip.npy"))
    assert downloaded(page)[0] == "predictions.partial.csv"


def test_a_batch_without_hands_has_every_column_and_lists_all_that_it_skipped(page, tmp_path):
    np.save(tmp_path / "wall.npy", np.tile(np.linspace(2000, 2400, 320), (240, 1)))
    for number in range(5):
        (tmp_path / f"{number}.docx").write_bytes(b"words")
    classify_path(page, tmp_path)
    page.get_by_text("All that was skipped").click()
    expect(page.locator(".skipped li")).to_have_count(5)
    name, rows = downloaded(page)
    assert name == "predictions.csv" and ",p_1,p_2,p_3,p_4,p_5,p_other," in rows
