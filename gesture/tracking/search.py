"""The search of one frame: views give proposals, proposals give poses, and enough sure poses end it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gesture.hands import NEWEST_VERSIONS, finder_for
from gesture.hands.finder import AnyFinder, Certainty, Pose, Proposal, View
from gesture.hands.hand import Hand
from gesture.sources.frame import Frame
from gesture.tracking.views import tiles

_TRIES_A_HAND = 3  # proposals of one view, for each hand that is wanted
_LEAST_SECOND = 1 / 3  # the size of a second hand that is not sure, over the first's


@dataclass(frozen=True)
class Detections:
    """The hands of one frame, from the most prominent on."""

    hands: list[Hand]
    advice: str | None = None  # tells the user why there is no hand, such as "too dark"


class Search:
    """Gathers poses until `wanted` sure ones have joined those that are `known`."""

    def __init__(self, finder: AnyFinder, wanted: int, known: Sequence[Pose] = ()) -> None:
        self.finder, self.poses = finder, list(known)
        self.proposals: list[Proposal] = []  # all that the views gave
        self.tried: list[Proposal] = []
        self._most_tries, self._enough = _TRIES_A_HAND * wanted, wanted + self._count(Certainty.SURE)

    @property
    def is_done(self) -> bool:
        return self._count(Certainty.SURE) >= self._enough

    def look(self, view: View) -> None:
        if not any(self._rules_out(pose, view.variant) for pose in self._sure()):
            proposals = self.finder.detect(view)
            self.proposals += proposals
            self._try([proposal for proposal in proposals if not proposal.long_shot], self._most_tries)

    def take_long_shots(self, most: int | None = None) -> None:
        proposals = self.finder.long_shots([one for one in self.proposals if not self._is_claimed(one)])
        self._try(proposals, most or len(proposals))
        if all(pose.certainty < Certainty.LIKELY for pose in self.poses):
            proposals = self.finder.last_resorts()
            self._try(proposals, most or len(proposals))

    def run(self) -> None:
        """Goes on to the end, as a still needs. Beside a hand that hangs, no other variant is tried."""
        first = next(self.finder.views()).variant
        for view in self.finder.views():
            if view.variant != first and len(self._sure()) >= self._enough:
                break
            self.look(view)
            if self.is_done:
                return
        if self._count(Certainty.CONFIRMED) < self._enough:
            for view in tiles(self.finder, thorough=True):
                if not self.is_done:
                    self.look(view)
        if len(self._sure()) < self._enough:
            self.take_long_shots()

    def _count(self, least: Certainty) -> int:
        return sum(pose.certainty >= least and not pose.hangs_idly for pose in self.poses)

    def _try(self, proposals: Iterable[Proposal], most: int) -> None:
        most += len(self.tried)
        for proposal in proposals:
            if self.is_done or len(self.tried) == most:
                break
            if not self._is_claimed(proposal) and not any(
                self.finder.repeats(one, proposal) for one in self.tried
            ):
                self.tried.append(proposal)
                if pose := self.finder.refine(proposal):
                    self.poses = non_max_suppression([*self.poses, pose], self.finder.mixes_variants)

    def _sure(self) -> list[Pose]:
        return [pose for pose in self.poses if pose.certainty is Certainty.SURE]

    def _rules_out(self, pose: Pose, variant: str) -> bool:
        return pose.variant != variant and not self.finder.mixes_variants

    def _is_claimed(self, proposal: Proposal) -> bool:
        return any(pose.covers(proposal.palm) for pose in self._sure())


def find_hands(
    frame: Frame, version: int | None = None, *, limit: int = 1, doubtful: bool = False
) -> Detections:
    """At most `limit` hands of a still, drawn in a patch version: by default, the newest.

    With `doubtful`, a frame that has no likely hand gives its doubtful one.
    """
    finder = finder_for(frame, version or NEWEST_VERSIONS[frame.kind])
    poses, advice = find_poses(finder, limit, doubtful)
    return Detections([finder.hand(pose) for pose in poses], advice)


def find_poses(finder: AnyFinder, limit: int, doubtful: bool) -> tuple[list[Pose], str | None]:
    """The poses that `find_hands` draws, and the finder's advice if there are none."""
    search = Search(finder, limit)
    search.run()
    ranked = sorted(search.poses, key=rank, reverse=True)[:limit]
    least = [Certainty.DOUBTFUL if doubtful else Certainty.LIKELY, *[Certainty.CONFIRMED] * limit]
    poses = [
        pose for pose, level in zip(ranked, least, strict=False) if pose.certainty >= level and pose.readable
    ]
    # Beside a near hand, a tile's far smaller find is often an ear.
    poses[1:] = [
        pose
        for pose in poses[1:]
        if pose.certainty is Certainty.SURE or pose.palm.radius >= _LEAST_SECOND * poses[0].palm.radius
    ]
    return poses, None if poses else finder.advice(ranked)


def rank(pose: Pose, bonus: float = 1.0) -> tuple[Certainty, float]:
    """Sure hands go first, by their prominence times `bonus`. The others follow by their score."""
    return pose.certainty, pose.prominence * bonus if pose.certainty is Certainty.SURE else pose.score


def non_max_suppression(poses: Iterable[Pose], mixes_variants: bool) -> list[Pose]:
    """Keeps the likeliest pose of each hand. Among sure ones, that is the first."""
    kept: list[Pose] = []
    for pose in sorted(poses, key=lambda pose: rank(pose, bonus=0), reverse=True):
        if not any(
            other.covers(pose.palm)
            or pose.covers(other.palm)
            or (other.variant != pose.variant and not mixes_variants)
            for other in kept
        ):
            kept.append(pose)
    return kept
