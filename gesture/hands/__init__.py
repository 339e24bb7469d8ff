"""From a frame to an upright hand patch, by the depth route or the colour route."""

from gesture.hands.hand import Hand
from gesture.sources.frame import Frame, Kind

# A stored model keeps its answers only while its patches stay the same: each route has a golden-patch test.
PATCH_VERSIONS: dict[Kind, int] = {"depth": 1, "colour": 1}


def find_hand(frame: Frame, *, explain: bool = False) -> Hand | None:
    """The most prominent hand in `frame`. With `explain`, it carries a picture of each stage."""
    # Each route is imported on first use: a depth user never loads the networks' runtime.
    if frame.kind == "depth":
        from gesture.hands.depth_v1 import find_depth_hand

        return find_depth_hand(frame.pixels, frame.near, explain=explain)
    from gesture.hands.colour import find_colour_hand

    return find_colour_hand(frame.pixels, explain=explain)
