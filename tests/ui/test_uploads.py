import pytest
from evaluation.sets import answer
from sources.given import upload
from streamlit.testing.v1 import AppTest

from gesture.errors import InputError
from gesture.ui import session
from gesture.ui.components import uploads
from gesture.ui.pages.batch import filtered


def test_the_limit_holds_for_all_uploads_together(monkeypatch):
    monkeypatch.setattr(uploads, "MOST_UPLOADED_MB", 1)
    with pytest.raises(InputError, match="2 MB is past the limit of 1 MB for all uploads"):
        uploads.stored([upload(name, bytes(500_001)) for name in "ab"])


def test_the_confidence_filter_goes_by_the_percentage_that_is_shown():
    answers = [answer("", {"a": share, "b": 1 - share}) for share in (0.894, 0.896, 0.904, 0.906, 0.997)]
    assert [each.confidence for each in filtered(answers, [], [], 90, 90)] == [0.896, 0.904]
    assert [each.confidence for each in filtered(answers, [], [], 100, 100)] == [0.997]


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (([], [], 0, 100), "ABCD"),
        ((["a"], [], 0, 100), "A"),
        (([], ["unknown", "no_hand"], 0, 100), "CD"),
        (([], [], 0, 70), "BC"),
        ((["a", "b"], ["ok"], 80, 100), "A"),
    ],
)
def test_the_batch_filters_combine(filters, expected):
    said = [{"a": 0.9, "b": 0.1}, {"a": 0.3, "b": 0.7}, {"a": 0.4, "other": 0.6}, "no_hand"]
    answers = [answer("", each, name=name) for name, each in zip("ABCD", said, strict=True)]
    assert "".join(each.name for each in filtered(answers, *filters)) == expected


@pytest.mark.parametrize("loopback", [True, False])
def test_a_local_path_is_offered_only_on_loopback(monkeypatch, loopback):
    monkeypatch.setattr(session, "is_loopback", lambda: loopback)
    app = AppTest.from_string("from gesture.ui.pages.batch import page; page()", default_timeout=90).run()
    assert ("Local path" in app.segmented_control[0].options) == loopback
