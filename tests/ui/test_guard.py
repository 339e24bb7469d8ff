import pytest
import streamlit as st

from gesture.ui.guard import refusal


@pytest.mark.parametrize(
    ("allowed", "host", "origin", "passes"),
    [
        ("*.example.org", "app.example.org", "https://app.example.org", True),
        ("*.example.org", "127.0.0.1:8501", "https://a.b.example.org", True),
        ("*.Example.ORG.", "app.example.org:443", "https://APP.example.org", True),
        ("*.example.org", "127.0.0.1:8501", "https://example.org", False),
        ("*.example.org", "127.0.0.1:8501", "https://badexample.org", False),
        ("*.example.org", "127.0.0.1:8501", "https://app.example.org.test", False),
        ("*.example.org", "other.test", "http://other.test", False),
        ("*", "any.test", "http://any.test", True),
        ("*", "any.test", "http://other.test", False),
        ("", "any.test", None, False),
        ("", "localhost:8501", "null", False),
    ],
)
def test_allowed_hosts_are_read_as_streamlit_reads_them(monkeypatch, allowed, host, origin, passes):
    options = {"server.allowedHosts": allowed.split(), "server.address": "127.0.0.1"}
    monkeypatch.setattr(st, "get_option", options.__getitem__)
    assert (refusal(host, origin) is None) == passes
