"""No output shows a URL's password, path or query, wherever the URL was put."""

import traceback
from unittest import mock

import pytest
from actions.written import rules_in
from servers.process import free_port

import gesture
from gesture.bundled import bundled
from gesture.cli import main
from gesture.ui.components import inputs

URLS = [
    "rtsp://me:hunter2@127.0.0.1:{port}/live",
    "rtsp://me:pass hunter2@127.0.0.1:{port}/live",
    "rstp://me:hunter2@127.0.0.1:{port}/live",
    "rtsp://me:hunter2/@127.0.0.1:{port}",
    "rtsp://me:hunter2",  # as the shell leaves a password with an & in it
    "http://127.0.0.1:{port}/video?account=hunter2",
    "http://127.0.0.1:{port}/api/webhook/hunter2",
]
WITHOUT_SCHEME = ["me:hunter2@127.0.0.1:{port}/live", "127.0.0.1:{port}/video?account=hunter2"]


def urls(forms):
    return [form.format(port=free_port()) for form in forms]


@pytest.mark.parametrize(
    "command",
    [
        "URL",
        "watch URL",
        "watch 0 URL",
        "watch --releases URL",
        "watch clip.avi --rules URL",
        "watch clip.avi --model=URL",
        "watch clip.avi --hold URL",
        "app URL",
        "app --port URL",
        "classify URL",
        "classify FRAME URL --format csv",
        "classify FRAME --annotate URL",
        "classify FRAME --size URL",
        "evaluate URL",
        "train URL --output mine.npz",
        "render URL --count 1",
        "render frames URL",
    ],
)
def test_a_command_refuses_a_url_that_it_cannot_use_without_showing_it(command, capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = str(next(bundled("samples").glob("1/*")))
    for url in urls(URLS + WITHOUT_SCHEME):
        with pytest.raises(SystemExit) as stopped:
            main([word.replace("URL", url).replace("FRAME", frame) for word in command.split()])
        out, err = capfd.readouterr()
        assert (stopped.value.code, out, err.count("\n"), "hunter2" in err) == (2, "", 1, False), err
    assert list(tmp_path.iterdir()) == []


def local_path(typed):
    with mock.patch("streamlit.text_input", return_value=typed):
        inputs.local_path("batch", "")


def save(path):
    gesture.Recognizer.load().save(path)


def test_a_prediction_for_a_url_does_not_show_it():
    for url in urls(URLS + WITHOUT_SCHEME):
        prediction = gesture.Recognizer.load().predict(url)
        assert ("is a URL" in prediction.message, "hunter2" in repr(prediction)) == (True, False)


@pytest.mark.parametrize(
    "call", [gesture.evaluate, gesture.train, gesture.load_dataset, gesture.Recognizer.load, save, local_path]
)
def test_python_refuses_a_url_without_showing_it(call, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for url in urls(URLS + WITHOUT_SCHEME):
        with pytest.raises(gesture.GestureError, match="is a URL") as refused:
            call(url)
        assert "hunter2" not in "".join(traceback.format_exception(refused.value))


@pytest.mark.parametrize("table", ["file,label\nURL,1", "URL\nURL"])
def test_a_table_of_urls_is_refused_without_showing_them(table, tmp_path):
    for url in urls(URLS):
        (tmp_path / "labels.csv").write_text(table.replace("URL", url))
        with pytest.raises(gesture.InputError, match="row") as refused:
            gesture.load_dataset(tmp_path / "labels.csv")
        assert "hunter2" not in "".join(traceback.format_exception(refused.value))


@pytest.mark.parametrize(
    "text",
    [
        'rule = [{gesture = 1, post = "URL"}]',
        'rule = [{gesture = 1, run = ["URL"]}]',
        'rule = [{gesture = 1, key = "URL"}]',
        'rule = [{gesture = "URL", key = "a"}]',
        'rule = [{gesture = 1, "URL" = "post"}]',
        'mqtt = {url = "URL"}',
        'mqtt = {url = "mqtt://127.0.0.1"}\nrule = [{gesture = 1, mqtt = "play", payload = "URL"}]',
        'watch = {zone = "URL"}',
        'watch = {model = "URL"}',
        'watch = {only = "URL"}\nrule = [{gesture = 1, key = "a"}]',
    ],
)
def test_neither_a_rule_nor_its_fault_shows_a_url(text, tmp_path):
    for url in urls(URLS):
        try:
            said = str(rules_in(tmp_path, text.replace("URL", url)).rules[0].action)
        except gesture.InputError as error:
            said = "".join(traceback.format_exception(error))
        assert "hunter2" not in said
