"""Follows one stream's hands from frame to frame, and runs a network only where the picture has changed.

The landmark network, given its own last answer to look at, will follow an elbow or a cheek for ever. So a
track has to keep proving that it is a hand, and the detector looks again whenever one is in doubt.
"""

import math
from dataclasses import dataclass, replace

import cv2
import numpy as np

from gesture.hands.colour.landmarks import Landmarks, read_landmarks
from gesture.hands.colour.light import Correction, Lighting, plain
from gesture.hands.colour.network import Square
from gesture.hands.colour.palms import Palm
from gesture.hands.colour.search import SURE, frames, is_another, is_proven, prominence, search, views
from gesture.hands.colour.shape import to_hand
from gesture.hands.hand import Hand

_STILL_THERE = 0.6  # the landmark network's belief
_MOMENTUM = 0.6
_RIVAL_MARGIN = 1.15  # so that two like hands don't take turns
_MOST_MISSES = 2  # looks in a row in which the detector saw no palm there, after which any hand goes first

# Seconds.
_READ_AT_LEAST_EVERY = 0.35  # in dim light a finger can move unnoticed
_DOUBTED_FOR = 0.35  # at most, since it was last proven
_LOOK_IN_DOUBT_EVERY = 0.19
_LOOK_FURTHER_EVERY = 0.25
_LOOK_FOR_PARTNER_EVERY = 0.19
_LOOK_FOR_RIVAL_EVERY = 1.0
_LOOK_AFTER_A_MISS = 0.4
_LOOK_AT_LEAST_EVERY = 3.0

_HAND_CELLS = 12  # across a hand's thumbnail, which makes a finger about one cell wide
_ROOM_CELLS = 24
_AROUND_CHANGE = 1.4
# Of a thumbnail's contrast. A tremor changes a cell by less, a finger that folds by over twice as much.
_CHANGE = 0.15


@dataclass(frozen=True, eq=False)
class _Track:
    landmarks: Landmarks
    hand: Hand
    correction: Correction  # of the light that it is seen in
    time: float  # when it was last read
    proven_at: float
    misses: int
    square: Square
    moved: np.ndarray  # x and y, since the reading before
    thumbnail: np.ndarray

    @property
    def in_doubt(self) -> bool:
        return self.landmarks.presence < SURE

    def has_lapsed(self, time: float) -> bool:
        return self.in_doubt and abs(time - self.proven_at) > _DOUBTED_FOR

    def followed(self, lighting: Lighting, time: float) -> "_Track | None":
        """The very same track while the hand holds still, and None once it is gone."""
        bgr = lighting.corrected(self.correction)
        if (
            not self.in_doubt
            and abs(time - self.time) < _READ_AT_LEAST_EVERY
            and not _changed(_thumbnail(bgr, self.square, _HAND_CELLS), self.thumbnail).any()
        ):
            return self
        # A rising hand would outrun its old square, and lose its fingertips.
        landmarks = read_landmarks(
            bgr, replace(self.square, centre=self.square.centre + _MOMENTUM * self.moved)
        )
        if landmarks.presence < _STILL_THERE:
            return None
        track = _begun(landmarks, lighting, self.correction, time)
        return replace(
            track,
            proven_at=self.proven_at if track.in_doubt else time,
            misses=self.misses,
            moved=track.square.centre - self.square.centre,
        )

    def checked(self, palms: list[Palm], view: Square, time: float) -> "_Track":
        """With what the detector made of it, if it was in `view`."""
        if np.abs(view.axes @ (self.landmarks.centre - view.centre)).max() > view.side / 2:
            return self
        score = max((palm.score for palm in palms if frames(palm, self.landmarks)), default=0.0)
        proven = is_proven(replace(self.landmarks, palm_score=score))
        return replace(
            self, misses=0 if score else self.misses + 1, proven_at=time if proven else self.proven_at
        )


class Tracker:
    """The state of one stream. Its attributes are replaced, never changed, so a shallow copy stands alone."""

    def __init__(self) -> None:
        self._tracks: list[_Track] = []
        self._correction: Correction = plain  # the last that gave a hand
        self._looked_at = self._looked_further_at = -math.inf
        self._turn = 0
        self._room: np.ndarray | None = None  # a thumbnail of the frame that was last searched
        self._owed: list[
            Square
        ] = []  # views to look at since it changed: a hand that arrives is often missed

    def follow(self, bgr: np.ndarray, time: float, limit: int = 1) -> list[Hand]:
        """The most prominent hands. Each is the very same object again while it holds still."""
        lighting, tracks = Lighting(bgr), list[_Track]()
        for earlier in self._tracks[:limit]:
            track = earlier.followed(lighting, time)
            if track and is_another(track.landmarks, [other.landmarks for other in tracks]):
                tracks.append(track)
        lost = len(tracks) < len(self._tracks[:limit])
        if lost or not tracks or self._is_worth_a_look(bgr, time, tracks, limit):
            tracks = self._look(lighting, time, tracks, limit)
        self._tracks = [track for track in tracks if not track.has_lapsed(time)][:limit]
        return [track.hand for track in self._tracks]

    def _is_worth_a_look(self, bgr: np.ndarray, time: float, tracks: list[_Track], limit: int) -> bool:
        since = abs(time - self._looked_at)
        if any(track.in_doubt for track in tracks):
            return since >= _LOOK_IN_DOUBT_EVERY
        rival = _LOOK_AFTER_A_MISS if any(track.misses for track in tracks) else _LOOK_FOR_RIVAL_EVERY
        if since < (_LOOK_FOR_PARTNER_EVERY if len(tracks) < limit else rival):
            return False
        if change := self._change_in_room(bgr, tracks):
            whole, *further = views(bgr)
            self._owed = [whole, change, *(further if len(tracks) < limit else [])]
        return bool(self._owed) or since >= _LOOK_AT_LEAST_EVERY

    def _change_in_room(self, bgr: np.ndarray, tracks: list[_Track]) -> Square | None:
        """A view of it. Another hand can't have come without changing about a palm's worth of the frame."""
        whole = views(bgr)[0]
        room = _thumbnail(bgr, whole, _ROOM_CELLS)
        changed = _changed(room, self._room) if self._room is not None else np.ones(room.shape[:2], bool)
        for track in tracks:
            middle = ((track.square.centre - whole.centre) / whole.side + 0.5) * _ROOM_CELLS
            reach = track.square.side / whole.side * _ROOM_CELLS / 2
            (left, top), (right, bottom) = np.rint([middle - reach, middle + reach]).clip(0).astype(int)
            changed[top:bottom, left:right] = False
        palm = min(track.landmarks.size for track in tracks) / whole.side
        if changed.mean() < palm**2 / 3 or not changed.any():
            return None
        self._room = room
        x, y, width, height = np.divide(cv2.boundingRect(changed.view(np.uint8)), _ROOM_CELLS)
        middle = whole.to_frame(np.array([x + width / 2, y + height / 2]))
        return Square(middle, _AROUND_CHANGE * max(width, height, 2 * palm) * whole.side)

    def _look(self, lighting: Lighting, time: float, tracks: list[_Track], limit: int) -> list[_Track]:
        """`tracks` and the hands that the detector adds to them, in the order in which they count."""
        whole, *further = views(lighting.bgr)
        owed = self._owed[:1] if tracks and not any(track.in_doubt for track in tracks) else []
        self._looked_at, self._owed = time, self._owed[len(owed) :]
        if not tracks:
            self._room, self._owed = None, []
        attempts = [(self._correction, view) for view in owed or [whole]]
        # Further views and other lights take turns, now and then, so that an empty room keeps up.
        vacant = sum(not track.in_doubt for track in tracks) < limit
        if vacant and abs(time - self._looked_further_at) >= _LOOK_FURTHER_EVERY:
            self._looked_further_at, self._turn = time, self._turn + 1
            view = further[self._turn % len(further)]
            others = [other for other in lighting.worth_trying() if other is not self._correction]
            attempts += [(self._correction, view)] * (not tracks) + [(other, whole) for other in others]
            if others and not tracks and self._turn % 2:
                attempts.append((others[self._turn // 2 % len(others)], view))

        palms: list[Palm] = []
        found: list[_Track] = []
        sure = [track.landmarks for track in tracks if not track.in_doubt]
        for correction, view in attempts:
            hands = search(lighting.corrected(correction), [view], sure, palms)
            if found := [_begun(hand, lighting, correction, time) for hand in hands if is_proven(hand)]:
                self._correction = correction
                break
        return _ranked([track.checked(palms, attempts[0][1], time) for track in tracks], found)


def _begun(landmarks: Landmarks, lighting: Lighting, correction: Correction, time: float) -> _Track:
    bgr, square = lighting.corrected(correction), landmarks.square()
    thumbnail = _thumbnail(bgr, square, _HAND_CELLS)
    return _Track(
        landmarks, to_hand(bgr, landmarks), correction, time, time, 0, square, np.zeros(2), thumbnail
    )


def _ranked(old: list[_Track], new: list[_Track]) -> list[_Track]:
    """A hand that was found anew replaces its doubtful track."""
    kept = [track for track in old if is_another(track.landmarks, [other.landmarks for other in new])]

    def claim(track: _Track) -> tuple[bool, float]:
        trusted = track in new or not (track.in_doubt or track.misses >= _MOST_MISSES)
        return trusted, prominence(track.landmarks) * (_RIVAL_MARGIN if track in old[:1] else 1)

    return sorted(kept + new, key=claim, reverse=True)


def _thumbnail(bgr: np.ndarray, square: Square, cells: int) -> np.ndarray:
    samples = square.cut(bgr, 96, cv2.BORDER_REPLICATE, smooth=False)
    return cv2.resize(samples, (cells, cells), interpolation=cv2.INTER_AREA)


def _changed(thumbnail: np.ndarray, earlier: np.ndarray) -> np.ndarray:
    contrast = np.ptp(earlier.reshape(-1, 3), axis=0).max()
    return cv2.absdiff(thumbnail, earlier).max(axis=2) > _CHANGE * contrast
