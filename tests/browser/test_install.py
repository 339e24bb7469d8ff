"""The product as users get it: installed outside the checkout, from a wheel and from a git URL."""

import json
import subprocess
import sys

import pytest
from browser.harness import running_app
from installing import ROOT, installed
from playwright.sync_api import expect

from gesture import Recognizer
from gesture.evaluation import evaluate


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_evaluate_and_the_app_work_once_installed(source, wheel, page, tmp_path, monkeypatch):
    if source == "git" and not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    monkeypatch.delenv("PYTHONPATH", raising=False)
    python = installed(wheel if source == "wheel" else f"git+{ROOT.as_uri()}", tmp_path / "environment")

    def output(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout

    assert "site-packages" in output(python, "-c", "import gesture; print(gesture.__file__)")
    result = json.loads(
        output(python.with_name("gesture"), "evaluate", "--format", "json", "--report", "r.html")
    )
    assert "<svg" in (tmp_path / "r.html").read_text(encoding="utf-8")
    assert result["total"] == 150
    assert result["correct"] == evaluate(Recognizer.load(), []).overall.correct

    monkeypatch.setattr(sys, "executable", str(python))
    with running_app(tmp_path / "workspace", cwd=tmp_path) as app:
        page.goto(f"{app.url}/evaluate")
        expect(page.get_by_text(f"{result['correct']} of 150").first).to_be_visible()
        page.close()
