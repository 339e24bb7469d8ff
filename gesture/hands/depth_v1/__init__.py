"""Depth patch version 1: surface -> proposals -> rings -> palm -> cutout -> patch.

It is frozen, with its weights, since the models that learnt from it must keep their answers. It finds one
hand at most, and searches the whole frame for it, so this adapter gives that hand for every question.
"""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from gesture.hands.depth_v1.cutout import Cutout, cut_out
from gesture.hands.depth_v1.network import shipped_networks
from gesture.hands.depth_v1.palm import Palm, find_palm
from gesture.hands.depth_v1.patch import draw_patch
from gesture.hands.depth_v1.picture import stages
from gesture.hands.depth_v1.surface import Surface, read_surface
from gesture.hands.finder import Certainty, Circle, Finder, Pose, Proposal, View
from gesture.hands.hand import Hand


class RuleBasedFinder(Finder[Pose]):
    def views(self) -> Iterator[View]:
        height, width = self.frame.pixels.shape
        yield View(width / 2, height / 2, max(width, height), "")

    def detect(self, view: View) -> list[Proposal]:
        return [Proposal(self._pose.palm, "")] if self._pose else []

    def refine(self, proposal: Proposal) -> Pose | None:
        return self._pose

    def hand(self, pose: Pose, followed: bool = False) -> Hand:
        assert self._found
        _, palm, cutout = self._found
        outline = np.clip(cutout.outline, 0, np.array(self.frame.pixels.shape[::-1]) - 1)
        (left, top), (right, bottom) = (
            np.rint([outline.min(axis=0), outline.max(axis=0)]).astype(int).tolist()
        )
        box = (left, top, right - left + 1, bottom - top + 1)
        return Hand(draw_patch(cutout, palm.radius), box, outline, palm.angle, (pose.palm.x, pose.palm.y))

    def stages(self, pose: Pose) -> dict[str, np.ndarray]:
        return stages(*self._found) if self._found else {}

    @cached_property
    def _found(self) -> tuple[Surface, Palm, Cutout] | None:
        surface = read_surface(self.frame.pixels)
        palm = find_palm(surface, self.frame.near, shipped_networks())
        cutout = cut_out(surface, palm) if palm else None
        return (surface, palm, cutout) if palm and cutout else None

    @cached_property
    def _pose(self) -> Pose | None:
        if not self._found:
            return None
        palm = self._found[1]
        circle = Circle(float(palm.x), float(palm.y), palm.radius, palm.angle)
        return Pose(circle, "", Certainty.SURE, palm.score, prominence=1, readable=True)


finder = RuleBasedFinder
