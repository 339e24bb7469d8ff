"""From a frame to the hands in it, each with an upright patch, by the finder of a patch version."""

from collections.abc import Sequence
from importlib import import_module
from typing import Protocol

from gesture.errors import ModelError
from gesture.hands.hand import Hand, Hands
from gesture.sources.frame import Frame, Kind

# The module whose `find` serves each kind and patch version. A stored model keeps its answers only while
# its patches stay the same, so a change to how a found hand is cut or drawn needs a new row.
FINDERS: dict[tuple[Kind, int], str] = {
    ("depth", 1): "gesture.hands.depth_v1",
    ("depth", 2): "gesture.hands.depth",
    ("colour", 1): "gesture.hands.colour",
}
NEWEST_VERSIONS: dict[Kind, int] = {"depth": 2, "colour": 1}  # what a new classifier learns from


class Finder(Protocol):
    """It holds no state, so streams and threads can share it."""

    def __call__(
        self, frame: Frame, *, limit: int = 1, previous: Sequence[Hand] = (), explain: bool = False
    ) -> Hands:
        """At most `limit` hands, likeliest first. With `explain`, they carry a picture of each stage.

        `previous` is a hint. A stream passes the `Hands` that this finder gave for the last frame, or empty
        `Hands` at its start, and frames with a time. A still passes nothing.
        """


def finder(kind: Kind, version: int) -> Finder:
    """Imported on first use, so that nobody waits for a runtime that their model doesn't need."""
    if (kind, version) not in FINDERS:
        raise ModelError(f"this release has no {kind} patch version {version}; upgrade hand-gesture-svm")
    return import_module(FINDERS[kind, version]).find
