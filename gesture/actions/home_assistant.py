"""The messages by which Home Assistant finds and follows an MQTT event entity, and the sensor for `arm`."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version

from gesture.actions.action import Event
from gesture.streaming.events import MOVES, Release, event_labels

DISCOVERY_PREFIX = "homeassistant"
ONLINE, OFFLINE = "online", "offline"
ARMED, DISARMED = "ON", "OFF"


@dataclass(frozen=True)
class Device:
    """One watcher, as Home Assistant sees it."""

    name: str
    discovery_prefix: str | None
    event_types: Sequence[str] = ()
    arms: bool = False

    @property
    def event_topic(self) -> str:
        return f"gesture/{self.name}/event"

    @property
    def availability_topic(self) -> str:
        return f"gesture/{self.name}/availability"

    @property
    def armed_topic(self) -> str:
        return f"gesture/{self.name}/armed"

    @property
    def restart_topic(self) -> str | None:
        """Where Home Assistant says that it has started."""
        return self.discovery_prefix and f"{self.discovery_prefix}/status"

    def first_states(self) -> dict[str, str]:
        """The messages to retain at the start, by topic. Each entity comes before its state."""
        states, prefix, node = {}, self.discovery_prefix, f"gesture_{self.name}"
        if prefix:
            states[f"{prefix}/event/{node}/config"] = self._entity(
                name=None,  # the entity takes its device's name
                unique_id=node,
                icon="mdi:hand-back-right",
                state_topic=self.event_topic,
                event_types=list(self.event_types),
            )
        if prefix and self.arms:
            states[f"{prefix}/binary_sensor/{node}/armed/config"] = self._entity(
                name="Armed", unique_id=f"{node}_armed", icon="mdi:ear-hearing", state_topic=self.armed_topic
            )
        return (
            states | {self.availability_topic: OFFLINE} | ({self.armed_topic: DISARMED} if self.arms else {})
        )

    def _entity(self, **fields: object) -> str:
        release, name = version("hand-gesture-svm"), self.name
        common = {
            "availability_topic": self.availability_topic,
            "device": {"identifiers": [f"gesture_{name}"], "name": f"Gesture {name}", "sw_version": release},
            "origin": {"name": "hand-gesture-svm", "sw_version": release},
        }
        return json.dumps(fields | common)


def event_types(gestures: Sequence[str], hands: int, moves: bool, releases: bool) -> list[str]:
    suffixes = [*(MOVES if moves else ()), *(["released"] if releases else ())]
    later = [_event_type(label, suffix) for label in event_labels(gestures, hands) for suffix in suffixes]
    return list(dict.fromkeys(event_labels(gestures, hands, moves) + later))


def _event_type(label: str, suffix: str | None) -> str:
    """A step or a release has a type of its own, so that it sets off no automation on its gesture."""
    return f"{label}_{suffix}" if suffix else label


def event_payload(event: Event) -> str:
    """The fields beside `event_type` become the entity's attributes."""
    suffix = "released" if isinstance(event, Release) else event.move
    return json.dumps(event.record() | {"event_type": _event_type(event.label, suffix)})
