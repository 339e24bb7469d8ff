"""`mqtt`: messages to a broker."""

import json
import re
from dataclasses import dataclass

from gesture.actions import home_assistant
from gesture.actions.action import TIME_LIMIT, Action, Event
from gesture.actions.broker import Broker
from gesture.actions.table import Table, text, word
from gesture.errors import InputError
from gesture.urls import masked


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

    def do(self, event: Event) -> None:
        payload = json.dumps(event.record()) if self.payload is None else self.payload
        self.broker.publish(self.topic, payload, self.timeout)


class Announce(_ToBroker):
    """What `[mqtt]` does with every event."""

    def __str__(self) -> str:
        return f"publish the event to {self.broker.device.event_topic}"

    def do(self, event: Event) -> None:
        self.broker.publish(self.broker.device.event_topic, home_assistant.event_payload(event), TIME_LIMIT)
