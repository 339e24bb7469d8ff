"""What the networks are shown. Every channel is free of the frame's unit, and lies between -1 and 1."""

import cv2
import numpy as np

from gesture.hands.depth.palm import CROP_SIZE, FROM_CROP_PALM, Palm
from gesture.hands.depth.surface import QUANTILES, Surface, Window

DETECTOR_CHANNELS = 5
CUTTER_CHANNELS = 6
_CONTRAST_WIDTHS = (5, 15)  # pixels: a finger's and a hand's
_OFFSET_SCALES = np.array([3, 12, 48], np.float32)[:, None, None]  # in spreads, which are about 4 mm
_PALM_DISC = np.flatnonzero(FROM_CROP_PALM < 0.9)
_RANKS = np.linspace(-1, 1, QUANTILES)
_LEVELS = np.arange(256)
_FEWEST = 12  # valid pixels that tell the palm's depth


def detector_channels(surface: Surface, to_frame: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Valid, invalid, the rank of each depth in the frame, and its contrast with two neighbourhoods."""
    window = surface.window(to_frame, size)
    channels = np.zeros((DETECTOR_CHANNELS, *size[::-1]), np.float32)
    channels[0], channels[1] = window.valid, window.invalid
    if surface.quantiles.size:
        np.multiply(_ranks(window.depth, surface), window.valid, out=channels[2])
    for channel, width in zip(channels[3:], _CONTRAST_WIDTHS, strict=True):
        contrast = _contrast(window.depth, window.valid, width)
        size_of = np.abs(contrast)
        np.divide(contrast, size_of + cv2.blur(size_of, (width, width)) + 0.5 * surface.step, out=channel)
    return channels


def cutter_channels(surface: Surface, palm: Palm) -> np.ndarray:
    """Valid, invalid, the offset from the palm's depth squashed at three scales, and the fine relief."""
    window = surface.window(palm.crop_to_frame(), (CROP_SIZE, CROP_SIZE))
    offsets = _offsets(window, surface.step)
    channels = np.empty((CUTTER_CHANNELS, CROP_SIZE, CROP_SIZE), np.float32)
    channels[0], channels[1] = window.valid, window.invalid
    np.divide(offsets, np.abs(offsets) + _OFFSET_SCALES, out=channels[2:5])
    relief = _contrast(channels[4], window.valid, 5)
    np.divide(relief, np.abs(relief) + 0.02, out=channels[5])
    return channels


def offsets_in(channels: np.ndarray) -> np.ndarray:
    """The offsets from the palm's depth that `cutter_channels` squashed."""
    return _OFFSET_SCALES[-1] * channels[4] / (1.001 - np.abs(channels[4]))


def _ranks(depth: np.ndarray, surface: Surface) -> np.ndarray:
    """From -1, the nearest in the frame, to 1. A table of 256 depths is much faster than a search."""
    quantiles = (surface.quantiles * surface.sign)[:: surface.sign].astype(float)
    level = (quantiles[-2] - quantiles[0] + surface.step) / 255
    table = np.interp(quantiles[0] + level * _LEVELS, quantiles, _RANKS)
    levels = cv2.convertScaleAbs(cv2.max(depth, quantiles[0]), alpha=1 / level, beta=-quantiles[0] / level)
    return cv2.LUT(levels, table.astype(np.float32))


def _offsets(window: Window, step: float) -> np.ndarray:
    """From the palm's depth, in units of the palm's own spread."""
    depths = window.depth.ravel()[_PALM_DISC]
    if np.count_nonzero(depths) < _FEWEST:
        depths = window.depth.ravel()
    depths = np.sort(depths[depths != 0])
    if depths.size == 0:
        return window.depth
    # Below the medians, so that a disc that is half background still measures the hand.
    level = depths[int(0.35 * depths.size)]
    spread = np.sort(np.abs(depths - level))[int(0.4 * depths.size)] + 0.5 * step
    return (window.depth - level) * window.valid / np.float32(spread)


def _contrast(values: np.ndarray, valid: np.ndarray, width: int) -> np.ndarray:
    """Each valid value, less the mean of the valid ones around it."""
    share = cv2.blur(valid, (width, width)) + np.float32(1e-9)
    return (values - cv2.blur(values, (width, width)) / share) * valid
