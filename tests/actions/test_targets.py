"""Web hooks, commands and keys, against the real things."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from actions.written import held, rules_in
from servers.desktop import Desktop
from servers.process import PATIENCE, wait_for
from servers.web import Hook, self_signed

from gesture.actions import hook as hooks
from gesture.actions import key
from gesture.actions.action import ActionFailed, Reporter, TimedOut
from gesture.errors import InputError
from gesture.streaming.events import Release

AWKWARD = '$(touch made); "a" & ../#+ü'


@pytest.fixture
def action(tmp_path):
    def read(timeout=PATIENCE, **keys):
        lines = [f"{name} = {json.dumps(value)}" for name, value in keys.items()]
        text = "\n".join(["[[rule]]", "gesture = 2", f"timeout = {timeout}", *lines])
        return rules_in(tmp_path, text).rules[0].action

    return read


def test_a_hook_gets_the_event_and_a_login_and_no_label_in_its_url(action, monkeypatch):
    monkeypatch.setenv("GESTURE_POST_PASSWORD", "pw")
    event = held(AWKWARD)
    with Hook() as hook:
        action(post=hook.url.replace("://", "://me@") + "/{label}?a=1").do(event)
    (got,) = hook.posts
    assert (got.path, got.body) == ("/%7Blabel%7D?a=1", event.record())
    assert (got.headers["Content-Type"], got.headers["Authorization"]) == (
        "application/json",
        "Basic bWU6cHc=",
    )


def test_a_payload_headers_and_a_url_take_secrets_from_the_environment(tmp_path, monkeypatch):
    monkeypatch.setenv("TOKEN", 'hun"ter2')
    with Hook() as hook:
        monkeypatch.setenv("HOOK", hook.url)
        rules = """rule = [
            {gesture = 1, post = "${HOOK}", payload = '{"a": "$${TOKEN}"}', headers = {X-Key = "k ${TOKEN}"}},
            {gesture = 1, post = "${HOOK}", payload = {keys = ["${TOKEN}"], on = true}},
            {gesture = 1, post = "${HOOK}", payload = "ÖN"},
            {gesture = 1, post = "${HOOK}", payload = "{a}", headers = {content-type = "text/x"}},
            {gesture = 1, get = "${HOOK}/relay/0?turn=toggle&key=${TOKEN}", headers = {X-Key = 1}},
        ]"""
        for rule in rules_in(tmp_path, rules).rules:
            rule.action.do(held())
            assert "ter2" not in f"{rule.action.in_full} {rule!r}"
    assert [(got.body, got.headers.get_all("Content-Type"), got.headers["X-Key"]) for got in hook.posts] == [
        ({"a": "${TOKEN}"}, ["application/json"], 'k hun"ter2'),
        ({"keys": ['hun"ter2'], "on": True}, ["application/json"], None),
        ("ÖN", ["text/plain; charset=utf-8"], None),
        ("{a}", ["text/x"], None),
        ("", None, "1"),
    ]
    assert (hook.posts[-1].method, hook.posts[-1].path) == ("GET", "/relay/0?turn=toggle&key=hun%22ter2")


@pytest.mark.parametrize(("path", "cause"), [("/500", "500 Internal"), ("/307", "307 Temporary Redirect")])
def test_a_hook_that_refuses_or_redirects_is_asked_once(action, path, cause):
    with Hook() as hook, pytest.raises(ActionFailed, match=cause):
        action(post=hook.url + path).do(held())
    assert len(hook.posts) == 1


@pytest.mark.parametrize("path", ["/slow", "/drip"])
def test_a_hook_that_never_finishes_is_hung_up_on(action, path):
    with Hook() as hook, pytest.raises(TimedOut, match=r"within 0\.3 s"):
        action(post=hook.url + path, timeout=0.3).do(held())


def test_https_needs_a_certificate_that_is_trusted(action, tmp_path, monkeypatch):
    monkeypatch.setattr(hooks, "_tls", hooks._tls.__wrapped__)
    certificate = self_signed(tmp_path)
    with Hook(certificate) as hook:
        with pytest.raises(ActionFailed, match="certificate"):
            action(post=hook.url).do(held("1"))
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        action(post=hook.url).do(held("2"))
    assert hook.labels() == ["2"]


def test_a_command_gets_the_label_as_text_and_none_of_our_passwords(action, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("GESTURE_MQTT_PASSWORD", "hunter2")
    script = 'printf "%s|" "$GESTURE_LABEL" "$GESTURE_CONFIDENCE" "$GESTURE_MQTT_PASSWORD" "$@"'
    action(run=["sh", "-c", script, "sh", "$GESTURE_LABEL", "*; touch made"]).do(held(AWKWARD))
    assert capfd.readouterr() == ("", f"{AWKWARD}|0.98||$GESTURE_LABEL|*; touch made|")
    assert not (tmp_path / "made").exists()


def test_a_command_is_told_of_a_step_and_of_a_release(action, capfd):
    for event in (replace(held(), move="up"), Release(2.0, held())):
        action(run=["sh", "-c", 'echo "$GESTURE_LABEL:$GESTURE_MOVE"']).do(event)
    assert capfd.readouterr().err.split() == ["2:up", "2:"]


@pytest.mark.parametrize(("command", "cause"), [(["false"], "exits with 1"), (["./missing"], "No such file")])
def test_a_command_that_fails_says_how(action, command, cause):
    with pytest.raises(ActionFailed, match=cause):
        action(run=command).do(held())


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_a_command_past_its_limit_is_ended_with_its_children(action, tmp_path):
    def has_ended(pid):
        try:
            return ") Z " in Path(f"/proc/{pid}/stat").read_text()
        except OSError:
            return True

    with pytest.raises(TimedOut):
        action(run=["sh", "-c", 'sleep 600 & echo $! > "$0"; wait', str(tmp_path / "pid")], timeout=2).do(
            held()
        )
    wait_for(lambda: has_ended(int((tmp_path / "pid").read_text())), "the child to end")


# pynput binds to the display as it is imported, so these run apart.
PRESS = """
import sys
from gesture.actions.key import ActionFailed, Key, parse_chord

for line in sys.stdin:
    try:
        Key(parse_chord(line), 90).do(None)
        print("pressed", file=sys.stderr)
    except ActionFailed as error:
        print(error, file=sys.stderr)
"""


def presser(display):
    pytest.importorskip("Xlib", reason="needs the keys extra")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    environment = os.environ | {"DISPLAY": display}
    return subprocess.Popen([sys.executable, "-c", PRESS], env=environment, text=True, **pipes)


def test_keys_and_chords_reach_a_window_and_are_let_go(tmp_path):
    with Desktop(tmp_path) as desktop:
        said = presser(desktop.display).communicate("ctrl+right\nb\nPage Down\nshift+F5\n7\n")[1]
        assert said.split() == ["pressed"] * 5
        wait_for(lambda: len(desktop.keys("KeyRelease")) == 7, "each key to come up")
    assert desktop.keys() == ["Control_L", "ctrl+Right", "b", "Next", "Shift_L", "shift+F5", "7"]


@pytest.mark.parametrize(
    ("layout", "missing", "chord", "arrives"),
    [
        ("us", "ctrl+f13", "super+1", ["Super_L", "super+1"]),
        ("ru", "ctrl+b", "media_volume_up", ["XF86AudioRaiseVolume"]),
        ("fr", "super+ß", "super+1", ["Super_L", "super+Shift_L", "shift+super+1"]),
    ],
)
def test_a_key_that_the_layout_lacks_presses_nothing(tmp_path, layout, missing, chord, arrives):
    with Desktop(tmp_path) as desktop:
        desktop.set_layout(layout)
        said = presser(desktop.display).communicate(f"{missing}\n{chord}\nright\n")[1].splitlines()
        assert said == [f"the keyboard's layout has no {missing.partition('+')[2]} key", "pressed", "pressed"]
        wait_for(lambda: len(desktop.keys("KeyRelease")) == len(arrives) + 1, "each key to come up")
    assert desktop.keys() == [*arrives, "Right"]


def test_modifiers_come_up_when_a_later_key_fails(action, monkeypatch):
    down = set()

    def press(code):
        if code == "b":
            raise OSError("gone")
        down.add(code)

    controller = SimpleNamespace(press=press, release=down.discard)
    monkeypatch.setattr(key.Key, "_prepare", lambda self: (controller, self.keys))
    with pytest.raises(ActionFailed, match="gone"):
        action(key="ctrl+alt+b").do(held())
    assert not down


def test_without_a_desktop_or_pynput_the_remedy_is_named(action, monkeypatch):
    assert "check DISPLAY" in presser("").communicate("a\n")[1]
    monkeypatch.setenv("XDG_SESSION_TYPE", "wayland")
    said = []
    action(key="a").check("rule 1", Reporter(said.append), dry_run=False)
    assert "ydotool" in said[0]
    monkeypatch.setattr(key, "find_spec", lambda name: None)
    action(key="a").check("rule 1", Reporter(said.append), dry_run=True)
    with pytest.raises(InputError, match="pip install pynput"):
        action(key="a").check("rule 1", Reporter(said.append), dry_run=False)
