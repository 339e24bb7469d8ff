"""Traces a hand that was just found back through the motion before it, in which it was only a blur.

A raised hand is the top of what moves around it, since its arm lies below. So each earlier place is the top
of the cells that changed between two frames, near the place that came after.
"""

from collections.abc import Iterable

import numpy as np

from gesture.hands.hand import Hand
from gesture.tracking.path import Point

# These are in hand lengths.
_FASTEST = 15.0  # a second
_BESIDE = 0.6  # A hand that has not moved lies within this of its centre.
_HEADROOM = 0.6  # Where the motion reaches this far above the hand, it is a body's or the camera's.
_LEAST_AREA = 0.06  # of the cells that changed, squared
_TOP_SHARE = 0.05  # of those cells, which may lie above the fingertips by chance
_LONGEST_HALT = 0.15  # seconds, in all, in which nothing changed


def trail(hand: Hand, time: float, changes: Iterable[tuple[float, np.ndarray]], cell: float) -> list[Point]:
    """From the oldest place on. `changes` has the times and the changed cells, from the newest back."""
    length, (x, y) = max(*hand.box[2:], 1), hand.centre
    fingers, halted, points = y - hand.box[1], 0.0, []
    for then, changed in changes:
        seconds, time = time - then, then
        rows, columns = ((each + 0.5) * cell for each in np.nonzero(changed))
        highest = y - fingers - _HEADROOM * length
        near = (abs(columns - x) < (_BESIDE + _FASTEST * seconds) * length) & (highest < rows)
        near &= rows < y + _HEADROOM * length
        if np.count_nonzero(near) * cell**2 < _LEAST_AREA * length**2:
            if (halted := halted + seconds) > _LONGEST_HALT:
                break
            continue
        top = float(np.quantile(rows[near], _TOP_SHARE))
        if top < highest + 0.25 * _HEADROOM * length:
            break
        x, y = float(np.median(columns[near & (rows < top + length)])), top + fingers
        points.append(Point(time, (x, y), length, seen=False))
    return points[::-1]
