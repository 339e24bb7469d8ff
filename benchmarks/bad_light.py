"""Real photos of digits in bad light: `python benchmarks/bad_light.py DATA_DIR [--every N]`."""

import argparse
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from gesture import Recognizer
from gesture.render.poses import DIGITS
from gesture.sources.frame import Frame
from gesture.tracking.search import find_hands

_NOISE = 2.0  # levels of 255, in each channel of each pixel
_RED_LAMP = (0.15, 0.25, 1.0)  # what is left of blue, green and red
_NITRILE = (1.3, 0.85, 0.35)
_SKIN = ((0, 135, 80), (255, 180, 130))  # in YCrCb
_HAND_MARGIN = 0.04  # of its length, by which a hand may exceed its outline
_DOTS = 0.01  # to a pixel

Light = Callable[[np.ndarray, np.random.Generator], np.ndarray]


def _sensed(light: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    noise = _NOISE * rng.standard_normal(light.shape, np.float32)
    return np.rint(light + noise).clip(0, 255).astype(np.uint8)


def dim(bgr: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return _sensed(bgr * np.float32(0.1), rng)


def red(bgr: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return _sensed(bgr * np.float32(_RED_LAMP), rng)


def _skin(bgr: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each pixel's brightness, and its share of skin from 0 to 1."""
    planes = cv2.cvtColor(bgr, cv2.COLOR_BGR2YCrCb)
    skin = cv2.blur(cv2.inRange(planes, *_SKIN), (3, 3))[..., None] / np.float32(255)
    return planes[..., :1].astype(np.float32), skin


def _hand(bgr: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `_skin`, for the hand alone. A wall of the same colour would leave no hand to see."""
    (grey, skin), inside = _skin(bgr), np.zeros(bgr.shape[:2], np.uint8)
    for hand in find_hands(Frame(bgr, "colour")).hands:
        cv2.fillPoly(inside, [np.rint(hand.outline).astype(np.int32)], 1)
        beyond = cv2.distanceTransform(1 - inside, cv2.DIST_L2, 3)[..., None] / max(hand.box[2:])
        skin = np.maximum(
            skin * (beyond < _HAND_MARGIN), cv2.blur(inside.astype(np.float32), (3, 3))[..., None]
        )
    return grey, skin


def gloved(covered: Callable, gain: float | tuple[float, ...], offset: float = 0) -> Light:
    """What is `covered` takes the glove's colour, and keeps `gain` of its shading."""

    def light(bgr: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        grey, skin = covered(bgr)
        return _sensed(skin * (grey * np.float32(gain) + offset) + (1 - skin) * bgr, rng)

    return light


def night_vision(bgr: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The camera's own lamp leaves the room dim, and burns out the hand that is near it."""
    grey, skin = _hand(bgr)
    near = cv2.GaussianBlur(skin, (0, 0), 1.5)[..., None]
    return _sensed(grey * (0.4 + 1.8 * near), rng).repeat(3, axis=2)


def dotted(bgr: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The infrared picture of a depth camera, whose emitter strews it with dots."""
    grey, _ = _skin(bgr)
    dots = cv2.GaussianBlur((rng.random(grey.shape[:2]) < _DOTS).astype(np.float32), (0, 0), 1.0)[..., None]
    return _sensed(0.6 * grey + dots * (400 + 4 * grey), rng).repeat(3, axis=2)


LIGHTS: dict[str, Light] = {
    "a tenth of the light": dim,
    "a red lamp": red,
    "night vision": night_vision,
    "an emitter's dots": dotted,
    "blue gloves": gloved(_skin, _NITRILE),
    "white gloves": gloved(_hand, 0.3, 185),
    "black gloves": gloved(_hand, 0.18, 8),
}


def digit_photos(data: Path, *sets: str) -> list[Path]:
    return [file for name in sets for d in DIGITS for file in sorted((data / "colour" / name / d).iterdir())]


def read_in(light: str, recognizer: Recognizer, photos: list[Path]) -> tuple[int, int]:
    """How many of `photos` are read right, and how many as another digit."""
    right = wrong = 0
    for file in photos:
        rng = np.random.default_rng(list(file.name.encode()))
        prediction = recognizer.predict(LIGHTS[light](cv2.imread(str(file)), rng))
        right += prediction.label == file.parent.name
        wrong += prediction.label not in (None, file.parent.name)
    return right, wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with colour/")
    parser.add_argument("--every", type=int, default=1, help="take every Nth photo")
    arguments = parser.parse_args()
    recognizer, photos = (
        Recognizer.load(),
        digit_photos(arguments.data, "hagrid", "webcam")[:: arguments.every],
    )
    print(f"| {len(photos)} photos, with | Right | Another digit |\n|---|---|---|")
    for light in LIGHTS:
        right, wrong = read_in(light, recognizer, photos)
        print(f"| {light} | {right} ({right / len(photos):.0%}) | {wrong} |", flush=True)


if __name__ == "__main__":
    main()
