import re
import shutil
from functools import partial

import pytest
from evaluation.sets import MARKUP, sure_samples, write_flawed_set
from playwright.sync_api import expect
from rendered_photos import PHOTOS

import gesture
from gesture import Recognizer
from gesture.evaluation import evaluate


@pytest.fixture(scope="module")
def flawed(tmp_path_factory):
    return write_flawed_set(tmp_path_factory.mktemp("sets") / "flawed")


def read_matrix(page):
    """The titles of the columns, and the counts by row."""
    table = page.get_by_role("table", name="Confusion matrix")
    expect(table).to_be_visible()
    header, *rows = table.evaluate("t => [...t.rows].map(r => [...r.cells].map(c => c.textContent))")
    return header[1:], {row[0]: list(map(int, row[1:])) for row in rows if row[1:]}


def evaluate_folder(page, folder):
    page.goto("/evaluate")
    page.get_by_role("radio", name="Local path").click()
    field = page.get_by_role("textbox", name="Path on this machine")
    field.fill(str(folder))
    field.press("Enter")


def accuracy(page):
    return page.get_by_role("group", name="Accuracy")


def frames(page):
    return page.locator(".card .name")


@pytest.mark.quick
def test_it_opens_on_the_samples_computed_and_marked_as_rendered(page):
    expected = evaluate(Recognizer.load()).record()
    page.goto("/evaluate")
    expect(accuracy(page)).to_contain_text(f"{expected['correct']} of 150 right")
    expect(accuracy(page)).to_contain_text("rendered frames")
    columns, rows = read_matrix(page)
    assert columns == [*"12345", "unknown", "no hand"]
    assert rows == {label: row[:-1] for label, row in zip("12345", expected["confusion"], strict=True)}
    expect(page.locator(".chart svg")).to_have_count(3)
    expect(page.get_by_role("table", name="Figures for each gesture").get_by_role("row")).to_have_count(7)
    expect(page.get_by_role("table", name="Confidence thresholds")).to_contain_text("0.50 default")


def test_choosing_a_cell_shows_its_frames_and_a_frame_its_stages(page, flawed):
    evaluate_folder(page, flawed)
    expect(accuracy(page).filter(has_text="3 of 7 right")).to_be_visible()
    expect(page.get_by_text("The model doesn't know 1 label")).to_contain_text("拳头 & co")
    expect(frames(page)).to_have_count(6)

    cell = page.get_by_role("button", name="2 read as 5: 2 frames")
    cell.click()
    expect(frames(page)).to_have_text(["2/=five & 五.png", "2/really five.png"])
    expect(cell).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="1 read as 1: 2 frames").press("Enter")
    expect(frames(page)).to_have_text(["1/a.png", "1/take/b.png"])
    page.get_by_role("button", name="Back to the mistakes").click()
    expect(frames(page)).to_have_count(6)

    page.get_by_role("button", name="other/really one.png").click()
    expect(page.get_by_role("dialog")).to_contain_text("other/really one.png, labelled other")
    expect(page.get_by_role("dialog").get_by_role("img", name="HOG")).to_be_visible()


def test_a_zip_is_evaluated_and_its_report_opens_with_no_network(page, flawed, tmp_path):
    archive = shutil.make_archive(tmp_path / "set", "zip", flawed.parent, flawed.name)
    page.goto("/evaluate")
    page.get_by_role("radio", name="Zip").click()
    page.locator("input[type=file]").set_input_files(archive)
    expect(accuracy(page).filter(has_text="3 of 7 right")).to_be_visible()
    expect(accuracy(page)).to_have_count(1)
    on_the_page = read_matrix(page)
    assert on_the_page[1]["1"] == [2, 0, 0, 0, 0, 0, 1, 1]
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the report").click()
    report = tmp_path / "report.html"
    download.value.save_as(report)

    opened, requests = page.context.new_page(), []
    opened.on("request", lambda request: requests.append(request.url))
    opened.goto(report.as_uri())
    assert read_matrix(opened) == on_the_page
    opened.get_by_title("2 read as 5: 2 frames").click()
    expect(opened.locator("h4:target")).to_have_accessible_name("2 → 5 2 frames")
    assert opened.evaluate("document.images.length > 0 && [...document.images].every(i => i.naturalWidth)")
    assert [url for url in requests if not url.startswith("data:")] == [report.as_uri()]


def upload_set(page, way, files):
    page.goto("/evaluate")
    page.get_by_role("radio", name=way).click()
    page.locator("input[webkitdirectory]" if way == "Folder" else "input[type=file]").set_input_files(files)


def expect_right(page, figure):
    expect(accuracy(page).filter(has_text=f"{figure} right")).to_be_visible()


def write_set(root, digits):
    """`digits` holds what each file shows, by its path."""
    for name, digit in digits.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(sure_samples(digit)[0], root / name)
    return root


def test_a_folder_named_like_a_label_scores_as_on_the_command_line_and_names_what_it_skips(page, tmp_path):
    folder = write_set(tmp_path / "1", {"1/a.png": "1", "2/a.png": "2", "5/a.png": "5", "loose.png": "1"})
    shutil.make_archive(folder / "2" / "old", "zip", write_set(tmp_path / "old", {"a.png": "5"}))
    with pytest.warns(UserWarning, match="Skipped"):
        figures = gesture.evaluate([folder])
    assert (figures.correct, figures.total) == (3, 3)
    upload_set(page, "Folder", folder)
    expect_right(page, "3 of 3")
    expect(page.locator(".note")).to_have_text(
        [
            "Read as label: labels 1, 2, 5; no people; no takes; no splits.",
            "Skipped as no frames: 1/2/old.zip.",
            "Skipped for want of a label: 1/loose.png.",
        ]
    )


def test_a_twice_wrapped_zip_is_scored_beside_a_damaged_one(page, tmp_path):
    write_set(tmp_path / "in/export/set", {"1/a.png": "1", "2/a.png": "2", "2/b.png": "5"})
    (tmp_path / "bad.zip").write_bytes(b"PK")
    upload_set(
        page, "Zip", [tmp_path / "bad.zip", shutil.make_archive(tmp_path / "set", "zip", tmp_path / "in")]
    )
    expect_right(page, "2 of 3")
    expect(page.locator(".card").filter(has_text="bad.zip")).to_contain_text("not a zip archive")


def expect_people(page, rows):
    table = page.get_by_role("table", name="Figures for each person")
    expect(table.locator("tbody tr")).to_have_text([re.compile(row) for row in rows])


def test_folders_that_may_be_people_are_asked_about_and_scored_by_person(page, tmp_path):
    write_set(tmp_path, {"ann/1/a.png": "1", "ann/2/a.png": "2", "bo/1/a.png": "5", "bo/2/a.png": "5"})
    evaluate_folder(page, tmp_path)
    question = page.get_by_role("radiogroup", name="more than one way")
    expect(question).to_contain_text("Labels ann, bo; no people; takes 1, 2")
    expect(accuracy(page)).to_have_count(0)
    question.get_by_text("Person, then label").click()
    expect(page.locator(".note").first).to_contain_text("Read as person/label: labels 1, 2; people ann, bo;")
    expect_right(page, "2 of 4")
    expect_people(page, [r"bo\s+0%\s+0 of 2", r"ann\s+100%\s+2 of 2"])


def test_a_table_gives_the_labels_by_its_path_in_a_folder_or_beside_its_frames(page, tmp_path):
    folder = write_set(tmp_path / "flat", {"a.png": "1", "b.png": "2", "c.png": "5"})
    (folder / "labels.csv").write_text(
        "File;Label;Person\na.png;1.0;ann\nb.png;2;ann\nc.png;2;bo\n", "utf-8-sig"
    )
    for give in (
        partial(evaluate_folder, page, folder / "labels.csv"),
        partial(upload_set, page, "Folder", folder),
        partial(upload_set, page, "Zip or table", sorted(folder.iterdir())),
    ):
        give()
        expect_right(page, "2 of 3")
        expect_people(page, [r"bo\s+0%\s+0 of 1", r"ann\s+100%\s+2 of 2"])
    upload_set(page, "Zip or table", [folder / "labels.csv", folder / "a.png", folder / "b.png"])
    expect(page.get_by_role("alert")).to_contain_text("labels.csv: row 4: 'c.png' is missing")


def test_a_repaired_table_replaces_the_old_one_beside_a_zip_and_an_error_offers_run_again(page, tmp_path):
    folder = write_set(tmp_path / "flat", {"a.png": "1", "b.png": "2"})
    archive, table = shutil.make_archive(tmp_path / "frames", "zip", folder), tmp_path / "labels.csv"
    table.write_text("file,label\na.png,1\nc.png,2\n")
    upload_set(page, "Zip or table", [archive, table])
    expect(page.get_by_role("alert")).to_contain_text("labels.csv: row 3: 'c.png' is missing")
    table.write_text("file,label\na.png,1\nb.png,2\n")
    page.locator("input[type=file]").set_input_files(table)
    expect_right(page, "2 of 2")
    expect(page.get_by_text("A later upload of the same name replaces labels.csv")).to_be_visible()

    evaluate_folder(page, folder)
    expect(page.get_by_role("alert")).to_contain_text("no labelled frames")
    shutil.copy(table, folder)
    page.get_by_role("button", name="Run again").click()
    expect_right(page, "2 of 2")


def test_a_folder_that_is_uploaded_again_replaces_the_old_one(page, tmp_path):
    folder = write_set(tmp_path / "set", {"1/a.png": "1", "1/b.png": "2"})
    upload_set(page, "Folder", folder)
    expect_right(page, "1 of 2")
    (folder / "2").mkdir()
    (folder / "1/b.png").rename(folder / "2/b.png")
    page.locator("input[webkitdirectory]").set_input_files(folder)
    expect_right(page, "2 of 2")


def test_every_table_fits_a_phone(page, flawed):
    page.set_viewport_size({"width": 360, "height": 740})
    evaluate_folder(page, flawed)
    expect(page.get_by_role("table", name="Confidence thresholds")).to_be_visible()
    edges = page.get_by_role("table").evaluate_all(
        "all => all.map(table => table.offsetWidth - table.parentElement.clientWidth)"
    )
    assert len(edges) == 3
    assert max(edges) <= 0


def test_depth_and_colour_are_shown_apart(page, tmp_path, hand_networks):
    (tmp_path / "5").mkdir()
    for file in [*sure_samples("5"), *sorted((PHOTOS / "5").iterdir())[:2]]:
        shutil.copy(file, tmp_path / "5")
    evaluate_folder(page, tmp_path)
    expect(accuracy(page).filter(has_text="3 of 3 right")).to_be_visible()
    page.get_by_role("radio", name="Colour frames").click()
    expect(accuracy(page).filter(has_text="of 2 right")).to_be_visible()


def test_labels_stay_text_and_a_folder_with_none_gets_a_message(page, tmp_path):
    label = f"{MARKUP} **b** :smile:"
    (tmp_path / label).mkdir()
    shutil.copy(sure_samples("1")[0], tmp_path / label)
    evaluate_folder(page, tmp_path)
    page.get_by_role("button", name=f"{label} read as 1: 1 frame").click()
    expect(page.get_by_role("heading", name=f"{label} read as 1")).to_be_visible()
    expect(page.locator("img[src=x]")).to_have_count(0)

    evaluate_folder(page, tmp_path / label)
    expect(page.get_by_role("alert")).to_contain_text("no labelled frames")
