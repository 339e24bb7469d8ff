"""What files do to sensed depth: other units and curves, 8 bits, either polarity, resampling and JPEG."""

import cv2
import numpy as np

from gesture.sources.frame import Near


def encode(depth: np.ndarray, subject: float, rng: np.random.Generator) -> tuple[np.ndarray, Near]:
    """Millimetres, with the subject `subject` mm away, as some file holds them. Invalid stays 0."""
    valid = depth > 0
    way = rng.random()
    if way < 0.34 or not valid.any():
        return np.rint(depth).astype(np.uint16), "dark"
    if way < 0.4:
        disparity = 4000 - subject**2 / rng.uniform(1, 7) / np.maximum(depth, subject / 3)
        return (np.rint(np.maximum(disparity, 1)) * valid).astype(np.uint16), "dark"
    step = np.exp(rng.uniform(np.log(1.2), np.log(24)))  # mm in a grey level
    levels = _levels(depth, subject, step, rng)
    near: Near = "bright" if rng.random() < 0.45 else "dark"
    if near == "bright" and rng.random() < 0.1:
        # The nearest parts are burnt out.
        levels -= np.quantile(levels[valid], rng.uniform(0, 0.03))
    if rng.random() < 0.35:
        valid &= levels < 255
    grey = np.clip(np.rint(levels), 1, 254).astype(np.uint8)
    grey = (255 - grey if near == "bright" else grey) * valid
    if rng.random() < (0.3 if near == "bright" else 0.08):
        # Resampling mixes invalid pixels into the edges.
        grey = cv2.GaussianBlur(grey, (3, 3), rng.uniform(0.35, 0.8))
    if step < 14 and rng.random() < 0.6:
        grey = _compressed(grey, int(rng.integers(60 if step < 7 else 80, 97)))
    return grey, near


def as_video(depth: np.ndarray, subject: float, rng: np.random.Generator) -> tuple[np.ndarray, Near]:
    """Stretched until the subject is almost as dark as invalid, and then smeared into it by lossy coding."""
    step = np.exp(rng.uniform(np.log(2.5), np.log(13)))  # mm in a grey level
    # The stretch may put the nearest surface at 0 itself.
    darkest = rng.uniform(-14, 4) if rng.random() < 0.18 else np.exp(rng.uniform(np.log(6), np.log(100)))
    levels = (depth - subject + 30) / step + darkest
    grey = np.where(depth > 0, np.clip(levels, 0, 255), rng.choice([0, 0, 0, 2, 4])).astype(np.float32)
    if rng.random() < 0.85:
        grey = cv2.GaussianBlur(grey, (3, 3), rng.uniform(0.4, 0.75))
    return _compressed(np.rint(grey).astype(np.uint8), int(rng.integers(55, 93))), "dark"


def _compressed(grey: np.ndarray, quality: int) -> np.ndarray:
    _, jpeg = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE))


def _levels(depth: np.ndarray, subject: float, step: float, rng: np.random.Generator) -> np.ndarray:
    """Grey levels before clipping, with near as dark."""
    curve = rng.random()
    if curve < 0.1:
        # Histogram equalisation, as camera viewers do by default.
        quantiles = np.quantile(depth[depth > 0][::5], np.linspace(0, 1, 64))
        return np.interp(depth, quantiles, np.linspace(1, 254, 64))
    offsets = depth - subject
    if curve < 0.25:
        offsets = offsets * subject / np.maximum(depth, subject / 3)
    return offsets / step + min(120 / step, 100) + rng.uniform(0, 70)
