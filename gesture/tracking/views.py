"""Views that show a detector a part of the frame, in which a far hand has more of its pixels."""

import math
from itertools import product

import numpy as np

from gesture.hands.finder import AnyFinder, View
from gesture.hands.hand import Box

_OVERLAP = 0.2  # of a tile's side. A hand that no tile holds whole is large enough for a wider view.
_MOST_HALVINGS = 2  # of the frame's shorter side, which bounds the search of a huge photo
_SMALLEST_TILED = 240  # pixels on the shorter side. The detector sees all there is of a smaller frame.
_WIDEST_CLOSE_UP = 0.7  # of the frame. A wider one gains nothing on all of it.
_NARROWEST_CLOSE_UP = 0.3  # of the frame
_NARROWEST_OF_FINEST = 0.6  # of the finder's finest view, where that is less


def close_up(finder: AnyFinder, x: float, y: float, side: float) -> View:
    """A view of about this side, or the whole frame if that is hardly wider."""
    whole = next(finder.views())
    least = min(_NARROWEST_CLOSE_UP * whole.side, _NARROWEST_OF_FINEST * finder.finest_view)
    if side >= _WIDEST_CLOSE_UP * whole.side:
        return whole
    return View(x, y, max(side, least), finder.close_variant())


def tiles(finder: AnyFinder, zone: Box | None = None, thorough: bool = False) -> list[View]:
    """Views that cover the frame, or the zone, down to the finder's finest. A small frame needs none.

    If `thorough`, it gets them all the same, for a hand that can barely be read. The wider ones come first,
    and among equals those nearer the middle.
    """
    whole, (rows, columns) = next(finder.views()), finder.frame.pixels.shape[:2]
    left, top, width, height = zone or (0, 0, columns, rows)
    middle, side = (left + width / 2, top + height / 2), float(min(rows, columns))
    of_zone = close_up(finder, *middle, (1 + _OVERLAP) * max(width, height))
    views, variant = [] if of_zone == whole else [of_zone], finder.close_variant()
    for halvings in range(_MOST_HALVINGS):
        is_extra = thorough and not halvings and side >= _SMALLEST_TILED and finder.finest_view < math.inf
        if side <= finder.finest_view and not is_extra:
            break
        side /= 2 - _OVERLAP
        if side < of_zone.side:
            centres = product(_centres(left, width, side), _centres(top, height, side))
            nearest_first = sorted(centres, key=lambda centre: math.dist(centre, middle))
            views += [View(x, y, side, variant) for x, y in nearest_first]
    return views


def _centres(start: float, length: float, side: float) -> list[float]:
    """Of the fewest tiles that cover a length."""
    steps = math.ceil(round((length - side) / (side * (1 - _OVERLAP)), 3))
    if steps < 1:
        return [start + length / 2]
    return np.linspace(start + side / 2, start + length - side / 2, steps + 1).tolist()
