"""The messages by which Home Assistant finds and follows an MQTT event entity."""

import json
from collections.abc import Sequence
from importlib.metadata import version

from gesture.streaming.events import HeldGesture

DISCOVERY_PREFIX = "homeassistant"
ONLINE, OFFLINE = "online", "offline"


def event_topic(name: str) -> str:
    return f"gesture/{name}/event"


def availability_topic(name: str) -> str:
    return f"gesture/{name}/availability"


def discovery_topic(prefix: str, name: str) -> str:
    return f"{prefix}/event/gesture_{name}/config"


def discovery_payload(name: str, labels: Sequence[str]) -> str:
    release = version("hand-gesture-svm")
    return json.dumps(
        {
            "name": None,  # the entity takes its device's name
            "unique_id": f"gesture_{name}",
            "icon": "mdi:hand-back-right",
            "state_topic": event_topic(name),
            "event_types": list(labels),
            "availability_topic": availability_topic(name),
            "device": {"identifiers": [f"gesture_{name}"], "name": f"Gesture {name}", "sw_version": release},
            "origin": {"name": "hand-gesture-svm", "sw_version": release},
        }
    )


def event_payload(event: HeldGesture) -> str:
    """The fields beside `event_type` become the entity's attributes."""
    return json.dumps(event.record() | {"event_type": event.label})
