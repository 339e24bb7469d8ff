"""Follows the hands of one stream, and runs a network only where the picture has changed.

A hand that has moved is placed again from its last pose, without the detector. New hands are searched for
one view at a time, within a budget.

As in ByteTrack (Zhang et al., 2022), it takes a surer hand to begin a track than to carry one on. A finder
that is given its own last answer will follow an elbow for ever, so a track has to keep being confirmed.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import count, islice

import numpy as np

from gesture.hands import finder_for
from gesture.hands.finder import AnyFinder, Certainty, Pose, Proposal, View
from gesture.hands.hand import Box, Hand
from gesture.sources.frame import Frame
from gesture.tracking.motion import Motion
from gesture.tracking.path import Path, Point
from gesture.tracking.schedule import Schedule
from gesture.tracking.search import Search, non_max_suppression, rank
from gesture.tracking.trail import trail
from gesture.tracking.views import close_up

# With no hand in view, the search gets all that a frame affords. With one, it gets these runs a second.
_BUDGET_WITH_VACANCY = 7.0  # Another hand is wanted, or a followed one rests, hangs or is in doubt.
_BUDGET_FOR_RIVALS = 0.7
_PROPOSAL_COST = 0.6  # in detector runs

_UNCONFIRMED_SECONDS = 0.35  # A track is lost after this long without a confident detection.
_LOST_SECONDS = 1.0  # A lost track keeps its identity for this long.
_BLUR_SECONDS = 0.6  # A brisk hand may be a blur for this long.
_AROUND_LOST = 8.0  # hand lengths across the view in which a lost hand is first searched for
_RESTING_SECONDS = 0.7  # A hand has this long to come into use, before it yields to any new one.
_LOST_REACH = 8.0  # A hand within this many palm radii of a lost track takes it up.
# A still hand is read again after a share of the time that it has been still. Early on, one misreading must
# not stand for many frames, and later a finger may have moved unnoticed.
_PAUSE_SHARE = 0.25
_LONGEST_PAUSE_SECONDS = 2.0
_STILL_SPEED = 0.6  # hand lengths a second; a steady wave can pass for noise
_RIVAL_MARGIN = 1.15  # A rival must be this much more prominent, so that two like hands don't take turns.


@dataclass(eq=False)
class Track:
    """One hand over time. `hand` is the very same object until the finder places it again."""

    id: int
    pose: Pose
    hand: Hand
    read_at: float  # when the finder last placed it
    moved_at: float
    confirmed_at: float
    used_at: float = 0.0  # when it was found, or last was not resting
    is_resting: bool = False  # The caller sets this while it has no use for the hand.
    shift: tuple[float, float] = (0.0, 0.0)  # of the palm, between its last two readings
    path: Path = field(default_factory=Path)

    @property
    def seen_at(self) -> float:
        """The path gains its point only at the end of a frame, by when a new track may be lost again."""
        return max(self.read_at, self.path.points[-1].time) if self.path.points else self.read_at

    @property
    def is_moving(self) -> bool:
        return self.path.speed > _STILL_SPEED

    @property
    def fills_its_place(self) -> bool:
        """Whether it is surely raised, or on its way, so that a better hand is hardly worth a search."""
        is_raised = self.pose.certainty is Certainty.SURE and math.cos(self.hand.angle) > 0
        return (is_raised or self.is_moving) and not self.is_resting


class Tracker:
    """The state of one stream. It starts afresh when the frames change in kind or size, or time runs back."""

    def __init__(self) -> None:
        self._ids = count(1)
        self.reset()

    def reset(self) -> None:
        self.tracks: list[Track] = []  # the hands in view, from the most prominent on
        self.advice: str | None = None  # tells the user why there is none
        self._lost: list[Track] = []
        self._set_aside: list[Track] = []  # They gave up their places, and are passed over until they move.
        self._setting: object = None
        self._variant: str | None = None  # the last that gave a hand
        self._time, self._limit = 0.0, 0
        self._zone: Sequence[float] | None = None

    def update(
        self,
        frame: Frame,
        version: int,
        limit: int = 1,
        doubtful: bool = False,
        zone: Sequence[float] | None = None,
    ) -> list[Track]:
        """Follows at most `limit` hands into a timed frame. `doubtful` is as in `find_hands`.

        Close looks go to the `zone`: x, y, width and height, in fractions of the frame.
        """
        time, setting = frame.time or 0.0, (frame.kind, frame.near, frame.pixels.shape, version, doubtful)
        is_new = setting != self._setting or time < self._time
        if is_new:
            self.reset()
        finder = finder_for(frame, version, self._variant)
        if is_new:
            self._motion, self._setting, self._time = Motion(frame), setting, time
        if is_new or zone != self._zone:
            self._schedule = Schedule(finder, self._motion.grid, _in_pixels(zone, frame) if zone else None)
            self._zone, self._set_aside = zone, []
        elapsed, self._time = time - self._time, time
        self._lost = [track for track in self._lost if time - track.seen_at <= _LOST_SECONDS]
        schedule, before = self._schedule, self.tracks[:limit]
        least = Certainty.DOUBTFUL if doubtful else Certainty.CONFIRMED
        for track in self.tracks:
            track.used_at = track.used_at if track.is_resting else time
        self._notice_motion(frame, elapsed, limit)

        self._keep([track for track in before if self._follow(track, finder, least)], finder)
        missing = [track for track in before if track not in self.tracks]
        if limit > self._limit:
            schedule.hurry(next(finder.views()))
        elif missing:
            hand = missing[0].hand
            schedule.hurry(close_up(finder, *hand.centre, _AROUND_LOST * max(hand.box[2:])))
        expected = limit if limit > self._limit else len(before)
        self._limit, vacancy = limit, sum(track.fills_its_place for track in self.tracks) < limit
        budget = _BUDGET_WITH_VACANCY if vacancy else _BUDGET_FOR_RIVALS
        schedule.earn(elapsed * budget if self.tracks else math.inf, finder.runs_a_frame)
        while due := schedule.next_view(finder, thorough=vacancy):
            self._search(finder, *due, least)
            if self.tracks and not schedule.has_tiles_due:
                break
        if len(self.tracks) < expected:
            schedule.wake(self._motion.grid.mask(*(track.hand.box for track in missing)))

        for track in self.tracks + self._set_aside:
            track.path.add(Point(time, track.hand.centre, max(*track.hand.box[2:], 1)))
            if track.read_at == time:
                self._motion.settle(track.hand.box)
        return self.tracks

    def _notice_motion(self, frame: Frame, elapsed: float, limit: int) -> None:
        motion, tracks = self._motion, self.tracks
        if len(tracks) >= limit and all(track.is_moving and not self._has_rested(track) for track in tracks):
            motion.pause()  # Their arms would only draw the search to themselves.
            return
        changed = motion.update(frame, elapsed, [track.hand.box for track in tracks + self._set_aside])
        for track in [track for track in self._set_aside if motion.is_near(track.hand.box)]:
            self._set_aside.remove(track)
            self._lost.append(track)
            changed |= motion.grid.mask(track.hand.box)
        if changed.any():
            latest = [cells for _, cells in islice(motion.changes_since(-math.inf), 2)]
            self._schedule.wake(changed, np.any(latest, axis=0) if latest else None)

    def _has_rested(self, track: Track) -> bool:
        return self._time - track.used_at > _RESTING_SECONDS

    def _follow(self, track: Track, finder: AnyFinder, least: Certainty) -> bool:
        """Places the hand again if that is due, and tells whether it is still there."""
        pause = min(_PAUSE_SHARE * (track.read_at - track.moved_at), _LONGEST_PAUSE_SECONDS)
        if track.is_moving or self._motion.is_near(track.hand.box):
            track.moved_at = self._time
        elif self._time - track.read_at < pause:
            return True
        (x, y), last = track.shift, track.pose.palm
        ahead = replace(last, x=last.x + finder.momentum * x, y=last.y + finder.momentum * y)
        pose = finder.refine(Proposal(ahead, track.pose.variant, followed=True))
        if pose is None or not pose.readable:
            return False
        if pose.certainty >= least:
            track.confirmed_at = self._time
        elif pose.certainty < Certainty.LIKELY or self._time - track.confirmed_at > _UNCONFIRMED_SECONDS:
            return False
        track.pose, track.hand, track.read_at = pose, finder.hand(pose, followed=True), self._time
        track.shift = (pose.palm.x - last.x, pose.palm.y - last.y)
        return True

    def _search(self, finder: AnyFinder, view: View, long_shots: int, least: Certainty) -> None:
        known, passed_over = ([track.pose for track in some] for some in (self.tracks, self._set_aside))
        taken = sum(one.pose.certainty is Certainty.SURE and not self._has_rested(one) for one in self.tracks)
        search = Search(finder, max(self._limit - taken, 1), known + passed_over)
        search.look(view)
        if long_shots and not search.is_done:
            search.take_long_shots(most=long_shots)
        self._schedule.spend(1 + _PROPOSAL_COST * len(search.tried))

        found = [
            pose
            for pose in search.poses
            if pose not in known and pose.readable and pose.certainty >= least
            if not any(other.covers(pose.palm) for other in passed_over)
        ]
        poses = non_max_suppression(known + found, finder.mixes_variants)
        self._keep([track for track in self.tracks if track.pose in poses], finder)
        poses.sort(key=lambda pose: rank(pose, _RIVAL_MARGIN if pose in known[:1] else 1), reverse=True)
        followed = {track.pose: track for track in self.tracks}
        poses = [
            pose
            for pose in poses
            if pose in followed or pose is poses[0] or pose.certainty >= Certainty.CONFIRMED
        ]
        placed = self._with_places(poses, followed)
        rested = [one for one in self.tracks if one.pose not in placed and self._has_rested(one)]
        self._set_aside += rested
        self.tracks = [track for track in self.tracks if track not in rested]
        tracks = [followed.get(pose) or self._begin(pose, finder) for pose in poses if pose in placed]
        self._keep(tracks, finder)

        # A view that shows less than the first may miss the cause, so it can give advice but not end it.
        advice = None if tracks else finder.advice(search.poses)
        if advice or tracks or view == next(finder.views()):
            self.advice = advice

    def _with_places(self, poses: list[Pose], followed: dict[Pose, Track]) -> list[Pose]:
        """Which of the ranked `poses` are followed from now on.

        The hands that are in use compete with new ones for the last place only. Those that have rested yield
        to both, the longest resting first.
        """
        in_use = [pose for pose in poses if pose in followed and not followed[pose].is_resting]
        rested = [pose for pose in poses if pose in followed and self._has_rested(followed[pose])]
        first, last = in_use[: self._limit - 1], sorted(rested, key=lambda pose: -followed[pose].used_at)
        return [*first, *(pose for pose in poses if pose not in first + last), *last][: self._limit]

    def _begin(self, pose: Pose, finder: AnyFinder) -> Track:
        """A new hand carries on the nearest track that was lost a moment ago, or begins another.

        Its path gains the way that it came as a blur.
        """
        hand, time, self._variant = finder.hand(pose), self._time, finder.variant_after(pose)
        self._schedule.found()
        way = trail(hand, time, self._motion.changes_since(time - _BLUR_SECONDS), self._motion.grid.side)

        def gap(lost: Track) -> float:
            """In palm radii, between where that hand was last seen and where this one was next."""
            place = next((point.centre for point in way if point.time > lost.seen_at), hand.centre)
            return min(
                math.dist(place, lost.hand.centre) / pose.palm.radius, pose.palm.distance(lost.pose.palm)
            )

        if (nearest := min(self._lost, key=gap, default=None)) and gap(nearest) <= _LOST_REACH:
            self._lost.remove(nearest)
            track = Track(nearest.id, pose, hand, time, nearest.moved_at, time, time, path=nearest.path)
            way = [point for point in way if point.time > nearest.seen_at]
        else:
            track = Track(next(self._ids), pose, hand, time, time, time, time)
        for point in way:
            track.path.add(point)
        return track

    def _keep(self, tracks: list[Track], finder: AnyFinder) -> None:
        """All other tracks are lost, as is one that has slid onto another's hand."""
        distinct = non_max_suppression([track.pose for track in tracks], finder.mixes_variants)
        kept = [track for track in tracks if track.pose in distinct]
        self._lost += [track for track in self.tracks if track not in kept]
        self.tracks = kept


def _in_pixels(zone: Sequence[float], frame: Frame) -> Box:
    height, width = frame.pixels.shape[:2]
    return round(zone[0] * width), round(zone[1] * height), round(zone[2] * width), round(zone[3] * height)
