"""Tells depth from photos, where both are 8 bits of grey.

Depth jumps from one surface to the next within a pixel, and is smooth in between. A photo has lens blur,
shading and texture, so its changes are gradual. Time-of-flight depth may hide its jumps in speckle, which is
unlike a photo's grain in that it spares the near surfaces.
"""

import cv2
import numpy as np

_TINT = 3  # levels between channels that lossy coding leaves in grey
_LEAST_CONTRAST = 16  # levels; noise in a dim picture is not stretched into edges
_MOST_GRADUAL = 0.2  # share of edge pixels; lossless depth is near 0, and photos are near 0.45
_MOST_GRADUAL_IF_CLIPPED = 0.29  # invalid pixels or a stretched range speak for depth, however soft
_LEAST_SPECKLED = 0.1  # share of the frame
_LEAST_REMOVED = 0.6
_LEAST_HOLES = 0.02  # share of the frame; an equalised photo has a fifth as much black
_LEAST_RIM = 0.25  # of the median grey: around holes in real depth 0.3 to 1.7, around shadows mostly less
_BLACK, _DARK = 12, 50  # levels; lossy coding may lift an invalid pixel to the first
_LEAST_SPECKS = 0.0002  # share of the frame
_MOST_EDGES = 0.1  # share of a frame that has no texture
_LEAST_EVEN = 0.45  # dots in the barer parts, over their mean: an emitter has 0.7, and depth under 0.3
_LEAST_SOFT = 0.5  # correlation of neighbours: an emitter's dots have 0.75, and speckle under 0.3
_MOST_DEPTH_PIXELS = 4_000_000  # beyond any depth camera
_WINDOW = np.ones((5, 5), np.uint8)
_NEIGHBOURS = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], np.uint8)


def thinned(pixels: np.ndarray, side: int) -> np.ndarray:
    """Every nth pixel, so that neither side is longer than `side`. Unlike resizing, this blurs nothing."""
    step = -(-max(pixels.shape[:2]) // side)
    return np.ascontiguousarray(pixels[::step, ::step])


def middle_of(grey: np.ndarray, side: int = 192) -> np.ndarray:
    """A sample at the picture's own resolution."""
    top, left = (max(length - side, 0) // 2 for length in grey.shape)
    return np.ascontiguousarray(grey[top : top + side, left : left + side])


def stretched(pixels: np.ndarray) -> np.ndarray:
    """Any values as 8 bits, from the lowest to the highest."""
    values = np.nan_to_num(pixels.astype(np.float32), posinf=0, neginf=0)
    return np.rint((values - values.min()) * (255 / (np.ptp(values) or 1))).astype(np.uint8)


def is_grey(bgr: np.ndarray) -> bool:
    blue, green, red = np.moveaxis(thinned(bgr, 128), 2, 0)
    if bgr.dtype != np.uint8:
        return np.array_equal(blue, green, equal_nan=True) and np.array_equal(green, red, equal_nan=True)
    tint = np.maximum(np.maximum(blue, green), red) - np.minimum(np.minimum(blue, green), red)
    return bool(np.mean(tint > _TINT) < 0.002)


def is_blank(pixels: np.ndarray) -> bool:
    """Whether an 8-bit picture shows too little to tell its kind, as while a camera wakes up."""
    smooth = cv2.medianBlur(thinned(pixels, 200), 3)
    return int(np.ptp(smooth.reshape(smooth.shape[0] * smooth.shape[1], -1), axis=0).max()) < _LEAST_CONTRAST


def looks_like_depth(grey: np.ndarray) -> bool:
    if grey.size > _MOST_DEPTH_PIXELS or has_emitter_dots(grey):
        return False
    sample = thinned(grey, 700)
    smooth = cv2.medianBlur(sample, 5)
    low, high = cv2.erode(smooth, _WINDOW), cv2.dilate(smooth, _WINDOW)
    edge = high - low > int(0.1 * _contrast(smooth))
    gradual = np.minimum(high - smooth, smooth - low) > (high - low) // 4  # on neither side of its edge
    clipped = sample.min() == 0 or sample.max() == 255
    if _share(gradual, edge) < (_MOST_GRADUAL_IF_CLIPPED if clipped else _MOST_GRADUAL):
        return True
    if edge.mean() < _MOST_EDGES and _has_black_specks(sample):
        return True
    return _is_cut_out(smooth) or _is_cut_out(255 - smooth) or is_speckled(grey) or _has_wild_pixels(grey)


def has_emitter_dots(grey: np.ndarray) -> bool:
    """Whether soft, bright dots are strewn all over, as in the infrared picture of a depth camera.

    Grain and texture are as often dark as bright. Failed measurements are hard, or lie together.
    """
    middle = middle_of(grey)
    ground = cv2.medianBlur(middle, 11)
    bright, dark = cv2.subtract(middle, ground), cv2.subtract(ground, middle)
    if cv2.mean(bright)[0] < 2 * cv2.mean(dark)[0]:
        return False
    cover = cv2.resize((bright > _LEAST_CONTRAST).astype(np.float32), (4, 4), interpolation=cv2.INTER_AREA)
    if np.quantile(cover, 0.15) <= max(_LEAST_EVEN * cover.mean(), 0.005):
        return False
    offsets = bright - bright.mean()
    return bool(np.mean(offsets[:, 1:] * offsets[:, :-1]) > _LEAST_SOFT * offsets.var())


def has_holes(grey: np.ndarray) -> bool:
    """Invalid pixels are black beside any grey, whereas a photo's shadows fade into black."""
    valid = grey > 0
    rim = valid & (cv2.erode(grey, _NEIGHBOURS) == 0)
    if 1 - valid.mean() <= _LEAST_HOLES or not rim.any():
        return False
    return bool(np.median(grey[rim]) > _LEAST_RIM * np.median(grey[valid]))


def _has_black_specks(grey: np.ndarray) -> bool:
    """Shrinking and lossy coding soften the jumps, but a sensor's shadows stay black, amid light surfaces.

    A photo that holds anything black holds dark greys too. What touches the border may be a mere frame.
    """
    black = np.pad(grey <= _BLACK, 1, constant_values=True).view(np.uint8)
    smeared = cv2.dilate(black, _WINDOW)[1:-1, 1:-1] > 0
    specks = np.count_nonzero(cv2.floodFill(black, None, (0, 0), 0, flags=8)[1])
    dark = np.count_nonzero(~smeared & (grey <= _DARK))
    return bool(
        specks > max(1.5 * dark, _LEAST_SPECKS * grey.size) and np.mean(grey <= _BLACK) < _LEAST_HOLES
    )


def _is_cut_out(smooth: np.ndarray) -> bool:
    """On a black background, what is left may get all 256 levels and look shaded, but its outline is hard."""
    if np.mean(smooth <= 1) < _LEAST_REMOVED:
        return False
    outline = (smooth > 8) & (cv2.erode(smooth, _NEIGHBOURS) <= 8)
    return _share(smooth < 0.55 * cv2.dilate(smooth, _WINDOW), outline) < _MOST_GRADUAL_IF_CLIPPED


def _share(pixels: np.ndarray, among: np.ndarray) -> float:
    count = np.count_nonzero(among)
    return float(np.count_nonzero(pixels & among) / count) if count else 1.0


def _contrast(smooth: np.ndarray) -> float:
    counts = np.cumsum(cv2.calcHist([smooth], [0], None, [256], [0, 256]))
    low, high = np.searchsorted(counts, [0.005 * smooth.size, 0.995 * smooth.size])
    return float(max(high - low, _LEAST_CONTRAST))


def is_speckled(grey: np.ndarray) -> bool:
    """Whether part of the picture is all noise, and part of it has none."""
    grey = thinned(grey, 400)
    smooth = cv2.medianBlur(grey, 3)
    stray = cv2.absdiff(grey, smooth) > 0.15 * _contrast(smooth)
    around = cv2.blur(stray.astype(np.float32), (9, 9))
    return bool(np.mean(around > 0.3) > _LEAST_SPECKLED and np.mean(around < 0.02) > 0.03)


def _has_wild_pixels(grey: np.ndarray) -> bool:
    """A pixel of grain stands out from its neighbours a little. A failed measurement often does so by far."""
    above = cv2.subtract(grey, cv2.dilate(grey, _NEIGHBOURS))
    below = cv2.subtract(cv2.erode(grey, _NEIGHBOURS), grey)
    apart = np.maximum(above, below)
    return bool(np.count_nonzero(apart > 48) > max(10, 0.2 * np.count_nonzero(apart > 12)))
