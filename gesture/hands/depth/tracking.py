"""Follows hands through a stream with the cutter alone, and searches the frame again now and then."""

from collections.abc import Sequence
from dataclasses import dataclass

from gesture.hands.depth.cutter import Cutout, cut_out
from gesture.hands.depth.network import Networks
from gesture.hands.depth.palm import Palm
from gesture.hands.depth.search import PRESENT, SURE, distinct, search
from gesture.hands.depth.surface import read_surface
from gesture.sources.frame import Frame, Near

# Seconds between searches while a hand is followed: it may be one that rests while another is raised.
_SEARCH_EVERY = 0.3
_LOYALTY = 1.1  # another hand takes over only if it is this much more prominent


@dataclass(frozen=True)
class Track:
    """What one frame of a stream tells the next."""

    palms: tuple[Palm, ...] = ()
    near: Near = "dark"  # the polarity that last gave a sure hand
    searched: float = 0.0  # the time of the last search


def follow(frame: Frame, track: Track, networks: Networks, limit: int) -> tuple[list[Cutout], Track]:
    """With an empty `track`, this is a search."""
    surface, time = read_surface(frame.pixels, frame.near or track.near), frame.time or 0.0
    cutouts = [cut_out(surface, palm, networks.cutter) for palm in track.palms[:limit]]
    cutouts = distinct([cutout for cutout in cutouts if cutout.presence > PRESENT])
    is_sure = sum(cutout.presence > SURE for cutout in cutouts) == len(track.palms) > 0
    if is_sure and 0 <= time - track.searched < _SEARCH_EVERY:
        return cutouts, Track(_palms(cutouts), surface.near, track.searched)
    surfaces = [surface]
    if frame.near is None and not is_sure:
        surfaces.append(read_surface(frame.pixels, "bright" if surface.near == "dark" else "dark"))
    ranked = [(_LOYALTY * cutout.prominence, cutout) for cutout in cutouts]
    ranked += [(cutout.prominence, cutout) for cutout in search(surfaces, networks, limit)]
    cutouts = distinct([cutout for _, cutout in sorted(ranked, key=lambda pair: -pair[0])])[:limit]
    near = cutouts[0].surface.near if cutouts and cutouts[0].presence > SURE else surface.near
    return cutouts, Track(_palms(cutouts), near, time)


def _palms(cutouts: Sequence[Cutout]) -> tuple[Palm, ...]:
    return tuple(cutout.palm for cutout in cutouts)
