"""What a finder does, and what it hands to the search: from a view to proposals, and from those to poses."""

import math
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Generic, TypeVar

import numpy as np

from gesture.hands.hand import Hand
from gesture.sources.frame import Frame

_SAME_HAND = 1.6  # palm radii between the centres


@dataclass(frozen=True)
class Circle:
    """The place and size of a palm, in the frame's pixels."""

    x: float
    y: float
    radius: float
    angle: float  # where the hand points, in radians clockwise from up

    def distance(self, other: "Circle") -> float:
        """The distance between the centres, in this palm's radii."""
        return math.hypot(other.x - self.x, other.y - self.y) / self.radius


@dataclass(frozen=True)
class View:
    """A square of the frame, as it is shown to a detector. It may reach beyond the frame."""

    x: float  # of its centre
    y: float
    side: float
    variant: str  # how the pixels are read: a polarity of depth, or a correction of the light
    angle: float = 0.0  # where its top points, in radians clockwise from up
    fine: bool = False  # A detector that takes any size is shown more pixels.


@dataclass(frozen=True)
class Proposal:
    """A place where a hand may be."""

    palm: Circle
    variant: str
    score: float = 0.0  # the detector's confidence, from 0 to 1
    followed: bool = False  # A track predicts it, rather than the detector.
    long_shot: bool = False  # It is tried only once the views have failed.


class Certainty(IntEnum):
    """How sure a finder is of a hand. Each level allows what those below it do."""

    DOUBTFUL = 0  # It counts only for a model that was taught with such hands.
    LIKELY = 1  # It counts as a still's only hand, and carries a track over a few frames.
    CONFIRMED = 2  # It counts as a second hand, and begins a track.
    SURE = 3  # It ends a search.


@dataclass(frozen=True, eq=False)
class Pose:
    """A hand as a finder has placed it. Each finder adds what its patch is drawn from."""

    palm: Circle
    variant: str
    certainty: Certainty
    score: float  # It orders the poses of one finder and certainty.
    prominence: float  # It is greater for a hand that is more plainly shown: nearer, more open, raised.
    readable: bool  # False if the frame shows where the hand is, but not its shape

    @property
    def hangs_idly(self) -> bool:
        """Whether it may well be someone's other hand, so that the search goes on."""
        return False

    def covers(self, palm: Circle) -> bool:
        """Whether that palm is this hand's own, or lies so close that it can't be told from it."""
        return min(self.palm.distance(palm), palm.distance(self.palm)) < _SAME_HAND

    def stands_clear(self, frame: Frame) -> bool:
        """False if the hand seems to lie on something, such as a face."""
        return True


OwnPose = TypeVar("OwnPose", bound=Pose)


class Finder(ABC, Generic[OwnPose]):
    """Runs its networks on one frame. It knows nothing of time, earlier frames or other hands."""

    mixes_variants = True  # Two hands of one frame may be found in different variants.
    runs_a_frame = 1.0  # The detector runs that one frame of a stream can afford.
    finest_view = math.inf  # In a view of this many pixels, the detector finds any hand that can be read.
    momentum = 0.0  # A followed hand is looked for this share of its last step further on.

    def __init__(self, frame: Frame, variant: str | None = None) -> None:
        """`variant` is tried first."""
        self.frame, self.variant = frame, variant

    @abstractmethod
    def views(self) -> Iterator[View]:
        """The ways to search the frame, from the most promising on. The first shows all of it."""

    @abstractmethod
    def detect(self, view: View) -> list[Proposal]:
        """The palms in a view, from the most promising on."""

    @abstractmethod
    def refine(self, proposal: Proposal) -> OwnPose | None:
        """The hand at a proposal, placed exactly, or None if there is none."""

    @abstractmethod
    def hand(self, pose: OwnPose, followed: bool = False) -> Hand:
        """Draws the patch. A hand that is `followed` may get less care, since its next frame is due."""

    @abstractmethod
    def stages(self, pose: OwnPose) -> dict[str, np.ndarray]:
        """A BGR picture of each stage that led to the patch, by title."""

    def close_variant(self) -> str:
        """The variant for views of a part of the frame, which are too many to try in each."""
        return next(self.views()).variant

    def repeats(self, tried: Proposal, proposal: Proposal) -> bool:
        """Whether refining `proposal` would only give again what `tried` gave."""
        return False

    def long_shots(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        """What else is worth trying, once these `proposals` of the views have given too few hands."""
        return []

    def last_resorts(self) -> list[Proposal]:
        """What is worth trying only if even the long shots have given no likely hand."""
        return []

    def variant_after(self, pose: OwnPose) -> str:
        """The variant that a stream should try first, now that it has found this hand."""
        return pose.variant

    def advice(self, poses: Sequence[OwnPose]) -> str | None:
        """Tells the user why no hand could be read, where the frame or its best `poses` show the cause."""
        return None


AnyFinder = Finder[Any]
