import json
import signal
from contextlib import closing, contextmanager
from dataclasses import replace

import pytest
from actions.written import DIGITS, held, rules_in
from servers.broker import Mosquitto, OldBroker
from servers.process import PATIENCE, wait_for
from servers.web import self_signed

from gesture.actions.action import ActionFailed, Reporter, TimedOut
from gesture.actions.home_assistant import event_payload, event_types
from gesture.actions.mqtt import Announce, Publish
from gesture.streaming.events import Release

CONFIG, AVAILABILITY = "homeassistant/event/gesture_study/config", "gesture/study/availability"


@contextmanager
def connected(folder, url, more=""):
    broker, said = rules_in(folder, f'[mqtt]\nurl = "{url}"\nname = "study"\n{more}').broker, []
    broker.open(replace(broker.device, event_types=DIGITS), Reporter(said.append))
    with closing(broker):
        yield broker, said


def send(broker, payload, timeout=PATIENCE):
    Publish(broker, "lamp", payload, timeout).do(held())


def test_home_assistant_is_told_of_an_event_entity_and_of_its_events(tmp_path):
    event = held("a/#+")
    with Mosquitto(tmp_path) as server:
        with connected(tmp_path, server.url) as (broker, said):
            send(broker, None)
            broker.set_available(True)
            Announce(broker).do(event)
        wait_for(lambda: server.texts(AVAILABILITY) == ["offline", "online", "offline"])
    (config,) = map(json.loads, server.texts(CONFIG))
    assert (config["event_types"], config["availability_topic"]) == (DIGITS, AVAILABILITY)
    assert (config["unique_id"], config["device"]["identifiers"]) == ("gesture_study", ["gesture_study"])
    assert [json.loads(text) for text in server.texts(config["state_topic"])] == [
        event.record() | {"event_type": "a/#+"}
    ]
    assert (json.loads(*server.texts("lamp"))["label"], said) == ("2", [])


def test_each_kind_of_event_has_a_type_of_its_own_which_the_entity_lists():
    events = [held(), held("swipe_left"), replace(held(), move="up"), Release(2.0, held())]
    types = [json.loads(event_payload(event))["event_type"] for event in events]
    assert types == ["2", "swipe_left", "2_up", "2_released"]
    assert set(types) < set(event_types(DIGITS, 1, moves=True, releases=True))
    assert event_types(DIGITS, 1, moves=False, releases=False) == DIGITS


def test_a_late_subscriber_learns_of_the_entity_but_of_no_old_event(tmp_path):
    with Mosquitto(tmp_path) as server, connected(tmp_path, server.url) as (broker, _):
        Announce(broker).do(held())
        send(broker, "on")
        wait_for(lambda: server.texts("lamp"))
        server.messages.clear()
        server.subscribe()
        send(broker, "last")
        wait_for(lambda: server.texts("lamp"))
    assert {message.topic for message in server.messages[:2]} == {CONFIG, AVAILABILITY}
    assert (server.messages[2].text, server.texts("gesture/study/event")) == ("last", [])


def test_a_restarted_broker_is_used_again_and_gets_nothing_from_the_outage(tmp_path):
    with Mosquitto(tmp_path) as server, connected(tmp_path, server.url) as (broker, said):
        broker.set_available(True)
        send(broker, "before")
        wait_for(lambda: server.texts("lamp"))
        server.kill()
        wait_for(lambda: said)
        with pytest.raises(ActionFailed, match="no connection"):
            send(broker, "during")
        server.messages.clear()
        server.start()
        wait_for(lambda: len(said) == 2)
        send(broker, "after")
        assert wait_for(lambda: server.texts("lamp")) == ["after"]
        assert (len(server.texts(CONFIG)), server.texts(AVAILABILITY)) == (1, ["online"])
    assert said == [
        f"can't use the broker at {server.url} (the connection was lost); trying again",
        f"the broker at {server.url} is back",
    ]


def test_a_broker_that_hangs_gets_no_stale_message_when_it_wakes(tmp_path):
    with Mosquitto(tmp_path) as server, connected(tmp_path, server.url) as (broker, _):
        send(broker, "before")
        server.process.send_signal(signal.SIGSTOP)
        with pytest.raises(TimedOut):
            send(broker, "stale", timeout=0.2)
        server.process.send_signal(signal.SIGCONT)
        send(broker, "after")
        wait_for(lambda: "after" in server.texts("lamp"))
    assert server.texts("lamp") == ["before", "after"]


def test_a_login_over_tls_and_a_wrong_password_that_stays_unseen(tmp_path, monkeypatch):
    certificate = self_signed(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.setenv("GESTURE_MQTT_PASSWORD", "hunter2")
    with Mosquitto(tmp_path, ("me", "right"), certificate) as server:
        url = server.url.replace("://", "://me@")
        with connected(tmp_path, url) as (broker, said):
            (refusal,) = wait_for(lambda: said)
        assert ("Not authorized" in refusal, "hunter2" in refusal) == (True, False)
        with connected(tmp_path, url, 'password = "right"\ndiscovery = false') as (broker, said):
            send(broker, "on")
            assert (wait_for(lambda: server.texts("lamp")), server.texts(CONFIG)) == (["on"], [])


def test_a_denied_topic_is_named_once_and_the_others_work(tmp_path):
    (tmp_path / "acl").write_text("topic read #\ntopic write gesture/#\ntopic write homeassistant/#\n")
    with Mosquitto(tmp_path, more=[f"acl_file {tmp_path / 'acl'}"]) as server:
        with connected(tmp_path, server.url) as (broker, said):
            for _ in range(2):
                send(broker, "on")
                Announce(broker).do(held())
        wait_for(lambda: len(server.texts("gesture/study/event")) == 2)
    denial = "denies our messages to lamp (Not authorized); let this user write there"
    assert (said, server.texts("lamp")) == ([f"the broker at {server.url} {denial}"], [])


def test_a_broker_that_retains_nothing_is_used_and_a_restarted_home_assistant_is_told_again(tmp_path):
    with (
        Mosquitto(tmp_path, more=["retain_available false"]) as server,
        connected(tmp_path, server.url) as (broker, said),
    ):
        send(broker, "on")
        wait_for(lambda: server.texts("lamp"))
        Publish(broker, "homeassistant/status", "online").do(held())
        wait_for(lambda: len(server.texts(CONFIG)) == 2)
    assert ["retains nothing" in line for line in said] == [True]


def test_a_broker_with_qos_0_alone_is_used(tmp_path):
    with Mosquitto(tmp_path, more=["max_qos 0"]) as server, connected(tmp_path, server.url) as (broker, said):
        send(broker, "on")
        assert (wait_for(lambda: server.texts("lamp")), said) == (["on"], [])


@pytest.mark.parametrize("refusal", [b"\x20\x02\x00\x01", b"\x20\x02\x00\x02", b""])
def test_a_broker_without_mqtt_5_is_used_without_a_word(tmp_path, refusal):
    with (
        Mosquitto(tmp_path) as server,
        OldBroker(server, refusal) as old,
        connected(tmp_path, old.url) as (broker, said),
    ):
        send(broker, "on")
        assert (wait_for(lambda: server.texts("lamp")), len(server.texts(CONFIG)), said) == (["on"], 1, [])
