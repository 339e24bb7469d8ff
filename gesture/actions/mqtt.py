"""`mqtt`: messages to a broker, through paho-mqtt.

They go at QoS 0, since a higher one would be sent again after an outage: late, and perhaps twice.
"""

import json
import re
import secrets
import socket
import sys
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from paho.mqtt.client import Client
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.reasoncodes import ReasonCode

from gesture.actions import home_assistant
from gesture.actions.action import TIME_LIMIT, Action, ActionFailed, Reporter, TimedOut, cause_of
from gesture.actions.table import Table, text, word
from gesture.errors import InputError
from gesture.streaming.events import HeldGesture
from gesture.urls import Url, masked

PORTS = {"mqtt": 1883, "mqtts": 8883}
PASSWORD_VARIABLE = "GESTURE_MQTT_PASSWORD"

_KEEPALIVE = 15  # seconds; half as long again without a sign of life, and the broker publishes our will
_PAUSES = (1, 2)  # seconds between attempts to connect: the first and the longest


class Broker:
    """One connection, kept up by paho's thread between `open` and `close`."""

    def __init__(self, url: Url, name: str, discovery_prefix: str | None) -> None:
        self.url, self.name, self._discovery_prefix = url, name, discovery_prefix
        self._changed = threading.Condition()
        self._connected: bool | None = None  # None until the first attempt is over
        self._available = False
        self._closing = False
        self._answered: int | None = None

    def open(self, labels: Sequence[str], reporter: Reporter) -> None:
        """Returns at once. `labels` are all that an event can have."""
        self._labels, self._reporter = labels, reporter
        # With one id for all its connections, the will of an old one can't come after a new one's "online".
        self._client = client = Client(CallbackAPIVersion.VERSION2, f"gesture{secrets.token_hex(8)}")
        if self.url.user is not None:
            client.username_pw_set(self.url.user, self.url.password)
        if self.url.scheme == "mqtts":
            client.tls_set()
        client.will_set(home_assistant.availability_topic(self.name), home_assistant.OFFLINE, retain=True)
        client.reconnect_delay_set(*_PAUSES)
        client.on_socket_open = _send_at_once
        client.on_connect = self._on_connect
        client.on_connect_fail = lambda *_: self._lost(cause_of(sys.exception() or ConnectionError()))
        client.on_disconnect = lambda *_: self._lost("the connection was lost")
        client.on_unsubscribe = self._on_answer
        client.connect_async(self.url.host, self.url.port or PORTS[self.url.scheme], _KEEPALIVE)
        client.loop_start()

    def close(self) -> None:
        self._closing = True
        self.set_available(False)
        connected = self._connected
        self._client.disconnect()
        if connected:  # otherwise the thread has nothing to send, and may be stuck in an attempt
            self._client.loop_stop()

    def set_available(self, available: bool) -> None:
        """Whether gestures can be seen. Never waits for the broker."""
        with self._changed:
            self._available = available
            state = home_assistant.ONLINE if available else home_assistant.OFFLINE
            self._client.publish(home_assistant.availability_topic(self.name), state, retain=True)

    def publish(self, topic: str, payload: str, timeout: float) -> None:
        """Raises ActionFailed, unless the broker answers just before.

        A message to one that hangs would lie in the socket, and arrive whenever it wakes. MQTT's only
        request that is always answered and changes nothing is to leave a topic that one never joined.
        """
        with self._changed:
            self._changed.wait_for(lambda: self._connected is not None, timeout)
            self._answered = None
            _, question = self._client.unsubscribe(home_assistant.event_topic(self.name))
            if not self._changed.wait_for(lambda: not self._connected or self._answered == question, timeout):
                raise TimedOut(timeout)
            if not self._connected or self._client.publish(topic, payload).rc:
                raise ActionFailed("there is no connection")

    def _on_connect(self, client: Client, _: Any, __: Any, reason: ReasonCode, ___: Any) -> None:
        if reason.is_failure:
            self._lost(f"it refuses us: {reason}; check the user, and the password in {PASSWORD_VARIABLE}")
            return
        with self._changed:
            if self._discovery_prefix:  # each time, since a broker that has restarted may have forgotten
                topic = home_assistant.discovery_topic(self._discovery_prefix, self.name)
                client.publish(topic, home_assistant.discovery_payload(self.name, self._labels), retain=True)
            self.set_available(self._available)
            self._connected = True
            self._changed.notify_all()
        self._reporter.worked(self, f"the broker at {self.url} is back")

    def _lost(self, cause: str) -> None:
        if not self._closing:
            self._reporter.failed(self, f"can't use the broker at {self.url} ({cause}); trying again")
        with self._changed:
            self._connected = False
            self._changed.notify_all()

    def _on_answer(self, _: Client, __: Any, question: int, *___: Any) -> None:
        with self._changed:
            self._answered = question
            self._changed.notify_all()


def _send_at_once(_: Client, __: Any, connection: Any) -> None:
    """Nagle's algorithm would hold the second message of a gesture for 40 ms."""
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def read_topic(value: object) -> str:
    topic = text(value)
    if not topic or not topic.isprintable() or len(topic.encode()) > 1000 or re.search(r"[+#]|://", topic):
        raise InputError('must be a topic without + or #, such as "study/blind"')
    return topic


def read(value: object, rule: Table, broker: Broker | None) -> "Publish | None":
    topic, payload = read_topic(value), rule.get("payload", word)
    return Publish(broker, topic, payload) if broker else None


@dataclass(frozen=True)
class _ToBroker(Action):
    broker: Broker

    @property
    def target(self) -> Broker:
        return self.broker


@dataclass(frozen=True)
class Publish(_ToBroker):
    """A rule's message: its payload, or else the event."""

    topic: str
    payload: str | None = None
    timeout: float = TIME_LIMIT

    def __str__(self) -> str:
        return (
            f"publish {'the event' if self.payload is None else repr(masked(self.payload))} to {self.topic}"
        )

    def do(self, event: HeldGesture) -> None:
        payload = json.dumps(event.record()) if self.payload is None else self.payload
        self.broker.publish(self.topic, payload, self.timeout)


class Announce(_ToBroker):
    """What `[mqtt]` does with every event."""

    def __str__(self) -> str:
        return f"publish the event to {home_assistant.event_topic(self.broker.name)}"

    def do(self, event: HeldGesture) -> None:
        topic = home_assistant.event_topic(self.broker.name)
        self.broker.publish(topic, home_assistant.event_payload(event), TIME_LIMIT)
