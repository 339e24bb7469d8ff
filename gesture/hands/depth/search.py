"""Looks through a whole frame, and stops as soon as it is sure of as many hands as are wanted."""

from collections.abc import Iterator, Sequence

from gesture.hands.depth.cutter import INVERTED_HAND, Cutout, cut_out
from gesture.hands.depth.detector import Proposal, propose
from gesture.hands.depth.network import Networks
from gesture.hands.depth.palm import Palm
from gesture.hands.depth.surface import Surface

# The frame's areas, in pixels, at which the detector looks. The first round finds almost every hand; the
# second is for those that lie between its sizes, or fill the frame.
_ROUNDS = ((160 * 120, 56 * 40), (96 * 72, 32 * 24))
_MOST_TRIED = 4  # proposals in a round, for each hand that is wanted
SURE = 0.95
PRESENT = 0.6  # a cutout less likely than this is no hand
_SAME_HAND = 1.6  # palm radii


def search(surfaces: Sequence[Surface], networks: Networks, limit: int) -> list[Cutout]:
    """The hands, likeliest first. `surfaces` are the frame in the polarities that it may have."""
    found: list[Cutout] = []
    for cutout in _cutouts(surfaces, networks, limit, found):
        if cutout.presence > PRESENT:
            found[:] = distinct([*found, cutout])
        if sum(one.presence > SURE for one in found) >= limit:
            break
    return found[:limit]


def distinct(cutouts: Sequence[Cutout]) -> list[Cutout]:
    """The likeliest cutout of each hand, all in one polarity. Sure ones keep their order."""
    kept: list[Cutout] = []
    for cutout in sorted(cutouts, key=lambda one: -min(one.presence, SURE)):
        if all(one.surface is cutout.surface and not _overlap(one.palm, cutout.palm) for one in kept):
            kept.append(cutout)
    return kept


def _cutouts(
    surfaces: Sequence[Surface], networks: Networks, limit: int, found: Sequence[Cutout]
) -> Iterator[Cutout]:
    """The caller adds to `found` as they come, which rules out places and the other polarity."""
    for areas in _ROUNDS:
        for surface in surfaces:
            if any(one.presence > SURE and one.surface is not surface for one in found):
                continue
            for proposal in _proposals(surface, networks, areas)[: _MOST_TRIED * limit]:
                if any(one.presence > SURE and _overlap(one.palm, proposal.palm) for one in found):
                    continue
                cutout = cut_out(surface, proposal.palm, networks.cutter)
                if cutout.verdict.argmax() == INVERTED_HAND and len(surfaces) > 1:
                    other = surfaces[surface is surfaces[0]]
                    cutout = cut_out(other, cutout.palm, networks.cutter)
                yield cutout


def _proposals(surface: Surface, networks: Networks, areas: Sequence[int]) -> list[Proposal]:
    """The most promising first, without those that repeat one."""
    proposals = [proposal for area in areas for proposal in propose(surface, networks.detector, area)]
    kept: list[Proposal] = []
    for proposal in sorted(proposals, key=lambda one: -one.promise):
        palm = proposal.palm
        if not any(
            one.palm.distance(palm) < 0.7 and 0.7 < one.palm.radius / palm.radius < 1.4 for one in kept
        ):
            kept.append(proposal)
    return kept


def _overlap(one: Palm, other: Palm) -> bool:
    return min(one.distance(other), other.distance(one)) < _SAME_HAND
