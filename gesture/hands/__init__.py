"""The finders, which place a hand in a frame and draw it as an upright patch."""

from importlib import import_module

from gesture.errors import ModelError
from gesture.hands.finder import AnyFinder
from gesture.sources.frame import Frame, Kind

# The module whose `finder` serves each kind and patch version. A stored model keeps its answers only while
# its patches stay the same, so a change to how a found hand is cut or drawn needs a new file and row.
FINDERS: dict[tuple[Kind, int], str] = {
    ("depth", 1): "gesture.hands.depth_v1",
    ("depth", 2): "gesture.hands.depth.version_2",
    ("depth", 3): "gesture.hands.depth.version_3",
    ("colour", 1): "gesture.hands.colour.version_1",
}
NEWEST_VERSIONS: dict[Kind, int] = {"depth": 3, "colour": 1}  # what a new classifier learns from


def finder_for(frame: Frame, version: int, variant: str | None = None) -> AnyFinder:
    """Its module is imported on first use, so that nobody waits for a runtime that they don't need."""
    if (frame.kind, version) not in FINDERS:
        raise ModelError(
            f"this release has no {frame.kind} patch version {version}; upgrade hand-gesture-svm"
        )
    return import_module(FINDERS[frame.kind, version]).finder(frame, variant)
