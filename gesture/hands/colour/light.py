"""Corrections for frames unlike those that the networks learnt from: dim, tinted, infrared, or with gloves.

They are tried only where the plain frame gives no hand, and only those that the frame calls for.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from gesture.hands.colour.network import Picture
from gesture.sources.pixels.kinds import has_emitter_dots, is_grey, middle_of, thinned

PLAIN = "plain"
TOO_DARK = "too dark to see a hand: add light"

# In levels of 255.
_DIM = 70  # the median of a frame that may hide a hand in its shadows
_DARK = 40  # the brightest part of a frame whose darkness is worth telling
_LEAST_RANGE = 4  # with less, there is nothing but noise to stretch
_BLUER = 25  # blue over red
_NOISE_PER_BLUR = 14.0  # after stretching: this much takes a pixel of blur

_TINTED = 0.55  # the weakest channel over the strongest
_LEAST_BLUE = 0.003  # share of the frame: a small hand
_SKIN_REDNESS = 0.4  # red less blue, over the mean of the channels
_MID_GREY = 0.5
_LEAST_GAMMA = 0.5
_MOST_BLUR = 2.0  # pixels
_COLOUR_BLUR = 8  # times wider than the blur of brightness, since colour has little detail and much noise

# The colours, in BGR, that black, mid grey and white are given.
_PALE_AS_SKIN = ((20, 20, 20), (85, 105, 145), (140, 165, 215))
_DARK_AS_SKIN = ((70, 95, 150), (150, 150, 150), (230, 220, 200))
_MOST_CONTRAST = 5.0  # CLAHE's clip limit
_MOST_CONTRAST_IF_DOTTED = 1.7  # More would bring out what is left of the dots.
_DOT_WIDTHS = (3, 5, 7, 9)  # pixels
_WIPED = 0.03  # of the dots' light


@dataclass(frozen=True, eq=False)
class _Levels:
    """Of each channel, leaving out the darkest and brightest hundredth."""

    low: np.ndarray
    median: np.ndarray
    high: np.ndarray


def stretched(bgr: np.ndarray) -> Picture:
    """Each channel over the whole range, with the shadows lifted, and smoothed as much as its noise needs."""
    levels = _levels(bgr)
    span = np.maximum(levels.high - levels.low, _LEAST_RANGE)
    # The frame gets half the range at first, so that its noise is averaged before it is clipped.
    matrix = np.column_stack([np.diag(128 / span), 64 - levels.low * 128 / span])
    blur = min(2 * _noise(cv2.transform(bgr[:: -(-len(bgr) // 24)], matrix)) / _NOISE_PER_BLUR, _MOST_BLUR)
    middle = float(np.clip(np.mean((levels.median - levels.low) / span), 0.01, _MID_GREY))
    gamma = max(math.log(_MID_GREY) / math.log(middle), _LEAST_GAMMA)
    curve = 255 * np.clip((np.arange(256) - 64) / 128, 0, 1) ** gamma

    def stretch(part: np.ndarray) -> np.ndarray:
        part = cv2.transform(part, matrix)
        if blur > 0.5:
            light, red, blue = cv2.split(cv2.cvtColor(part, cv2.COLOR_BGR2YCrCb))
            wide = (2 * round(_COLOUR_BLUR * blur / 2) + 1,) * 2
            planes = [cv2.GaussianBlur(light, (0, 0), blur), cv2.blur(red, wide), cv2.blur(blue, wide)]
            part = cv2.cvtColor(cv2.merge(planes), cv2.COLOR_YCrCb2BGR)
        return cv2.LUT(part, curve.round().astype(np.uint8))

    return Picture(bgr, before=stretch)


def swapped(bgr: np.ndarray) -> Picture:
    """Red for blue, which gives a blue glove the colour of skin. Strong blue is paled, or it turns orange."""
    blue = _blue_pixels(thinned(bgr, 96))
    strength = np.quantile((blue[:, 0] - blue[:, 2]) / blue.mean(axis=1), 0.9) if len(blue) else 0.0
    kept = _SKIN_REDNESS / max(float(strength), _SKIN_REDNESS)
    return Picture(bgr, after=lambda cut: cv2.transform(cut, kept * np.eye(3)[::-1] + (1 - kept) / 3))


def _blue_pixels(bgr: np.ndarray) -> np.ndarray:
    pixels = bgr.reshape(-1, 3).astype(np.int16)
    return pixels[pixels[:, 0] - pixels[:, 2] > _BLUER]


def repainted(ramp: tuple[tuple[int, int, int], ...], bgr: np.ndarray) -> Picture:
    """The shading alone, equalised within the view and painted along a `ramp` that gives it the tone of skin.

    The detector goes by colour, which an infrared picture and a glove lack, and by shading, which is faint in
    whatever is nearly white or black.
    """
    colours = np.column_stack(
        [np.interp(range(256), (0, 128, 255), each) for each in zip(*ramp, strict=True)]
    )
    width = _dot_width(bgr)
    contrast = _MOST_CONTRAST_IF_DOTTED if width else _MOST_CONTRAST

    def repaint(cut: np.ndarray) -> np.ndarray:
        shading = cv2.createCLAHE(contrast, (4, 4)).apply(cv2.cvtColor(cut, cv2.COLOR_BGR2GRAY))
        return cv2.applyColorMap(shading, colours.astype(np.uint8)[:, None])

    return Picture(bgr, partial(_without_dots, width) if width else None, repaint)


def _without_dots(width: int, image: np.ndarray) -> np.ndarray:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width))
    return cv2.blur(cv2.morphologyEx(image, cv2.MORPH_OPEN, disc), (3, 3))


def _dot_width(bgr: np.ndarray) -> int:
    """The width of the disc that wipes out the dots of an infrared emitter, or 0 if there are none."""
    if not (is_grey(bgr) and has_emitter_dots(bgr[..., 1])):
        return 0
    sample = middle_of(bgr[..., 1])
    ground = cv2.medianBlur(sample, 11)
    dots = cv2.mean(cv2.subtract(sample, ground))[0]
    for width in _DOT_WIDTHS:
        if cv2.mean(cv2.subtract(_without_dots(width, sample), ground))[0] < _WIPED * dots:
            break
    return width


CORRECTIONS: dict[str, Callable[[np.ndarray], Picture]] = {
    PLAIN: Picture,
    "stretched": stretched,
    "swapped": swapped,
    "pale": partial(repainted, _PALE_AS_SKIN),
    "dark": partial(repainted, _DARK_AS_SKIN),
}
REPAINTED = ("pale", "dark")


def worth_trying(bgr: np.ndarray) -> list[str]:
    """The plain frame, and the corrections that could help it. Any frame may hold a white or black glove."""
    levels = _levels(bgr)
    if (levels.high - levels.low).max() < _LEAST_RANGE:
        return [PLAIN]
    tinted = any(level.min() < _TINTED * level.max() for level in (levels.median, levels.high))
    sample = thinned(bgr, 96)
    blue = len(_blue_pixels(sample)) > _LEAST_BLUE * sample[..., 0].size
    wanted = {PLAIN: True, "stretched": tinted or levels.median.max() < _DIM, "swapped": blue}
    return [*(name for name, is_wanted in wanted.items() if is_wanted), *REPAINTED]


def likeliest(bgr: np.ndarray) -> str:
    """The one correction for views that are too many to try with each."""
    high = _levels(bgr).high
    if high.max() < _DIM or high.min() < _TINTED * high.max():
        return "stretched"
    return "pale" if is_grey(bgr) else PLAIN


def advice(bgr: np.ndarray) -> str | None:
    """Why no hand was found, if the light is to blame."""
    return TOO_DARK if _levels(bgr).high.max() < _DARK else None


def _levels(bgr: np.ndarray) -> _Levels:
    # Four pixels are averaged, or a dark frame's range would be that of its noise.
    sample = cv2.blur(thinned(bgr, 160).astype(np.float32), (2, 2))[::2, ::2].reshape(-1, 3)
    lit = sample[sample.any(axis=1)]  # pure black is a border or a mask, and says nothing of the light
    ordered = np.sort(lit if len(lit) else sample, axis=0)
    return _Levels(*ordered[[len(ordered) // 100, len(ordered) // 2, -1 - len(ordered) // 100]].astype(float))


def _noise(rows: np.ndarray) -> float:
    """The standard deviation of the noisiest channel, from the differences between neighbours."""
    if rows.shape[1] < 2:
        return 0.0
    return 0.8 * max(cv2.mean(cv2.absdiff(rows[:, 1:], rows[:, :-1])))
