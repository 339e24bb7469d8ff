"""The connection to an MQTT broker, through paho-mqtt, and the state that is kept there.

Each attempt has a client of its own, so that no message is sent again after an outage: late, and perhaps
twice. MQTT 5 is tried first, since only there does a broker say what it denies, and only at QoS 1.
"""

import secrets
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import Any

from paho.mqtt.client import Client, MQTTMessageInfo
from paho.mqtt.enums import CallbackAPIVersion, MQTTProtocolVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from gesture.actions.action import TIME_LIMIT, ActionFailed, Reporter, TimedOut, cause_of
from gesture.actions.home_assistant import OFFLINE, ONLINE, Device
from gesture.urls import Url

PORTS = {"mqtt": 1883, "mqtts": 8883}
PASSWORD_VARIABLE = "GESTURE_MQTT_PASSWORD"

_KEEPALIVE = 15  # seconds; half as long again without a sign of life, and the broker publishes our will
_PAUSE = 1.0  # seconds between attempts to connect, and the longest wait for our last message
_BAD_LOGIN = ("Bad user name or password", "Not authorized")


class Broker:
    """One connection, kept up by a thread between `open` and `close`."""

    def __init__(self, url: Url, device: Device) -> None:
        self.url, self.device = url, device
        self.address = f"{url.host}:{url.port or PORTS[url.scheme]}"
        # With one id for all its connections, the will of an old one can't come after a new one's "online".
        self._id = f"gesture{secrets.token_hex(8)}"
        self._changed = threading.Condition()
        self._session: _Session | None = None
        self._tried = False
        self._closing = threading.Event()
        self._states: dict[str, str] = {}  # by topic
        self._answered: int | None = None

    def open(self, device: Device, reporter: Reporter) -> None:
        """Returns at once. `device` is ours, now that its name and events are known."""
        self.device, self._reporter = device, reporter
        self._states = device.first_states()
        threading.Thread(target=self._keep_up, name="broker", daemon=True).start()

    def close(self) -> None:
        self._closing.set()
        with self._changed:
            session = self._session
        if session:
            with suppress(RuntimeError, ValueError):  # the connection has just been lost
                session.publish(self.device.availability_topic, OFFLINE, state=True).wait_for_publish(_PAUSE)
            session.client.disconnect()
            session.ended.wait(_PAUSE)

    def set_available(self, available: bool) -> None:
        """Whether gestures can be seen."""
        self.set_state(self.device.availability_topic, ONLINE if available else OFFLINE)

    def set_state(self, topic: str, state: str) -> None:
        """The broker retains it, and is told again after an outage. Never waits for the broker."""
        with self._changed:
            self._states[topic] = state
            if self._session:
                self._session.publish(topic, state, state=True)

    def publish(self, topic: str, payload: str, timeout: float) -> None:
        """Raises ActionFailed, unless the broker answers just before.

        A message to one that hangs would lie in the socket, and arrive whenever it wakes. MQTT's only
        request that is always answered and changes nothing is to leave a topic that one never joined.
        """
        with self._changed:
            self._changed.wait_for(lambda: self._tried, timeout)
            if session := self._session:
                self._answered = None
                _, question = session.client.unsubscribe(self.device.event_topic)
                if not self._changed.wait_for(
                    lambda: self._session is not session or self._answered == question, timeout
                ):
                    raise TimedOut(timeout)
            if not session or self._session is not session or session.publish(topic, payload).rc:
                raise ActionFailed("there is no connection")

    def _keep_up(self) -> None:
        while not self._closing.is_set():
            try:
                cause = self._serve(self._connect())
            except (OSError, ActionFailed) as error:
                cause = cause_of(error)
            if not self._closing.is_set():
                self._reporter.failed(self, f"can't use the broker at {self.url} ({cause}); trying again")
            self._use(None)
            self._closing.wait(_PAUSE)

    def _connect(self) -> "_Session":
        session = self._attempt(MQTTProtocolVersion.MQTTv5, retains=True)
        if session.answer == "Retain not supported":
            session = self._attempt(MQTTProtocolVersion.MQTTv5, retains=False)
        elif session.answer not in ("Success", *_BAD_LOGIN):
            session = self._attempt(MQTTProtocolVersion.MQTTv311, retains=True)
        if session.answer == "Success":
            return session
        if session.answer in _BAD_LOGIN:
            remedy = f"check the user, and the password in {PASSWORD_VARIABLE}"
            raise ActionFailed(f"it refuses us: {session.answer}; {remedy}")
        raise ActionFailed(
            f"it refuses us: {session.answer}" if session.answer else "it gives no MQTT answer"
        )

    def _attempt(self, protocol: MQTTProtocolVersion, retains: bool) -> "_Session":
        client = Client(CallbackAPIVersion.VERSION2, self._id, protocol=protocol, reconnect_on_failure=False)
        client.will_set(self.device.availability_topic, OFFLINE, retain=retains)
        client.on_unsubscribe = self._on_answer
        client.on_message = lambda *_: self._announce()
        return _Session(client, self.url, retains, self._on_verdict)

    def _serve(self, session: "_Session") -> str:
        """Returns the cause, once the connection has ended."""
        session.client.loop_start()
        if not session.retains:
            remedy = "so a subscriber that comes later misses our state; set retain_available true there"
            self._reporter.failed((self, "retain"), f"the broker at {self.url} retains nothing, {remedy}")
            if topic := self.device.restart_topic:
                session.client.subscribe(topic)
        with self._changed:
            if self._closing.is_set():
                session.client.disconnect()
            else:
                self._use(session)
        self._reporter.worked(self, f"the broker at {self.url} is back")
        session.ended.wait()
        return session.cause

    def _use(self, session: "_Session | None") -> None:
        with self._changed:
            self._session, self._tried = session, True
            self._announce()  # each time, since a broker that has restarted may have forgotten
            self._changed.notify_all()

    def _announce(self) -> None:
        with self._changed:
            if not self._closing.is_set():
                for topic, state in self._states.items():
                    self.set_state(topic, state)

    def _on_answer(self, _: Client, __: Any, question: int, *___: Any) -> None:
        with self._changed:
            self._answered = question
            self._changed.notify_all()

    def _on_verdict(self, topic: str, reason: ReasonCode) -> None:
        if reason.is_failure:
            denial = f"the broker at {self.url} denies our messages to {topic} ({reason})"
            self._reporter.failed((self, topic), f"{denial}; let this user write there")
        else:
            self._reporter.worked((self, topic), f"the broker at {self.url} takes messages to {topic} again")


class _Session:
    """One attempt to connect, and the connection that comes of it."""

    def __init__(
        self, client: Client, url: Url, retains: bool, on_verdict: Callable[[str, ReasonCode], None]
    ) -> None:
        """Waits for the broker's answer. Raises OSError if it can't be reached."""
        self.client, self.retains, self._on_verdict = client, retains, on_verdict
        self.answer: str | None = None  # as MQTT 5 words it
        self.cause, self.ended = "the connection was lost", threading.Event()
        self._qos = 0
        self._unpaired: dict[int, Any] = {}
        if url.user is not None:
            client.username_pw_set(url.user, url.password)
        if url.scheme == "mqtts":
            client.tls_set()
        client.on_socket_open = _send_at_once
        client.on_connect, client.on_disconnect = self._on_connect, self._on_disconnect
        client.on_publish = lambda _, __, number, reason, ___: self._pair(number, reason)
        client.connect(url.host, url.port or PORTS[url.scheme], _KEEPALIVE)
        deadline = monotonic() + TIME_LIMIT
        with suppress(Exception):  # paho raises many kinds for the answer of a broker that lacks MQTT 5
            while self.answer is None and monotonic() < deadline and not client.loop():
                pass
        if self.answer != "Success" and (connection := client.socket()):
            connection.close()

    def publish(self, topic: str, payload: str, state: bool = False) -> MQTTMessageInfo:
        properties = None
        if self._qos and not state:  # or the broker would keep it for a subscriber that is away
            properties = Properties(PacketTypes.PUBLISH)
            properties.MessageExpiryInterval = round(TIME_LIMIT)
        sent = self.client.publish(topic, payload, self._qos, state and self.retains, properties)
        self._pair(sent.mid, topic)
        return sent

    def _pair(self, number: int, half: str | ReasonCode) -> None:
        """A message's topic and the verdict on it come in either order. A lock could cross paho's own."""
        if (other := self._unpaired.setdefault(number, half)) is not half:
            del self._unpaired[number]
            self._on_verdict(*((half, other) if isinstance(half, str) else (other, half)))

    def _on_connect(self, client: Client, _: Any, __: Any, reason: ReasonCode, offers: Any) -> None:
        self.answer = str(reason)
        self.retains = self.retains and bool(getattr(offers, "RetainAvailable", True))
        if client.protocol == MQTTProtocolVersion.MQTTv5:
            self._qos = getattr(offers, "MaximumQoS", 1)

    def _on_disconnect(self, _: Client, __: Any, flags: Any, reason: ReasonCode, ___: Any) -> None:
        if flags.is_disconnect_packet_from_server and reason.is_failure:
            self.cause = f"it hung up: {reason}"
        self.ended.set()


def _send_at_once(_: Client, __: Any, connection: Any) -> None:
    """Nagle's algorithm would hold the second message of a gesture for 40 ms."""
    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
