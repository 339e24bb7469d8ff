"""Proposes palms with the detector, and places and judges each with the cutter."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from gesture.hands.depth.clearance import hand_stands_clear
from gesture.hands.depth.cutter import HOLE_COST, INVERTED_HAND, Cutout, cut_out
from gesture.hands.depth.detector import propose, propose_whole, propose_within
from gesture.hands.depth.network import Networks
from gesture.hands.depth.palm import Palm
from gesture.hands.depth.picture import stages
from gesture.hands.depth.refinement import refined
from gesture.hands.depth.repairs import filled, lies_on_plate, unwrapped
from gesture.hands.depth.surface import Surface, read_surface
from gesture.hands.finder import Certainty, Finder, Pose, Proposal, View
from gesture.hands.hand import Hand
from gesture.sources.frame import Frame, Near

TOO_CLOSE = "the sensor gives no depth where the hand is; it is probably too close, so move it back"

# The detector sees a view at two sizes, given as areas in pixels. The coarse pair finds most hands. The fine
# pair is for far ones, and for those that lie between the coarse sizes.
_COARSE_AREAS, _FINE_AREAS = (104 * 80, 40 * 32), (160 * 120, 64 * 48)
_WORTH_A_CLOSER_LOOK = 0.5  # the detector's confidence
_WORTH_A_REPAIR = 0.2  # its confidence in a repaired frame
_FILLED = "filled"  # the variant in which speckle is a plate; a hand there is too close
_FOLLOWED_SLACK = 2.0  # A followed hand's crop may miss by this much more, since the next frame corrects it.

# These are log odds, as `Cutout.score` is.
LIKELY = 0.0
_LEAST_SCORES = {
    Certainty.SURE: 5,
    Certainty.CONFIRMED: 3,
    Certainty.LIKELY: LIKELY,
    Certainty.DOUBTFUL: -5.5,
}
_FOLLOWED_PRIOR = 2.0
_OTHER_POLARITY_PRIOR = -2.0


@dataclass(frozen=True, eq=False)
class DepthPose(Pose):
    cutout: Cutout

    def stands_clear(self, frame: Frame) -> bool:
        return hand_stands_clear(self.cutout)


class DepthFinder(Finder[DepthPose]):
    """Its variants are the polarities: near is "dark" or "bright"."""

    mixes_variants = False
    runs_a_frame = 3.0

    def __init__(
        self,
        frame: Frame,
        variant: str | None,
        networks: Networks,
        draw_patch: Callable[[Cutout], np.ndarray],
        is_too_close: Callable[[Cutout], bool],
    ) -> None:
        super().__init__(frame, variant)
        either: list[Near] = ["bright", "dark"] if variant == "bright" else ["dark", "bright"]
        self._polarities = [frame.near] if frame.near else either
        self._networks, self._draw_patch, self._is_too_close = networks, draw_patch, is_too_close
        self._surfaces: dict[str, Surface] = {}

    def views(self) -> Iterator[View]:
        height, width = self.frame.pixels.shape
        for fine in (False, True):
            for near in self._polarities:
                yield View(width / 2, height / 2, max(width, height), near, fine=fine)

    def detect(self, view: View) -> list[Proposal]:
        areas = _FINE_AREAS if view.fine else _COARSE_AREAS
        return propose(self._surface(view.variant), self._networks.detector, areas, view)

    def repeats(self, tried: Proposal, proposal: Proposal) -> bool:
        one, other = tried.palm, proposal.palm
        is_alike = one.distance(other) < 0.5 and 0.75 < one.radius / other.radius < 1.33
        return is_alike and tried.variant == proposal.variant

    def long_shots(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        best = max(proposals, key=lambda proposal: proposal.score, default=None)
        within = []
        if best and best.score > _WORTH_A_CLOSER_LOOK:
            within = propose_within(self._surface(best.variant), self._networks.detector, best.palm)
        return within + propose_whole(self._surface(self._polarities[0]))

    def last_resorts(self) -> list[Proposal]:
        """The cutter reads a wrapped frame as it is, so only the detector is shown that repair."""
        surface, whole = self._surface(self._polarities[0]), next(self.views())
        proposals = []
        if repaired := unwrapped(surface):
            proposals += propose(repaired, self._networks.detector, _FINE_AREAS[:1], whole)[:2]
        if repaired := filled(surface):
            self._surfaces[_FILLED] = repaired
            plates = propose(repaired, self._networks.detector, _COARSE_AREAS, whole)[:1]
            proposals += [replace(proposal, variant=_FILLED) for proposal in plates]
        return [proposal for proposal in proposals if proposal.score > _WORTH_A_REPAIR]

    def refine(self, proposal: Proposal) -> DepthPose | None:
        palm, surface = Palm(**vars(proposal.palm)), self._surface(proposal.variant)
        cutter, others = self._networks.cutter, [near for near in self._polarities if near != surface.near]
        if proposal.followed:
            cutout = cut_out(surface, palm, cutter, _FOLLOWED_PRIOR, _FOLLOWED_SLACK)
        else:
            prior = math.log((proposal.score + 0.02) / (1.02 - proposal.score))
            unusual = surface.near != self._polarities[0]
            cutout = cut_out(surface, palm, cutter, prior + _OTHER_POLARITY_PRIOR * unusual)
            if others and cutout.verdict.argmax() == INVERTED_HAND:
                cutout = cut_out(self._surface(others[0]), cutout.palm, cutter, min(prior, 0))
        certainty = next((level for level, least in _LEAST_SCORES.items() if cutout.score > least), None)
        is_filled = proposal.variant == _FILLED
        if certainty is None or (is_filled and not (cutout.score > LIKELY and lies_on_plate(cutout))):
            return None
        near, readable = cutout.surface.near, not (is_filled or self._is_too_close(cutout))
        return DepthPose(cutout.palm, near, certainty, cutout.score, cutout.prominence, readable, cutout)

    def hand(self, pose: DepthPose, followed: bool = False) -> Hand:
        cutout = pose.cutout if followed else refined(pose.cutout, self._networks.cutter)
        outline, palm = _outline(cutout), cutout.palm
        x, y, width, height = cv2.boundingRect(np.rint(outline).astype(np.int32))
        doubtful = pose.certainty is Certainty.DOUBTFUL
        patch = self._draw_patch(cutout)
        return Hand(patch, (x, y, width, height), outline, palm.angle, (palm.x, palm.y), doubtful=doubtful)

    def stages(self, pose: DepthPose) -> dict[str, np.ndarray]:
        cutout = refined(pose.cutout, self._networks.cutter)
        return stages(cutout, _outline(cutout))

    def advice(self, poses: Sequence[DepthPose]) -> str | None:
        if not poses or poses[0].readable:
            return None
        cutout = poses[0].cutout
        if cutout.is_hole or cutout.surface is self._surfaces.get(_FILLED):
            return TOO_CLOSE if cutout.score > LIKELY - HOLE_COST else None
        # Random depths suggest any shape, so an unsure hand in them has to show in the filled frame too.
        is_sure = poses[0].certainty >= Certainty.CONFIRMED
        if is_sure or any(self.refine(one) for one in self.last_resorts() if one.variant == _FILLED):
            return TOO_CLOSE
        return None

    def _surface(self, variant: str) -> Surface:
        if variant not in self._surfaces:
            self._surfaces[variant] = read_surface(
                self.frame.pixels, "dark" if variant == "dark" else "bright"
            )
        return self._surfaces[variant]


def _outline(cutout: Cutout) -> np.ndarray:
    silhouette = cutout.drawing[0]
    mask = (silhouette >= silhouette.max() / 2).view(np.uint8)
    contour = max(cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=cv2.contourArea)
    outline = cv2.transform(contour.astype(float), cutout.crop.crop_to_frame())[:, 0]
    height, width = cutout.surface.pixels.shape
    return np.minimum(np.maximum(outline, 0), (width - 1, height - 1))
