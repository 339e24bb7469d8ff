import contextlib
import json
import re
from dataclasses import dataclass

import pytest
from actions.written import rules_in
from hypothesis import given, settings
from hypothesis import strategies as st

from gesture.actions import rules_file
from gesture.actions.action import Action
from gesture.actions.rules_file import MAX_BYTES, RulesFile
from gesture.bundled import bundled
from gesture.errors import InputError

BROKER = '[mqtt]\nurl = "mqtt://127.0.0.1"\n'
WHOLE = """
arm = 5
armed_for = 3
[watch]
hold = 0.5
min-confidence = 0.8
zone = [0.5, 0, 0.5, 1]
model = "mine.npz"
[mqtt]
url = "mqtt://user@127.0.0.1:1883"
[[rule]]
gesture = 2
post = "http://127.0.0.1:8123/api/webhook/lamp"
[[rule]]
gesture = "2"
run = ["playerctl", "volume", 1]
[[rule]]
gesture = "1"
key = "Ctrl+Page Down"
repeat = 0.5
[[rule]]
sequence = ["1", 3, "2"]
mqtt = "study/blind"
payload = "open"
cooldown = 10
"""


def problems(folder, text, **more):
    with pytest.raises(InputError) as refused:
        rules_in(folder, text, **more)
    return [line.removeprefix(f"{folder / 'rules.toml'}: ") for line in str(refused.value).splitlines()]


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_every_kind_of_rule_is_read_as_notepad_saves_it_too(tmp_path, saved, monkeypatch):
    monkeypatch.setenv("GESTURE_MQTT_PASSWORD", "hunter2")
    rules = rules_in(tmp_path, saved(WHOLE))
    assert [(rule.sequence, str(rule.action), rule.repeat, rule.cooldown) for rule in rules.rules] == [
        (("2",), "post to http://127.0.0.1:8123/***", None, 0),
        (("2",), "run playerctl ...", None, 0),
        (("1",), "press ctrl+page_down", 0.5, 0),
        (("1", "3", "2"), "publish 'open' to study/blind", None, 10),
    ]
    assert rules.rules[1].action.arguments == ("playerctl", "volume", "1")
    assert (rules.arm, rules.armed_for, rules.broker.url.password) == ("5", 3, "hunter2")
    assert RulesFile(tmp_path / "rules.toml").watch == {
        "hold": 0.5,
        "min_confidence": 0.8,
        "zone": [0.5, 0, 0.5, 1],
        "model": tmp_path / "mine.npz",
    }


def test_the_rules_in_the_manual_are_valid(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME_TOKEN", "token")
    examples = re.findall(r"```toml\n(.*?)```", bundled("docs/control.md").read_text("utf-8"), re.DOTALL)
    assert len(examples) >= 3
    assert all(rules_in(tmp_path, example, [*"12345", "fist", "thumbs_up"]).rules for example in examples)


@pytest.mark.parametrize(
    ("rule", "problem"),
    [
        ('gestrue = 2, key = "a"', "unknown key 'gestrue'; did you mean gesture?"),
        ('gesture = 6.5, key = "a"', "gesture: must be text"),
        ('gesture = "fist", key = "a"', "the model has no gesture 'fist'; it knows 1, 2, 3, 4, 5"),
        ('gesture = "other", key = "a"', "the model has no gesture 'other'"),
        ('gesture = 7, key = "a"', "'7' takes two hands"),
        ('sequence = [1, 0], key = "a"', "the model has no gesture '0'"),
        ('sequence = "132", key = "a"', "must be a list"),
        ('gesture = 1, sequence = [1], key = "a"', "either a gesture or a sequence"),
        ("gesture = 2", "it needs an action"),
        ('gesture = 2, key = "a", run = ["b"]', "give each action its own rule"),
        ('gesture = 2, post = "127.0.0.1/lamp"', "must start with http:// or https://"),
        ('gesture = 2, post = "http://127.0.0.1:port/"', "bad host or port"),
        ('gesture = 2, run = "playerctl next"', "since no shell reads it"),
        ('gesture = 2, run = [""]', "name is empty"),
        ('gesture = 2, key = "ctrl+rihgt"', "did you mean 'right'?"),
        ('gesture = 2, mqtt = "lamp"', "needs an [mqtt] section"),
        ('gesture = 2, key = "a", payload = "on"', "payload goes only with post or mqtt"),
        ('gesture = 2, get = "http://127.0.0.1", payload = "on"', "payload goes only with post or mqtt"),
        ('gesture = 2, get = "http://127.0.0.1/${NOT_SET_0}"', "get: the variable NOT_SET_0 is not set"),
        ('gesture = 2, post = "http://127.0.0.1", headers = "A: b"', "headers: must be a table"),
        ('gesture = 2, post = "http://127.0.0.1", headers = {A = "b\\nC: d"}', "A must be one line"),
        ('gesture = 2, post = "http://127.0.0.1", headers = {"A:" = "b"}', "a name may have only"),
        ('gesture = 2, key = "a", when = "lowered"', "when: must be entered or released"),
        ('gesture = 2, key = "a", when = "released", repeat = 1', "can't go with when"),
        ('gesture = 2, key = "a", move = "upwards"', "move: must be up or down or"),
        ('gesture = 2, key = "a", move = "up", repeat = 1', "repeat can't go with move"),
        ('sequence = [1, 2], key = "a", move = "up"', "move goes only with gesture"),
        ('gesture = "swipe_left", key = "a", when = "released"', "can't go with a swipe"),
        ('gesture = 2, key = "a", repeat = 0', "0.05 or more"),
        ('gesture = 2, key = "a", repeat = true', "a number of seconds"),
        ('gesture = 2, key = "a", cooldown = nan', "a number of seconds"),
    ],
)
def test_a_fault_is_named_with_its_rule(tmp_path, rule, problem):
    (said,) = problems(tmp_path, f'rule = [{{gesture = 1, key = "a"}}, {{{rule}}}]')
    assert said.startswith("rule 2: ")
    assert problem in said


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("", "nothing to do"),
        ('[rule]\ngesture = 1\nkey = "a"', "double brackets"),
        ('[[rules]]\ngesture = 1\nkey = "a"', "did you mean rule?"),
        ('[[rule]]\ngesture = 1\nkey = "a"\narm = 5', "rule 1: arm goes at the top"),
        (f"armed_for = 3\n{BROKER}", "armed_for needs arm"),
        (f'arm = "wave"\n{BROKER}', "no gesture 'wave'"),
        (f"{BROKER}[watch]\nhold = -1", "[watch]: hold must be"),
        (f'{BROKER}[watch]\nmin_confidence = "0.8"', "min_confidence: must be a number, without quotes"),
        (f'{BROKER}[watch]\nreconnect = "yes"', "true or false"),
        (f'{BROKER}[[rule]]\ngesture = 1\nmqtt = "study/#"', "without + or #"),
        (f'{BROKER}name = "my study"', "[mqtt]: name: may have"),
        (f'{BROKER}password = "x"', "a password needs a user"),
        ("[mqtt]", "it needs a url"),
        ("[[rule]]\ngesture = two", "not valid TOML: Invalid value (at line 2"),
        ('[[rule]]\nrun = ["C:\\Users\\me\\lamp.exe"]', "'single quotes'"),
        (BROKER.encode("utf-16"), "UTF-8"),
        pytest.param("#" * (MAX_BYTES + 1), "limit of 1 MB", id="too large"),
    ],
)
def test_a_fault_outside_the_rules_is_named(tmp_path, text, problem):
    (said,) = problems(tmp_path, text)
    assert problem in said


def test_all_faults_are_named_at_once_and_no_password_with_them(tmp_path):
    said = problems(
        tmp_path,
        """
        [mqtt]
        url = "tcp://me:hunter2@127.0.0.1"
        pasword = "hunter2"
        [[rule]]
        gesture = 0
        post = "http://me:hunter2/@127.0.0.1"
        [[rule]]
        gesture = 1
        run = "curl -u me:hunter2"
        """,
    )
    assert [line.partition(":")[0] for line in said] == ["[mqtt]", "[mqtt]", "rule 1", "rule 1", "rule 2"]
    assert "hunter2" not in "".join(said)


def test_a_new_action_needs_only_a_row(tmp_path, monkeypatch):
    @dataclass(frozen=True)
    class Beep(Action):
        pitch: int
        timeout: float = 1

    monkeypatch.setitem(rules_file.ACTIONS, "beep", (lambda value, **_: Beep(value), ()))
    (rule,) = rules_in(tmp_path, "rule = [{gesture = 1, beep = 440, timeout = 2}]").rules
    assert rule.action == Beep(440, 2)


@pytest.mark.parametrize(
    ("text", "gestures", "needed"),
    [
        ('rule = [{gesture = 1, key = "a", when = "released"}]', "1", False),
        ('rule = [{gesture = 1, key = "a", move = "up"}]', "1", True),
        ('rule = [{sequence = ["swipe_left", 1], key = "a"}]', "1", True),
        ('arm = "swipe_left"\nrule = [{gesture = 1, key = "a"}]', "1", True),
        ('rule = [{gesture = "swipe_left", key = "a", repeat = 1}]', "1 swipe_left", False),
    ],
)
def test_moves_are_needed_by_a_step_or_a_swipe_but_not_by_a_taught_name(tmp_path, text, gestures, needed):
    assert rules_in(tmp_path, text, gestures.split()).need_moves == needed


def test_two_hands_and_taught_gestures_widen_the_labels(tmp_path):
    text = 'rule = [{sequence = [10, "Faust+2"], key = "ctrl++"}]'
    (rule,) = rules_in(tmp_path, text, ["2", "5", "Faust"], hands=2).rules
    assert (rule.sequence, rule.action.keys) == (("10", "Faust+2"), ("ctrl", "+"))


_PLAIN = st.sampled_from([True, 0, 2, -1, 10**400, 0.5, "", "2", "a", "\0", "http://127.0.0.1", "~nobody0/x"])
_VALUES = st.one_of(_PLAIN, st.lists(_PLAIN, max_size=4), st.just([[1]]), st.just({}))
_KEYS = {
    "": ["arm", "armed_for", "watch", "mqtt", "rule"],
    "[watch]": ["hands", "hold", "min_confidence", "only", "zone", "raised", "model", "kind"],
    "[mqtt]": ["url", "password", "name", "discovery"],
    "[[rule]]": ["gesture", "sequence", "post", "run", "key", "mqtt", "payload", "headers", "move", "repeat"],
}


@pytest.mark.parametrize("section", _KEYS)
@settings(derandomize=True, max_examples=60, deadline=None)
@given(data=st.data())
def test_any_value_is_taken_or_refused_with_a_message(tmp_path_factory, section, data):
    lines = [f"{key} = {json.dumps(data.draw(_VALUES))}" for key in _KEYS[section]]
    with contextlib.suppress(InputError):
        rules = rules_in(tmp_path_factory.getbasetemp(), "\n".join([section, *lines]))
        assert rules.rules or rules.broker
