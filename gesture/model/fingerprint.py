"""Perceptual hashes, by which a frame is known again after resizing, lossy saving or augmentation.

A hash of the whole frame would take all frames of a fixed camera for one, and a hash of the hand alone all
similar hands. So two frames are near-copies only if both the scene and the hand agree. Stored models hold
these hashes, and docs/model-format.md defines them.
"""

import hashlib
from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np

from gesture.hands.hand import Hand
from gesture.sources.frame import Frame

BITS = 256  # of one view
SHAPE = (2, 2, BITS // 8)  # as it lies and turned upright; the scene and the hand; bytes

_SAMPLED, _SIDE = 96, 32  # pixels: a view is averaged down, which smooths the noise
_FREQUENCIES = 12  # along each side: too few to draw a face
_HAND = 1.6  # a view's side, in square roots of the hand's area
_SCENE = {"depth": 4.0, "colour": 2.2}  # in depth, one hand looks much like the next, so it takes more room
_TAPER = np.sqrt(np.outer(*[np.hanning(_SIDE + 2)[1:-1]] * 2))
_WHITENING = np.hypot(*np.indices((_FREQUENCIES, _FREQUENCIES)))
_FURTHEST = np.float32(1e9)  # a depth beyond this marks a pixel as invalid
_DEVIATIONS = 3.5  # of a square's width, likewise
# For each pair of views: the scene's weight beside the hand's, and the most that near-copies differ by, as a
# weighted share of one view's bits. Turning a frame brings new corners into its scene, which then says less.
_SCENE_WEIGHTS, _NEAR = np.array([[1.5], [0.5]]), np.array([[0.23], [0.16]])
_ONES = np.unpackbits(np.arange(2**16, dtype=np.uint16).view(np.uint8)).reshape(-1, 16).sum(1, np.uint8)

_ORDERS = 32  # sorted orders of the index,
_NEIGHBOURS = 3  # and how far it looks to each side in one
_KEY_BITS = 56
_CHUNK = 64  # queries at a time, which bounds the memory


def fingerprints(frame: Frame, hand: Hand) -> np.ndarray:
    """That of the frame and that of its mirror image, shaped (2, *SHAPE)."""
    pixels = frame.pixels
    if frame.kind == "colour":
        pixels = cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY)
    elif pixels.dtype.kind == "f":
        pixels = np.where((pixels > 0) & (pixels < _FURTHEST), pixels, 0).astype(np.float32)
    else:
        pixels = pixels.astype(np.float32)
    moments = cv2.moments(cv2.convexHull(hand.outline.astype(np.float32)))
    area = max(moments["m00"], 1.0)
    centre = np.array([moments["m10"], moments["m01"]]) / area
    # Each axis has its own scale, so that squashing a frame changes nothing.
    level = _DEVIATIONS * np.diag(np.sqrt(np.abs([moments["mu20"], moments["mu02"]]) / area))
    sin, cos = np.sin(hand.angle), np.cos(hand.angle)
    upright = np.sqrt(area) * np.array([[cos, -sin], [sin, cos]])
    windows = (
        _window(pixels, centre, axes)
        for axes in (_HAND * level, _SCENE[frame.kind] * upright, _HAND * upright)
    )
    spectra = np.array([_spectrum(view) for view in (pixels, *windows)])
    mirrored = spectra * (-1) ** np.arange(_FREQUENCIES)
    signs = np.reshape([spectra, mirrored], (-1, _FREQUENCIES**2)) @ _planes() > 0
    return np.packbits(signs).reshape(2, *SHAPE)


def _window(pixels: np.ndarray, centre: np.ndarray, axes: np.ndarray) -> np.ndarray:
    step = axes / _SAMPLED
    to_frame = np.column_stack([step, centre - step @ np.full(2, (_SAMPLED - 1) / 2)])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(pixels, to_frame, (_SAMPLED,) * 2, flags=flags, borderMode=cv2.BORDER_REPLICATE)


def _spectrum(view: np.ndarray) -> np.ndarray:
    """The lowest frequencies, whitened. The taper lessens what a crop or a turn does to the edges."""
    small = cv2.resize(view, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA).astype(float)
    return cv2.dct((small - small.mean()) * _TAPER)[:_FREQUENCIES, :_FREQUENCIES] * _WHITENING


@cache
def _planes() -> np.ndarray:
    """Random signs (SimHash), from a generator that no release of NumPy can change."""
    stream = hashlib.shake_256(b"fingerprint").digest(_FREQUENCIES**2 * BITS // 8)
    return np.unpackbits(np.frombuffer(stream, np.uint8)).reshape(-1, BITS) * 2.0 - 1


class CopyIndex:
    """Finds near-copies with a fixed number of comparisons a query, however many frames it holds.

    The hashes are sorted by several random choices of their bits, and a query is compared with its neighbours
    in each order (Charikar, 2002).
    """

    def __init__(self, stored: Sequence[np.ndarray] | np.ndarray) -> None:
        """`stored` are fingerprints, each shaped SHAPE."""
        self._stored = np.array(stored, np.uint8).reshape(-1, *SHAPE)
        keys = _keys(self._stored).ravel()
        order = keys.argsort(kind="stable")
        self._keys, self._owners = keys[order], order // (SHAPE[0] * _ORDERS)

    def first_copies(self, queries: Sequence[np.ndarray]) -> np.ndarray:
        """For each result of `fingerprints`, the place of the earliest near-copy that is found, or -1."""
        found = np.full(len(queries), -1)
        for start in range(0, len(queries) if len(self._stored) else 0, _CHUNK):
            found[start : start + _CHUNK] = self._search(np.array(queries[start : start + _CHUNK]))
        return found

    def _search(self, queries: np.ndarray) -> np.ndarray:
        places = self._keys.searchsorted(_keys(queries))[..., None] + np.arange(-_NEIGHBOURS, _NEIGHBOURS)
        candidates = self._owners.take(places, mode="clip").reshape(*queries.shape[:3], -1)
        stored = self._stored[candidates, np.arange(SHAPE[0])[:, None]]
        differing = _ONES.take((stored ^ queries[:, :, :, None]).view(np.uint16)).sum(axis=-1) / BITS
        is_near = _SCENE_WEIGHTS * differing[..., 0] + differing[..., 1] < _NEAR
        first = np.where(is_near, candidates, len(self._stored)).min(axis=(1, 2, 3))
        return np.where(first < len(self._stored), first, -1)


def _keys(prints: np.ndarray) -> np.ndarray:
    """One for each pair of views and each order. Its first byte says which, so one array holds them all."""
    pairs = prints.reshape(*prints.shape[:-2], 2 * BITS // 8)
    keys = np.empty((*pairs.shape[:-1], _ORDERS, 8), np.uint8)
    keys[..., 0] = np.arange(SHAPE[0] * _ORDERS).reshape(SHAPE[0], _ORDERS)
    # Every bit is as good as any other, so whole bytes can be chosen.
    keys[..., 1:] = pairs[..., _chosen_bytes()]
    return keys.view(">u8")[..., 0].astype(np.uint64)


@cache
def _chosen_bytes() -> np.ndarray:
    every = np.tile(np.arange(2 * BITS // 8), (_ORDERS, 1))
    return np.random.default_rng(0).permuted(every, axis=1)[:, : _KEY_BITS // 8]
