"""Which view of a stream is searched next, and whether this frame can afford it.

Looks take turns between a close-up of what has moved, a tile in which something has moved, and the views of
the whole frame. Once each has been searched since its last motion, the stream idles.

Of the places that moved, the one that has waited longest goes first. But each look at a place makes its
waiting count for less, so that a screen that plays takes little from a hand that is raised elsewhere.

A hand that passes is sharp only for a few frames. So fresh motion gets a look in every frame, on credit.
"""

import math
from dataclasses import replace
from itertools import zip_longest

import cv2
import numpy as np

from gesture.hands.finder import AnyFinder, View
from gesture.hands.hand import Box
from gesture.tracking.motion import Grid
from gesture.tracking.views import close_up, tiles

_CLOSE_UP_MARGIN = 1.5  # A close-up is this many times as wide as what moved.
_HABIT_SECONDS = 3.0  # in which the count of the looks at a place falls to 1/e
_SAVED_A_TILE = 3.0  # detector runs
_MOST_HASTE = 3.0  # Savings let a frame cost this many times its usual share.
_HAND_CELLS = 40  # that a far hand changes
_EAGER_LOOKS = 10  # A place that has had more of late waits for its turn, though it moves.
_EAGER_SECONDS = 1.0  # Motion that has gone on for longer is someone who walks or works.
_LULL_SECONDS = 0.25  # without fresh motion, after which it begins anew
_NEVER = (-math.inf, -math.inf)
_OVERDRAFT = 6.0  # detector runs
_JOINED = np.ones((5, 5), np.uint8)  # A moving hand changes the cells along its edges, which belong together.

_Look = tuple[View, int]  # and how many long shots may follow it


class _Places:
    """For each place, the turns for which it has waited, and the looks that it has had of late."""

    def __init__(self, waited: np.ndarray) -> None:
        self.waited, self.looks, self._time = waited, np.zeros_like(waited), 0.0

    def claims(self, time: float) -> np.ndarray:
        self.looks *= math.exp((self._time - time) / _HABIT_SECONDS)
        self._time = time
        return self.waited / (1 + self.looks)

    def looked_at(self, places: np.ndarray | int) -> None:
        self.waited[places] = 0
        self.looks[places] += 1


class Schedule:
    def __init__(self, finder: AnyFinder, grid: Grid, zone: Box | None) -> None:
        """Only the `zone` gets close looks."""
        self._grid, self._tiles = grid, tiles(finder, zone)
        self._inside = grid.mask(zone) if zone else 1 - grid.mask()
        self._cells = _Places(np.zeros(grid.shape, np.float32))
        self._tile_places = _Places(np.ones(len(self._tiles), np.float32))
        self._tile_cells = [grid.cells_of(_box_of(tile)) for tile in self._tiles]
        self._savings = self._most_saved = _SAVED_A_TILE * len(self._tiles)
        self._credit = 1.0  # in detector runs, as the savings are
        self._urgent: View | None = next(finder.views())
        self._moving: np.ndarray | None = None
        self._fresh = _NEVER  # the first and the last time of a spell of fresh motion
        self._queue = self._turn = 0
        self._searched: int | None = 0  # views since the last motion; None once all have been

    @property
    def has_tiles_due(self) -> bool:
        return bool(self._tile_places.waited.any())

    def earn(self, runs: float, most: float) -> None:
        """A frame earns `most` at most. What is not spent is saved for the tiles, which come due together."""
        funds = self._savings + self._credit + min(runs, most)
        self._credit = min(funds, most * (_MOST_HASTE if self.has_tiles_due else 1))
        self._savings = min(funds - self._credit, self._most_saved)

    def spend(self, runs: float) -> None:
        self._credit -= runs

    def hurry(self, view: View) -> None:
        """This view is searched at once, whatever the budget."""
        self._urgent = view

    def found(self) -> None:
        """The looks were not in vain, and the next hand may well come the same way."""
        self._cells.looks[:], self._fresh = 0, _NEVER

    def wake(self, changed: np.ndarray, moving: np.ndarray | None = None) -> None:
        """Every view of the whole frame is due again, and so is each closer one of the `changed` cells.

        Those that are `moving` in this very frame go first.
        """
        self._moving = moving
        self._searched, changed = 0, changed & self._inside
        np.maximum(self._cells.waited, changed, out=self._cells.waited)
        touched = [changed[cells].any() for cells in self._tile_cells]
        np.maximum(self._tile_places.waited, touched, out=self._tile_places.waited)

    def next_view(self, finder: AnyFinder, thorough: bool) -> _Look | None:
        """The look that is due. Unless `thorough`, only motion is due."""
        if self._urgent:
            view, self._urgent, self._queue = self._urgent, None, 0
            return view, 0
        moving, self._moving = self._moving, None
        time = finder.frame.time or 0.0
        if moving is not None and thorough and (blob := self._best_blob(time, moving)) is not None:
            began, last = self._fresh
            self._fresh = (time if time - last > _LULL_SECONDS else began, time)
            if time - self._fresh[0] < _EAGER_SECONDS and self._credit > -_OVERDRAFT:
                self._queue = 0
                return self._close_up(finder, blob)
        if self._credit <= 0:
            return None
        queues = (self._next_close_up, self._next_tile, self._next_framing)
        for _ in queues:
            self._queue = (self._queue + 1) % len(queues)
            if (thorough or self._queue == 0) and (due := queues[self._queue](finder)):
                return due
        return None

    def _next_close_up(self, finder: AnyFinder) -> _Look | None:
        blob = self._best_blob(finder.frame.time or 0.0)
        return None if blob is None else self._close_up(finder, blob)

    def _best_blob(self, time: float, moving: np.ndarray | None = None) -> np.ndarray | None:
        """Its cells. With `moving`, only a fresh blob counts: it moves there, and has had few looks."""
        waiting = self._cells.waited > 0
        if not waiting.any():
            return None
        _, blobs = cv2.connectedComponents(cv2.dilate(waiting.view(np.uint8), _JOINED))
        members, claims = blobs[waiting], self._cells.claims(time)[waiting]
        sizes = np.bincount(members).clip(1)
        # A blob's claim is that of its mean cell, and far less if it is too small for a hand.
        claims = np.bincount(members, claims) / sizes * np.minimum(sizes / _HAND_CELLS, 1) ** 2
        if moving is not None:
            claims *= np.bincount(members, moving[waiting]) >= _HAND_CELLS / 2
            claims *= np.bincount(members, self._cells.looks[waiting]) < _EAGER_LOOKS * sizes
        return blobs == claims.argmax() if claims.any() else None

    def _close_up(self, finder: AnyFinder, blob: np.ndarray) -> _Look:
        self._cells.waited += self._cells.waited > 0
        self._cells.looked_at(blob)
        x, y, width, height = (self._grid.side * cells for cells in cv2.boundingRect(blob.view(np.uint8)))
        return close_up(finder, x + width / 2, y + height / 2, _CLOSE_UP_MARGIN * max(width, height)), 0

    def _next_tile(self, finder: AnyFinder) -> _Look | None:
        places = self._tile_places
        if not places.waited.any():
            return None
        best = int(places.claims(finder.frame.time or 0.0).argmax())
        places.waited += places.waited > 0
        places.looked_at(best)
        return replace(self._tiles[best], variant=finder.close_variant()), 1

    def _next_framing(self, finder: AnyFinder) -> _Look | None:
        if self._searched is None:
            return None
        views = _interleaved(finder)
        self._turn = (self._turn + 1) % len(views)
        self._searched = self._searched + 1 if self._searched + 1 < len(views) else None
        return views[self._turn], 3 if self._turn == 0 else 0


def _box_of(view: View) -> Box:
    return round(view.x - view.side / 2), round(view.y - view.side / 2), round(view.side), round(view.side)


def _interleaved(finder: AnyFinder) -> list[View]:
    """The variants take turns, since a hand that needs another variant shows in none of this one's views."""
    by_variant: dict[str, list[View]] = {}
    for view in finder.views():
        by_variant.setdefault(view.variant, []).append(view)
    return [view for views in zip_longest(*by_variant.values()) for view in views if view]
