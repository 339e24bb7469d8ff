import base64
import re
from dataclasses import replace
from html.parser import HTMLParser

import cv2
import numpy as np
import pytest
from evaluation.sets import MARKUP, answer, evaluated, write_flawed_set

from gesture import Prediction, Recognizer
from gesture.evaluation import evaluate, report
from gesture.evaluation.answers import Answer
from gesture.evaluation.report import html_report
from gesture.evaluation.review import frames_of, thumbnail
from gesture.evaluation.text import text_report
from gesture.sources.datasets.entry import Entry
from gesture.sources.frame import Frame, ReadOptions


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data

    def values(self, name):
        return [value for key, value in self.attributes if key == name]


@pytest.fixture(scope="module")
def flawed(tmp_path_factory):
    return evaluate(Recognizer.load(), [write_flawed_set(tmp_path_factory.mktemp("set"))])


def test_the_report_holds_figures_charts_and_stages(flawed):
    page = Parsed(html_report(flawed, None))
    assert "3 of 7 right · 95% interval 15.8% to 75.0%" in page.text
    assert page.tags.count("svg") == 3 + 4
    assert page.text.count("Patch") == page.text.count("The contests") == 4  # the mistakes that show a hand
    assert all(name in page.text for name in ("2/=five & 五.png", "1/cut.png", "1/wall.png", "拳头 & co"))
    assert "rendered" not in page.text


def test_the_report_needs_no_other_file_and_its_links_lead_somewhere(flawed):
    html = html_report(flawed, None)
    page = Parsed(html)
    assert not {"script", "link", "iframe"} & set(page.tags)
    assert not re.search(r"@import|url\((?!#)", html)
    assert all(source.startswith("data:image/jpeg;") for source in page.values("src"))
    assert len(set(page.values("href"))) == 5
    assert set(page.values("href")) <= {f"#{name}" for name in page.values("id")}


def test_cells_take_turns_at_the_pictures_and_the_rest_is_listed(flawed, monkeypatch):
    monkeypatch.setattr(report, "MOST_PICTURED", 3)
    page = Parsed(html_report(flawed, None))
    assert page.tags.count("article") == 3
    assert "1 more frame" in page.text
    assert all(mistake.name in page.text for mistake in flawed.overall.mistakes)


def test_a_file_that_has_gone_is_still_listed(tmp_path):
    evaluation = evaluate(Recognizer.load(), [write_flawed_set(tmp_path)])
    (tmp_path / "other" / "really one.png").unlink()
    assert "other/really one.png" in Parsed(html_report(evaluation, None)).text


@pytest.mark.parametrize(
    "text", [MARKUP, '"><b>', "</style></title></svg><b>", "{{ 7 * 7 }}", "a'\\\"b", "constructor"]
)
def test_the_users_text_stays_text(text):
    answers = [
        answer(text, {text: 0.9, "b": 0.1}, name=text),
        answer("b", {text: 0.9, "b": 0.1}, name=text),
        answer(text + "?", "no_hand", name=text),
    ]
    page = Parsed(html_report(replace(evaluated(answers, depth=[text, "b"]), source=text), text))
    plain = [answer(truth, {"a": 0.9, "b": 0.1}) for truth in "ab"] + [answer("c", "no_hand")]
    expected = Parsed(html_report(evaluated(plain, depth="ab"), None))
    assert sorted(page.tags) == sorted(expected.tags)
    assert not page.values("onerror")
    assert page.text.count(text) >= 10


def test_a_name_that_is_no_unicode_does_not_stop_the_report():
    evaluation = evaluated([answer("a", "no_hand", name="caf\udce9.png")], depth="ab")
    assert b"caf?.png" in html_report(evaluation, None).encode()


def test_depth_and_colour_get_a_section_each_and_unreadable_files_a_list():
    answers = [answer("a", {"a": 0.9, "b": 0.1}, kind) for kind in ("depth", "colour")]
    evaluation = evaluated([*answers, answer("a", "error", None, "cut.png")], depth="ab", colour="ab")
    for text in (Parsed(html_report(evaluation, None)).text, text_report(evaluation)):
        assert text.index("Depth frames") < text.index("Colour frames")
        assert "Together, 2 of 3 are right" in text
    assert "cut.png" in Parsed(html_report(evaluation, None)).text


def test_the_terminal_table_lines_up_wide_letters_and_shows_control_codes():
    answers = [answer("拳头", {"拳头": 0.9, "b": 0.1}), answer("\x1b[2J", "no_hand")]
    assert text_report(evaluated(answers, depth=["b", "拳头"])).split("\n\n")[1].splitlines() == [
        "truth \\ answer  b  拳头  unknown  no hand",
        "拳头            .     1        .        .",
        "not counted in the accuracy:",
        "\\x1b[2J         .     .        .        1",
    ]


def test_a_videos_frames_are_scored_and_pictured_one_by_one(tmp_path):
    (tmp_path / "1").mkdir()
    video = cv2.VideoWriter(
        str(tmp_path / "1" / "clip.avi"), cv2.VideoWriter.fourcc(*"FFV1"), 10, (64, 48), False
    )
    for step in range(3):
        video.write(np.tile(np.arange(64, dtype=np.uint8) + 50 * step + 10, (48, 1)))
    video.release()
    evaluation = evaluate(Recognizer.load(), [tmp_path], ReadOptions(kind="depth"))
    first, _, last = answers = evaluation.overall.answers
    assert [each.title for each in answers] == [f"1/clip.avi, frame {index}" for index in range(3)]
    found = frames_of([last, first], evaluation.options)
    assert {each: frame.pixels[0, 0] for each, frame in found} == {first: 10, last: 110}


@pytest.mark.parametrize("box", [None, (0, 0, 320, 20), (319, 19, 1, 1), (-5, -5, 400, 40), (100, 2, 10, 12)])
def test_a_thumbnail_is_made_wherever_the_hand_is(box):
    frame = Frame(np.full((20, 320, 3), 128, np.uint8), "colour")
    url = thumbnail(Answer("a.png", "colour", Prediction(status="unknown", box=box)), frame)
    picture = cv2.imdecode(np.frombuffer(base64.b64decode(url.partition(",")[2]), np.uint8), cv2.IMREAD_COLOR)
    assert max(picture.shape) == 256
    assert (frame.pixels == 128).all()


def placed(given, **place):
    return replace(given, entry=Entry(None, "a.png", "a.png", given.truth, **place))


def test_each_split_gets_a_figure_in_every_form():
    right, wrong = answer("a", {"a": 0.9, "b": 0.1}), answer("b", {"a": 0.9, "b": 0.1})
    answers = [placed(each, split="test") for each in (right, wrong, wrong, wrong)]
    evaluation = evaluated([*answers, placed(replace(right, seen=True), split="train")], depth="ab")
    splits = evaluation.record()["splits"]
    assert [(name, own["accuracy"], own["seen"]) for name, own in splits.items()] == [
        ("train", 1, 1),
        ("test", 0.25, 0),
    ]
    assert re.search(r"^test +4 +1 +25.0% ", text_report(evaluation), re.MULTILINE)
    assert re.search(r"test\s+25.0%\s+1 of 4", Parsed(html_report(evaluation, None)).text)


def test_beside_both_kinds_an_unreadable_file_counts_for_its_person():
    answers = [answer("a", {"a": 1}, kind) for kind in ("depth", "colour")] + [answer("a", "error", None)]
    evaluation = evaluated([placed(each, person="Ann") for each in answers], depth="a", colour="a")
    assert re.search(r"^Ann +3 +2 +66.7%", text_report(evaluation), re.MULTILINE)
    assert re.search(r"Ann\s+66.7%\s+2 of 3", Parsed(html_report(evaluation, None)).text)


def test_the_report_lists_every_file_that_was_left_out_but_not_where_the_set_lies(tmp_path):
    folder = write_flawed_set(tmp_path / "set")
    for number in range(5):
        (folder / "1" / f"notes {number}.docx").write_bytes(b"words")
    evaluation = evaluate(Recognizer.load(), [folder])
    html = html_report(evaluation, None)
    assert "Skipped as no frames" in html and str(tmp_path) not in html
    assert all(f"<li>set/1/notes {number}.docx</li>" in html for number in range(5))
    assert len(evaluation.record()["left_out"]["passed_over"]) == 5
