"""Looks through a whole frame, and stops as soon as it is sure of as many hands as are wanted."""

from collections.abc import Iterator, Sequence
from itertools import islice

from gesture.hands.depth.cutter import INVERTED_HAND, Cutout, cut_out
from gesture.hands.depth.detector import Proposal, propose, propose_whole, propose_within
from gesture.hands.depth.network import Network, Networks
from gesture.hands.depth.palm import Palm
from gesture.hands.depth.surface import Surface

# The frame's areas, in pixels, at which the detector looks. The first round finds most hands; the second
# is for far ones, and for those that lie between the first's sizes.
_ROUNDS = ((104 * 80, 40 * 32), (160 * 120, 64 * 48))
_MOST_TRIED = 3  # proposals in a round, for each hand that is wanted
_HOT = 0.5  # if no hand is sure, the hottest proposal gets a closer look
# In log odds, as `Cutout.score`
SURE = 5.0
PRESENT = 0.0
_POSSIBLE = -5.5
_UNUSUAL_POLARITY = 2.0
_SAME_HAND = 1.6  # palm radii


def search(
    surfaces: Sequence[Surface],
    networks: Networks,
    wanted: int,
    known: Sequence[Cutout] = (),
    quick: bool = False,
) -> list[Cutout]:
    """The `known` hands and `wanted` more, likeliest first. `surfaces` are the possible polarities.

    A `quick` search ends after its first round, in the first polarity.
    """
    found, enough = list(known), wanted + _count_sure(known)
    for cutout in _cutouts(surfaces, networks, wanted, found, quick):
        if cutout.score > _POSSIBLE:
            found[:] = distinct([*found, cutout])
        if _count_sure(found) >= enough:
            break
    return found


def distinct(cutouts: Sequence[Cutout]) -> list[Cutout]:
    """The likeliest cutout of each hand, all in one polarity. Sure ones keep their order."""
    kept: list[Cutout] = []
    for cutout in sorted(cutouts, key=lambda one: -min(one.score, SURE)):
        if all(one.surface is cutout.surface and not _overlap(one.palm, cutout.palm) for one in kept):
            kept.append(cutout)
    return kept


def _cutouts(
    surfaces: Sequence[Surface], networks: Networks, wanted: int, found: Sequence[Cutout], quick: bool
) -> Iterator[Cutout]:
    """The caller adds to `found` as they come, which rules out places and the other polarity."""
    tried: dict[Surface, list[Proposal]] = {surface: [] for surface in surfaces}
    for surface, proposals in islice(
        _rounds(surfaces, networks.detector, found, tried), 1 if quick else None
    ):
        most = len(tried[surface]) + _MOST_TRIED * wanted
        for proposal in sorted(proposals, key=lambda one: -one.promise):
            palm, prior = proposal.palm, proposal.log_odds - _UNUSUAL_POLARITY * (surface is not surfaces[0])
            is_taken = any(one.score > SURE and _overlap(one.palm, palm) for one in found)
            if is_taken or any(_repeats(one.palm, palm) for one in tried[surface]):
                continue
            tried[surface].append(proposal)
            cutout = cut_out(surface, palm, networks.cutter, prior)
            if cutout.verdict.argmax() == INVERTED_HAND and len(surfaces) > 1:
                other, prior = surfaces[surface is surfaces[0]], min(proposal.log_odds, 0)
                cutout = cut_out(other, cutout.palm, networks.cutter, prior)
            yield cutout
            if len(tried[surface]) == most:
                break


def _rounds(
    surfaces: Sequence[Surface],
    detector: Network,
    found: Sequence[Cutout],
    tried: dict[Surface, list[Proposal]],
) -> Iterator[tuple[Surface, list[Proposal]]]:
    for areas in _ROUNDS:
        for surface in surfaces:
            if not any(one.score > SURE and one.surface is not surface for one in found):
                wide = [round(area * _widening(surface)) for area in areas]
                yield surface, [proposal for area in wide for proposal in propose(surface, detector, area)]
    hot = [(surface, one) for surface in surfaces for one in tried[surface] if one.heat > _HOT]
    if hot and not _count_sure(found):
        surface, hottest = max(hot, key=lambda pair: pair[1].heat)
        yield surface, propose_within(surface, detector, hottest.palm)
    if not _count_sure(found):
        yield surfaces[0], propose_whole(surfaces[0])


def _count_sure(cutouts: Sequence[Cutout]) -> int:
    return sum(cutout.score > SURE for cutout in cutouts)


def _overlap(one: Palm, other: Palm) -> bool:
    return min(one.distance(other), other.distance(one)) < _SAME_HAND


def _repeats(one: Palm, other: Palm) -> bool:
    return one.distance(other) < 0.5 and 0.75 < one.radius / other.radius < 1.33


def _widening(surface: Surface) -> float:
    """A hand's size goes by the frame's height, so a frame wider than 4:3 needs more pixels."""
    height, width = surface.pixels.shape
    return min(max(0.75 * width / height, 1.0), 2.0)
