"""Follows hands through a stream with the cutter alone, and searches the frame again when that may pay."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from gesture.hands.depth.cutter import Cutout, cut_out
from gesture.hands.depth.network import Networks
from gesture.hands.depth.palm import Palm
from gesture.hands.depth.search import PRESENT, SURE, distinct, search
from gesture.hands.depth.surface import read_surface
from gesture.sources.frame import Frame, Near

# Seconds between searches while hands are followed. One may rest while another is raised.
_SEARCH_EVERY = 0.3
_SEARCH_EVERY_IF_RAISED = 1.0
_THOROUGH_EVERY = 0.15  # while a hand is missing; the frames in between get a quick search
_WAS_THERE = 2.0  # in log odds
_SLACK = 2.0  # the next frame places the crop again anyway
_FURTHER_HAND = 3.0  # the least score of any hand but the first
_LOYALTY = 1.1  # another hand takes over only if it is this much more prominent


@dataclass(frozen=True)
class Track:
    """What one frame of a stream tells the next."""

    palms: tuple[Palm, ...] = ()
    near: Near = "dark"  # the polarity that last gave a sure hand
    searched: float = -math.inf  # the time of the last thorough search


def follow(frame: Frame, track: Track, networks: Networks, limit: int) -> tuple[list[Cutout], Track]:
    """With an empty `track`, this is a search. The first hand may score less than `PRESENT`."""
    surface, time = read_surface(frame.pixels, frame.near or track.near), frame.time or 0.0
    cutouts = [cut_out(surface, palm, networks.cutter, _WAS_THERE, _SLACK) for palm in track.palms[:limit]]
    followed = distinct([cutout for cutout in cutouts if cutout.score > PRESENT])
    sure = sum(cutout.score > SURE for cutout in followed)
    all_raised = sure == limit and all(cutout.is_raised for cutout in followed)
    pause = _SEARCH_EVERY_IF_RAISED if all_raised else _SEARCH_EVERY
    if followed and len(followed) == len(cutouts) and 0 <= time - track.searched < pause:
        return followed, Track(_palms(followed), surface.near, track.searched)
    surfaces = [surface]
    if frame.near is None and not sure:
        surfaces.append(read_surface(frame.pixels, "bright" if surface.near == "dark" else "dark"))
    quick = 0 < time - track.searched < _THOROUGH_EVERY
    found = search(surfaces, networks, max(limit - sure, 1), followed, quick)
    if len(found) > 1:
        found = distinct(
            sorted(found, key=lambda one: -one.prominence * (_LOYALTY if one in followed else 1))
        )
    found = [
        cutout for place, cutout in enumerate(found[:limit]) if place == 0 or cutout.score > _FURTHER_HAND
    ]
    near = found[0].surface.near if found and found[0].score > SURE else surface.near
    return found, Track(_palms(found), near, track.searched if quick else time)


def _palms(cutouts: Sequence[Cutout]) -> tuple[Palm, ...]:
    return tuple(cutout.palm for cutout in cutouts if cutout.score > PRESENT)
