"""Which view of a stream is searched next, and whether this frame can afford it.

Looks take turns between a close-up of what has moved and the views that a still gets. Once each of those has
been searched since the last motion, nothing is left to do, and the stream idles.
"""

from dataclasses import replace
from itertools import zip_longest

from gesture.hands.finder import AnyFinder, View
from gesture.hands.hand import Box

_CLOSE_UP_MARGIN = 1.5  # A close-up is this many times as wide as what moved.
_CLOSE_UP_SIDES = (0.3, 0.7)  # These are shares of the frame. A wider close-up gains nothing on all of it.


class Schedule:
    def __init__(self) -> None:
        self._credit = 1.0  # in detector runs
        self._motion: Box | None = None  # that no look has covered yet
        self._is_urgent = True
        self._is_motions_turn = False
        self._turn = 0
        self._searched: int | None = 0  # views since the last motion; None once all have been

    def earn(self, runs: float, most: float) -> None:
        """No more than one frame's worth, `most`, is earned or saved up, so that no frame is slow."""
        self._credit = min(self._credit + min(runs, most), most)

    def spend(self, runs: float) -> None:
        self._credit -= runs

    def hurry(self) -> None:
        """The whole frame is searched at once, whatever the budget."""
        self._is_urgent = True

    def wake(self, motion: Box | None = None) -> None:
        """Every view is due again."""
        self._searched, self._motion = 0, motion or self._motion

    def next_view(self, finder: AnyFinder, thorough: bool) -> tuple[View, bool] | None:
        """The view that is due, and whether long shots follow it. Unless `thorough`, only motion is due."""
        motion, searched = self._motion, self._searched if thorough else None
        if self._is_urgent:
            self._is_urgent = self._is_motions_turn = False
            return next(finder.views()), False
        if self._credit <= 0:
            return None
        if motion and (self._is_motions_turn or searched is None):
            self._motion, self._is_motions_turn = None, False
            return _close_up(next(finder.views()), motion), False
        if searched is None:
            return None
        views = _interleaved(finder)
        self._turn, self._is_motions_turn = (self._turn + 1) % len(views), True
        self._searched = searched + 1 if searched + 1 < len(views) else None
        return views[self._turn], self._turn == 0


def _close_up(whole: View, motion: Box) -> View:
    (x, y, width, height), (least, most) = motion, (share * whole.side for share in _CLOSE_UP_SIDES)
    side = max(_CLOSE_UP_MARGIN * max(width, height), least)
    return replace(whole, x=x + width / 2, y=y + height / 2, side=side) if side < most else whole


def _interleaved(finder: AnyFinder) -> list[View]:
    """The variants take turns, since a hand that needs another variant shows in none of this one's views."""
    by_variant: dict[str, list[View]] = {}
    for view in finder.views():
        by_variant.setdefault(view.variant, []).append(view)
    return [view for views in zip_longest(*by_variant.values()) for view in views if view]
