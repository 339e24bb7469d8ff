"""What depth sensors do to a true depth image."""

import functools

import cv2
import numpy as np

from gesture.render.surroundings import FAR

_EDGE = 45.0  # mm between neighbours
_SQUARE = np.ones((3, 3), np.uint8)
_NOISE_SIZE = 1024


def sense(depth: np.ndarray, subject: float, pixel: float, rng: np.random.Generator) -> np.ndarray:
    """Millimetres as a random sensor reports them, 0 where it reports nothing.

    The subject is `subject` mm away, where a pixel is `pixel` mm wide.
    """
    depth = (
        structured_light(depth, subject, pixel, rng) if rng.random() < 0.5 else _flight(depth, subject, rng)
    )
    if rng.random() < 0.35:
        grain = np.exp(rng.uniform(0, np.log(max(1.1, 12 / pixel))))
        depth[noise(depth.shape, grain, rng) > rng.uniform(1.2, 2.6)] = 0
    return np.maximum(depth, 0)


def as_sensed(capsules: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Sensors fatten fingers, or pare them down."""
    return capsules + np.tile([0, 0, 0, rng.triangular(-1.5, 0.5, 4.5)], 2)


@functools.cache
def _white_noise() -> np.ndarray:
    return np.random.default_rng(0).standard_normal((_NOISE_SIZE, _NOISE_SIZE), np.float32)


def noise(shape: tuple[int, ...], grain: float, rng: np.random.Generator) -> np.ndarray:
    """Noise of about unit variance whose blobs are `grain` pixels wide."""
    # Cutting from one sheet is several times faster than drawing fresh numbers.
    rows, columns = (max(2, round(side / max(grain, 1))) for side in shape)
    y, x = rng.integers(0, (_NOISE_SIZE - rows, _NOISE_SIZE - columns))
    sheet = _white_noise()[y : y + rows, x : x + columns]
    return sheet if (rows, columns) == shape else cv2.resize(sheet, shape[::-1]) * np.float32(1.35)


def _edges(depth: np.ndarray) -> np.ndarray:
    cross = cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))
    return cv2.morphologyEx(depth, cv2.MORPH_GRADIENT, cross)


def _soften(depth: np.ndarray, sigma: float) -> np.ndarray:
    """Blurs the relief of surfaces, and leaves the steps between them."""
    blurred = cv2.GaussianBlur(depth, (0, 0), sigma)
    return np.where(np.abs(blurred - depth) < 12, blurred, depth)


def structured_light(
    depth: np.ndarray,
    subject: float,
    pixel: float,
    rng: np.random.Generator,
    baselines: tuple[int, int] = (15, 80),
) -> np.ndarray:
    """Pattern and stereo sensors: merged, ragged outlines, stepped depth, and a shadow beside each object.

    The projector stands between `baselines` mm from the camera.
    """
    if pixel < 4 and rng.random() < 0.7:
        depth = cv2.medianBlur(depth, 5 if pixel < 2.2 and rng.random() < 0.6 else 3)
    depth = _soften(depth, max(0.5, rng.uniform(1.5, 4.5) / pixel))
    shadow = np.zeros(depth.shape, bool)
    if rng.random() < 0.8:
        shadow = _shadow(depth, rng.uniform(*baselines) * subject / pixel, rng)
    waviness = np.float32(rng.uniform(0, 2.5) / subject)
    depth = depth * (1 + waviness * noise(depth.shape, rng.uniform(2, 8), rng))
    if rng.random() < 0.3:
        # Stereo matching makes hills of far walls.
        hills = noise(depth.shape, rng.uniform(6, 25), rng) * np.float32(rng.uniform(0.003, 0.02))
        depth = depth * (1 + hills * (depth > subject + 200))
    step = np.float32(rng.uniform(0.5, 6) / subject**2)
    depth = 1 / (np.maximum(np.rint(1 / depth / step), 1) * step)
    depth[shadow | (depth > min(0.9 * FAR, subject + rng.uniform(300, 9000)))] = 0
    ragged = np.float32(rng.uniform(0.2, 1.6) / pixel)
    rows, columns = np.indices(depth.shape, dtype=np.float32)
    grain = rng.uniform(4, 12) / pixel
    columns += ragged * noise(depth.shape, grain, rng)
    rows += ragged * noise(depth.shape, grain, rng)
    depth = cv2.remap(depth, columns, rows, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
    if rng.random() < 0.3:
        depth[(_edges(depth) > 20) & (noise(depth.shape, 2 * grain, rng) > rng.uniform(0.4, 1.5))] = 0
    return depth


def _shadow(depth: np.ndarray, baseline: float, rng: np.random.Generator) -> np.ndarray:
    """The pixels that a projector beside the camera can't light. `baseline` is in mm × pixels."""
    mirrored = rng.random() < 0.5
    depth = depth[:, ::-1] if mirrored else depth
    seen_at = np.arange(depth.shape[1]) - baseline / depth
    columns = np.rint(seen_at - seen_at.min()).astype(np.int64)
    width = int(columns.max()) + 1
    columns += np.arange(depth.shape[0])[:, None] * width
    lit = np.full(depth.shape[0] * width, FAR, np.float32)
    np.minimum.at(lit, columns.ravel(), depth.ravel())
    shadow = depth > lit[columns] + _EDGE
    return shadow[:, ::-1] if mirrored else shadow


def _flight(depth: np.ndarray, subject: float, rng: np.random.Generator) -> np.ndarray:
    """Time-of-flight sensors: mixed or dropped pixels along edges, and speckle where little light returns."""
    reach = subject + np.exp(rng.uniform(np.log(300), np.log(6000)))
    # Nearer surfaces return more light, so they win the pixels along an edge.
    light = 1 / (depth * depth)
    sigma = rng.uniform(0.3, 0.9)
    depth = cv2.GaussianBlur(depth * light, (0, 0), sigma) / cv2.GaussianBlur(light, (0, 0), sigma)
    dim = depth > min(reach, 0.9 * FAR)
    dropped = np.zeros_like(dim)
    if rng.random() < 0.45:
        dropped = depth - cv2.erode(depth, _SQUARE) > rng.uniform(25, 120)
        dropped &= cv2.dilate(depth, _SQUARE) - depth > 10
        # Some mixed pixels escape the sensor's filter, with any depth at all.
        escaped = dropped & (noise(depth.shape, 2, rng) > rng.uniform(0.3, 2.5))
        depth = np.where(escaped, subject + 50 + 70 * noise(depth.shape, 5, rng), depth).astype(np.float32)
        dropped &= ~escaped
    spread = np.float32(rng.uniform(0.5, 4.5)) * np.minimum(depth / np.float32(subject), 4)
    depth = depth + noise(depth.shape, 1, rng) * spread
    if rng.random() < 0.5:
        # The phase wraps around, so the speckle is often nearer than the subject.
        wrap = np.float32(reach * rng.uniform(1, 2))
        wildness = np.float32(rng.uniform(0.03, 0.25)) * (1.2 + 0.5 * noise(depth.shape, 60, rng))
        speckle = depth + wrap * (wildness * noise(depth.shape, 1, rng) + 0.1 * noise(depth.shape, 90, rng))
        depth = np.where(dim, speckle - wrap * np.floor(speckle / wrap), depth)
    else:
        dropped |= dim
        dropped |= (depth > subject + 250) & (
            noise(depth.shape, 50, rng) + 0.5 * noise(depth.shape, 1, rng) > rng.uniform(0.5, 3)
        )
    depth[dropped] = 0
    return depth
