"""Real photos of digits in bad light: `python benchmarks/bad_light.py DATA_DIR [--every N]`."""

import argparse
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np

from gesture import Recognizer
from gesture.render.poses import DIGITS

_NOISE = 2.0  # levels of 255, in each channel of each pixel
_RED_LAMP = (0.15, 0.25, 1.0)  # what is left of blue, green and red
_NITRILE = (1.3, 0.85, 0.35)
_SKIN = ((0, 135, 80), (255, 180, 130))  # in YCrCb


def _sensed(light: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    noise = _NOISE * rng.standard_normal(light.shape, np.float32)
    return np.rint(light + noise).clip(0, 255).astype(np.uint8)


def dim(bgr: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return _sensed(bgr * np.float32(0.1), rng)


def red(bgr: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    return _sensed(bgr * np.float32(_RED_LAMP), rng)


def gloved(bgr: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """All that has the colour of skin keeps its shading and turns blue."""
    planes = cv2.cvtColor(bgr, cv2.COLOR_BGR2YCrCb)
    skin = cv2.blur(cv2.inRange(planes, *_SKIN), (3, 3))[..., None] / np.float32(255)
    return _sensed(skin * planes[..., :1] * np.float32(_NITRILE) + (1 - skin) * bgr, rng)


LIGHTS: dict[str, Callable[[np.ndarray, np.random.Generator], np.ndarray]] = {
    "a tenth of the light": dim,
    "a red lamp": red,
    "blue gloves": gloved,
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
