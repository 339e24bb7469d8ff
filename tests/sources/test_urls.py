from urllib.parse import quote

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gesture.errors import InputError
from gesture.urls import masked, parse_url, refuse_url, shown


def parsed(text):
    return parse_url(text, ["rtsp", "http"], "TEST_PASSWORD")


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("rtsp://admin:hunter2@cam:554/live", "rtsp://cam:554/***"),
        ("https://token@cam/", "https://cam"),
        ("admin:hunter2@cam/live", "cam/***"),
        ("rtsp://me@home.org:hunter2@[::1]:554", "rtsp://[::1]:554"),
        ("http://cam?usr=admin&pwd=hun&ter2", "http://cam/***"),
        ("rtsp://cam/user=admin_password=hunter2_channel=1", "rtsp://cam/***"),
        ("https://hooks/trigger/lamp/with/key/hunter2", "https://hooks/***"),
        ("http://cam:88/video?pwd=hun@ter2", "http://***"),
        ("rtsp://admin:hunter2", "rtsp://***"),
    ],
)
def test_a_url_shows_only_its_host(url, expected):
    assert masked(f"tried '{url}', twice") == f"tried '{expected if '://' in url else url}', twice"
    assert shown(url) == expected


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"@:/?#[]% &=\n\\é1", "pwd=", "://"]), max_size=5).map("".join))
def test_no_part_of_a_password_shows_whether_it_is_escaped_or_not(middle):
    password = f"QQ{middle}ZZ"
    escaped = parsed(f"rtsp://admin:{quote(password, safe='')}@cam/live")
    assert escaped.password == parsed(escaped.revealed()).password == password
    raw = f"rtsp://admin:{password}@cam/live"
    try:
        url = parsed(raw)
        said = f"{url} {url!r}"
        assert url.host == "cam"
    except InputError as error:
        said = str(error)
    said += f"{escaped} {escaped!r} {shown(raw)}"
    assert "QQ" not in said.upper()
    assert "ZZ" not in said.upper()


def test_a_password_that_reads_as_a_port_and_a_path_is_not_sent_to_the_wrong_host():
    with pytest.raises(InputError, match=r"the URL has an @.*%2F"):
        parsed("rtsp://admin:123/456@cam/live")


def test_a_file_is_not_taken_for_a_url(tmp_path):
    (tmp_path / "frame?id=1.png").touch()
    for name in (tmp_path / "frame?id=1.png", "C:/frames/a@2x.png", r"C:\me@home\a.png", "12:00@home.csv"):
        refuse_url(name)
    with pytest.raises(InputError, match="is a URL"):
        refuse_url(tmp_path / "frame?id=2.png")


def test_the_environment_gives_only_a_password_that_is_missing(monkeypatch):
    monkeypatch.setenv("TEST_PASSWORD", "a/b@c")
    assert parsed("rtsp://admin@cam").revealed() == "rtsp://admin:a%2Fb%40c@cam"
    assert parsed("rtsp://admin:own@cam").password == "own"
    assert parsed("rtsp://cam").revealed() == "rtsp://cam"


def test_a_url_as_pasted_is_made_fit_to_send():
    assert parsed(" HTTP://[::1]:80/küche licht?a=%20 \n").revealed() == (
        "http://[::1]:80/k%C3%BCche%20licht?a=%20"
    )


@pytest.mark.parametrize(
    "url",
    ["", "cam/live", "ftp://cam", "http://", "http://cam:port", "http://cam:0", "http://a b", "http://["],
)
def test_a_bad_url_is_refused(url):
    with pytest.raises(InputError, match=r"must start with rtsp:// or http://|bad host or port"):
        parsed(url)
