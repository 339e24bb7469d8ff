"""Proposes palms with the detector, and places and judges each with the landmark network."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from gesture.hands.colour import light
from gesture.hands.colour.clearance import fingers_stand_clear
from gesture.hands.colour.landmarks import Landmarks, read_landmarks
from gesture.hands.colour.network import Picture, Square
from gesture.hands.colour.palms import find_palms, palm_in, square_around
from gesture.hands.colour.shape import stages, to_hand
from gesture.hands.finder import Certainty, Circle, Finder, Pose, Proposal, View
from gesture.hands.hand import Hand
from gesture.sources.frame import Frame

# These are the landmark network's confidence in a hand.
_WORTH_REFRAMING = 0.1
_STILL_THERE = 0.6
_LIKELY = 0.8
_SURE = 0.95  # An elbow or a cheek seldom gets this far, and a hand that holds still nearly always does.

# These are the detector's confidence in a palm.
_LIKELY_PALM = 0.3
_SURE_PALM = 0.75

_MOST_FAINT, _MOST_WIDENED = 8, 4
_WIDENING = 1.6
_HANGING = math.cos(math.radians(115))
_FAR = 0.15  # A far hand's square is less than this share of the frame.
_SLACK = 1.1
_ALIGNED = math.cos(0.6)


@dataclass(frozen=True, eq=False)
class ColourPose(Pose):
    landmarks: Landmarks

    @property
    def hangs_idly(self) -> bool:
        return math.cos(self.palm.angle) < _HANGING

    def covers(self, palm: Circle) -> bool:
        """A few fingers can look like a small hand, so a palm among the joints is this hand's too."""
        hull = cv2.convexHull(self.landmarks.joints[:, :2].astype(np.float32))
        return super().covers(palm) or cv2.pointPolygonTest(hull, (palm.x, palm.y), False) >= 0

    def stands_clear(self, frame: Frame) -> bool:
        """On a face or in the other hand, the network often can't even tell a left hand from a right."""
        return self.landmarks.side is not None and fingers_stand_clear(frame.pixels, self.landmarks.joints)


class ColourFinder(Finder[ColourPose]):
    """Its variants are the corrections in `light`."""

    finest_view = 640.0  # The detector finds a hand that is a twelfth as long as its view.
    momentum = 0.6  # A rising hand would outrun its last square, and lose its fingertips.

    def __init__(
        self, frame: Frame, variant: str | None, draw_patch: Callable[[np.ndarray], np.ndarray]
    ) -> None:
        super().__init__(frame, variant)
        self._draw_patch = draw_patch
        self._pictures = dict[str, Picture]()

    def views(self) -> Iterator[View]:
        first = self.variant or light.PLAIN
        yield from self._framings(first)
        for variant in light.worth_trying(self.frame.pixels):
            if variant != first:
                yield from self._framings(variant)

    def close_variant(self) -> str:
        last = self.variant or light.PLAIN
        return light.likeliest(self.frame.pixels) if last == light.PLAIN else last

    def detect(self, view: View) -> list[Proposal]:
        square = Square(np.array([view.x, view.y]), view.side, view.angle)
        palms = find_palms(self._picture(view.variant), square)
        proposals = [
            Proposal(palm, view.variant, score, long_shot=score < _LIKELY_PALM) for score, palm in palms
        ]
        return sorted(proposals, key=lambda proposal: -_prominence(proposal.palm.radius, proposal.palm.angle))

    def long_shots(self, proposals: Sequence[Proposal]) -> list[Proposal]:
        """The faint palms, and the best ones widened: the detector may take a part of a hand for its palm.

        Such a part tells nothing of the hand's direction, so it is also tried upright, and wider still.
        """
        best = sorted(proposals, key=lambda proposal: -proposal.score)
        widened = [replace(one, palm=_widened(one.palm), long_shot=True) for one in best[:_MOST_WIDENED]]
        upright = [replace(one, palm=replace(_widened(one.palm), angle=0.0)) for one in widened]
        return [proposal for proposal in best if proposal.long_shot][:_MOST_FAINT] + widened + upright

    def refine(self, proposal: Proposal) -> ColourPose | None:
        picture, read = self._picture(proposal.variant), read_landmarks if proposal.followed else _read_anew
        landmarks = read(picture, square_around(proposal.palm))
        if landmarks.presence < _LIKELY and proposal.score >= _SURE_PALM and not proposal.long_shot:
            # Left for the long shots, a large hand would lose to a small one that ends the search.
            landmarks = read(picture, square_around(_widened(proposal.palm)))
        certainty = _certainty(landmarks.presence, proposal)
        if certainty is None:
            return None
        variant = proposal.variant
        if variant in light.REPAINTED and not proposal.followed:
            # Often only the detector needs the paint, and the joints are placed better without it.
            plain = read_landmarks(self._picture(light.PLAIN), landmarks.square())
            if plain.presence >= _SURE:
                landmarks, variant, certainty = plain, light.PLAIN, Certainty.SURE
        palm, prominence = palm_in(landmarks.square()), _prominence(landmarks.size, landmarks.angle)
        if landmarks.presence < _SURE:
            # An unsure hand is often larger than it was read, and would stay so in a square that cuts it off.
            palm = _widened(palm, _SLACK)
        return ColourPose(palm, variant, certainty, landmarks.presence, prominence, True, landmarks)

    def hand(self, pose: ColourPose, followed: bool = False) -> Hand:
        return to_hand(pose.landmarks, self._draw_patch(pose.landmarks.solid), self.frame.pixels.shape)

    def stages(self, pose: ColourPose) -> dict[str, np.ndarray]:
        return stages(self._picture(pose.variant), pose.landmarks)

    def variant_after(self, pose: ColourPose) -> str:
        """A correction may have found the hand only because its turn had come."""
        plain = [] if pose.variant == light.PLAIN else self.detect(next(self._framings(light.PLAIN)))
        return (
            light.PLAIN if any(pose.covers(one.palm) and not one.long_shot for one in plain) else pose.variant
        )

    def advice(self, poses: Sequence[ColourPose]) -> str | None:
        return light.advice(self.frame.pixels)

    def _framings(self, variant: str) -> Iterator[View]:
        """The detector sees 192 pixels, and often finds in one framing a palm that it misses in another."""
        height, width = self.frame.pixels.shape[:2]
        x, y, long, short = width / 2, height / 2, max(width, height), min(width, height)
        yield View(x, y, long, variant)
        yield View(x, y, 1.7 * long, variant)  # A hand that fills the frame needs a border.
        if long > 1.2 * short:
            yield View(short / 2, short / 2, short, variant)
            yield View(width - short / 2, height - short / 2, short, variant)
        for angle in () if variant in light.REPAINTED else (-0.6, 0.6):
            yield View(x, y, 1.2 * long, variant, angle)

    def _picture(self, variant: str) -> Picture:
        if variant not in self._pictures:
            self._pictures[variant] = light.CORRECTIONS[variant](self.frame.pixels)
        return self._pictures[variant]


def _read_anew(picture: Picture, square: Square) -> Landmarks:
    """A reading is repeated in the square that it suggests, if it is unsure, far or was badly framed.

    The detector misjudges a far or a gloved palm, and the fingers are then misread with full confidence.
    """
    landmarks = read_landmarks(picture, square)
    if landmarks.presence < _WORTH_REFRAMING:
        return landmarks
    better, is_far = landmarks.square(), square.side < _FAR * max(picture.bgr.shape)
    is_framed = better.side < _WIDENING * square.side and math.cos(better.angle - square.angle) > _ALIGNED
    if is_framed and not is_far and landmarks.presence >= _SURE:
        return landmarks
    landmarks = read_landmarks(picture, better)
    is_closing_in = (
        is_far and landmarks.presence >= _LIKELY and _SLACK * landmarks.square().side < better.side
    )
    return read_landmarks(picture, landmarks.square()) if is_closing_in else landmarks


def _certainty(presence: float, proposal: Proposal) -> Certainty | None:
    if presence >= _SURE:
        return Certainty.SURE
    if presence < (_STILL_THERE if proposal.followed else _LIKELY):
        return None
    return Certainty.CONFIRMED if proposal.score >= _SURE_PALM else Certainty.LIKELY


def _prominence(size: float, angle: float) -> float:
    """A larger hand counts for more, and so does one that is raised rather than hanging."""
    return size * (1 + 0.25 * math.cos(angle))


def _widened(palm: Circle, factor: float = _WIDENING) -> Circle:
    square = square_around(palm)
    return palm_in(replace(square, side=factor * square.side))
