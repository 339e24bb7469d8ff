"""Tells a gesture that is shown to the camera from a hand that happens to have its shape.

Clasped hands and a hand on a table are real 5s, so no classifier removes them. But they are seen from the
back or the side, and seldom point up. An upright hand with its palm to the camera counts at once, as does a
gesture that is held as it was taught. A back, or a palm at a slant, has to prove more: it was just raised, it
waits, and its fingers stand clear.
"""

import math
from dataclasses import replace

import numpy as np

from gesture.hands.finder import Certainty, Pose
from gesture.hands.hand import Hand
from gesture.model.pointing import extension, pointing
from gesture.sources.frame import Frame
from gesture.tracking.path import Path
from gesture.tracking.tracker import Track

NOT_RAISED = "the hand points down: raise it"
NOT_UPRIGHT = "the hand points sideways: hold it upright"
TURNED_AWAY = "turn your palm to the camera"
NOT_CLEAR = "hold your hand clear of your face and body"
JUST_CLOSED = "keep the hand closed for a moment longer"
NOT_AS_TAUGHT = "hold the gesture as it was taught"

# The more squarely a palm faces the camera, the further it may lean: `Hand.facing`, and degrees from up.
_PALM_FACING, _PALM_LEAN = (0.7, 0.92), (30, 70)
_FIST_LEAN = 45  # Without a finger out, a hand that leans further only rests.
_BLIND_LEAN = 60  # where the finder doesn't say how the palm is turned
_SLANTED_PALM, _SQUARE_BACK = 0.45, -0.65
_DOUBTED_LEAN = 30
_HANGING = 115
# A gesture that has been entered may stray by this much more, so that it isn't released and entered again.
_FACING_SLACK, _LEAN_SLACK = 0.3, 20

_SURE = 0.9  # the probability of a doubted hand's gesture
_FIST = 2.25  # palm radii from the centre; in depth, a fist reaches to about 1.9, and a thumb to 2.6
RISE = 0.5  # hand lengths
# Seconds.
_JUST_APPEARED = 2.0
_PATIENCE = 0.55  # that a doubted hand waits before it counts
_AFTERMATH = 1.0  # that a hand which closes after a gesture has only finished it
_LAPSE = 0.5  # after which it has to wait again


def is_closed(hand: Hand, pose: Pose) -> bool:
    """Whether neither a finger nor the thumb sticks out."""
    if hand.joints is not None:
        return bool(extension(hand.joints).max() < 0.5)
    return bool(np.square(hand.outline - hand.centre).sum(axis=1).max() < (_FIST * pose.palm.radius) ** 2)


def is_legible(frame: Frame, track: Track) -> bool:
    """Whether the finder is sure of it: in colour of its side too, and in depth that it stands clear."""
    is_plain = track.pose.stands_clear(frame) if track.hand.joints is None else track.hand.side is not None
    return track.pose.certainty is Certainty.SURE and is_plain


class Intent:
    """Whether one hand means what it shows."""

    def __init__(self, time: float) -> None:
        self._appeared_at = self.time = time
        self._fit_at = -math.inf  # when it was last held in a way that can count
        self._open_entry_at = -math.inf  # when it last held an entered gesture with a finger out
        self._waited: float | None = None  # while it is doubted
        self._is_flipped_palm: bool | None = None  # whether its palm's patch is flipped, as a left one's is

    def objection(
        self, frame: Frame, track: Track, probability: float, taught: bool | None, entered: bool
    ) -> str | None:
        """What the person should change, or None if the hand counts.

        `probability` and `taught` are those of its likeliest gesture, and `entered` is whether that is held.
        """
        time, hand = frame.time or 0.0, self._with_known_side(track)
        elapsed, self.time = time - self.time, time
        lean, slack = hand.lean - _LEAN_SLACK * entered, _FACING_SLACK * entered
        if time - self._fit_at > _LAPSE:
            self._waited = None
        if entered or time - self._open_entry_at < _AFTERMATH:
            if not is_closed(hand, track.pose):
                self._open_entry_at = time if entered else self._open_entry_at
            elif not entered:
                return JUST_CLOSED
        # Whatever sticks up from a hanging hand, as a thumb does from clasped ones, is not raised.
        if taught is not None and (lean <= _HANGING or abs(pointing(hand)) > 90):
            self._fit_at = time if taught else self._fit_at
            return None if taught or (entered and time - self._fit_at <= _LAPSE) else NOT_AS_TAUGHT
        if entered and (_shows_its_palm(hand, lean, slack) or _may_be_meant(hand, lean, slack)):
            self._fit_at, self._waited = time, _PATIENCE
            return None
        if hand.joints is not None:  # Fingers that droop over a desk may sit on an upright palm.
            lean = max(lean, (lean + abs(pointing(hand))) / 2)
            if _FIST_LEAN < lean <= _HANGING and extension(hand.joints)[1:].max() < 0.5:
                return NOT_UPRIGHT
        if _shows_its_palm(hand, lean, slack):
            # A palm is turned away from its owner's face. But without `facing`, this may be a back.
            return None if hand.facing is not None or track.pose.stands_clear(frame) else NOT_CLEAR
        is_fresh = self._waited is not None or self._was_just_raised(track.path)
        if _may_be_meant(hand, lean, slack) and is_fresh and _is_plain(frame, track, probability):
            self._fit_at, self._waited = time, 0.0 if self._waited is None else self._waited + elapsed
            if self._waited >= _PATIENCE:
                return None
        if lean > _HANGING:
            return NOT_RAISED
        is_palm = hand.facing is None or hand.facing >= _PALM_FACING[0]
        return NOT_UPRIGHT if is_palm or lean > _PALM_LEAN[1] else TURNED_AWAY

    def _with_known_side(self, track: Track) -> Hand:
        """Palm and back are told apart by handedness. Where a frame leaves that open, earlier ones decide."""
        hand = track.hand
        if hand.facing is None or hand.joints is None:
            return hand
        if hand.side is not None:
            self._is_flipped_palm = hand.flipped == (hand.facing > 0)
            return hand
        if self._is_flipped_palm is None:
            is_palm = hand.facing > 0 and track.pose.certainty is Certainty.SURE
        else:
            is_palm = hand.flipped == self._is_flipped_palm
        return replace(hand, facing=abs(hand.facing) * (1 if is_palm else -1))

    def _was_just_raised(self, path: Path) -> bool:
        now, lowest = path.points[-1], max(point.centre[1] for point in path.points)
        return self.time - self._appeared_at <= _JUST_APPEARED or lowest - now.centre[1] >= RISE * now.length


def _shows_its_palm(hand: Hand, lean: float, slack: float) -> bool:
    if hand.facing is None:
        return lean <= _BLIND_LEAN
    if hand.facing + slack < _PALM_FACING[0]:
        return False
    return bool(lean <= np.interp(hand.facing + slack, _PALM_FACING, _PALM_LEAN))


def _may_be_meant(hand: Hand, lean: float, slack: float) -> bool:
    is_edge_on = _SQUARE_BACK + slack < (hand.facing or 0.0) < _SLANTED_PALM - slack
    return lean <= _DOUBTED_LEAN and not is_edge_on


def _is_plain(frame: Frame, track: Track, probability: float) -> bool:
    return (
        probability >= _SURE and abs(pointing(track.hand)) <= _DOUBTED_LEAN and track.pose.stands_clear(frame)
    )
