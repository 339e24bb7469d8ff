"""Real photos of digits, set into a large room: `python benchmarks/across_the_room.py DATA_DIR`.

Each photo of `colour/standing` is scaled until its hand has the given length, and set at a random place into
a photo of `colour/rooms`. A stream has a camera's grain, and must enter the digit within 2 s.
"""

import argparse
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import count
from pathlib import Path

import cv2
import numpy as np
from bad_light import digit_photos

from gesture import Recognizer
from gesture.hands.hand import Box
from gesture.sources.frame import Frame

FULL_HD = (1920, 1080)
_FPS = 10  # A slow camera gives the search the fewest frames.
_WITHIN = 2.0  # seconds
_LEAD_IN = 3.0  # seconds before the hand is raised, in which the tracker searches the room
_RAISING = 0.4  # seconds
_GRAIN = 3  # levels of 255


@dataclass(frozen=True)
class Scene:
    digit: str
    room: np.ndarray
    shown: np.ndarray  # the room with the man in it
    hand: Box


def scenes(
    recognizer: Recognizer, data: Path, length: int, size: tuple[int, int] = FULL_HD, every: int = 1
) -> Iterator[Scene]:
    rooms = sorted((data / "colour/rooms/none").iterdir())
    for file in digit_photos(data, "standing")[::every]:
        rng = np.random.default_rng([length, *file.name.encode()])
        photo, room = cv2.imread(str(file)), cv2.resize(cv2.imread(str(rng.choice(rooms))), size)
        box = np.array(recognizer.predict(photo).box)
        scale = length / box[2:].max()
        photo = cv2.resize(photo, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        height, width = np.minimum(photo.shape[:2], size[::-1])
        x, y = rng.integers(size[0] - width + 1), rng.integers(size[1] - height + 1)
        shown = room.copy()
        shown[y : y + height, x : x + width] = photo[:height, :width]
        yield Scene(file.parent.name, room, shown, tuple(np.rint(box * scale + (x, y, 0, 0)).astype(int)))


def held(scene: Scene) -> Callable[[float], np.ndarray | None]:
    """The hand is up, and still, when the stream begins."""
    return lambda time: scene.shown if time >= 0 else None


def appearing(scene: Scene) -> Callable[[float], np.ndarray]:
    """The man is there from one frame to the next, so that far more changes than his hand."""
    return lambda time: scene.shown if time >= 0 else scene.room


def raised(scene: Scene) -> Callable[[float], np.ndarray]:
    """He stands there, and then his hand rises by three of its lengths."""
    x, y, width, height = scene.hand
    mask = np.zeros(scene.shown.shape[:2], np.uint8)
    margin = max(width, height) // 5
    cv2.rectangle(mask, (x - margin, y - margin), (x + width + margin, y + height + margin), 1, cv2.FILLED)
    waiting = scene.shown.copy()
    waiting[mask > 0] = np.median(scene.shown[mask > 0], axis=0)

    def picture(time: float) -> np.ndarray:
        if not 0 <= time < _RAISING:
            return waiting if time < 0 else scene.shown
        drop = round(3 * max(width, height) * (1 - time / _RAISING) ** 2)
        lowered = (np.roll(each, drop, axis=0) for each in (scene.shown, mask))
        return cv2.copyTo(*lowered, waiting.copy())

    return picture


def raised_in_a_busy_room(scene: Scene) -> Callable[[float], np.ndarray]:
    """Meanwhile, in the other half of the room, a large screen plays and something passes below it."""
    quiet, (height, width) = raised(scene), scene.room.shape[:2]
    left = 0 if scene.hand[0] > width / 2 else 2 * width // 3

    def picture(time: float) -> np.ndarray:
        pixels, shift = quiet(time).copy(), round(time * width / 8)
        screen = pixels[: height // 2, left : left + width // 3]
        screen[:] = np.roll(scene.room[-len(screen) :, : width // 3], shift, axis=1)
        pixels[3 * height // 4 :, left + shift % (width // 4) :][:, : width // 12] = (60, 90, 140)
        return pixels

    return picture


STREAMS = {
    "held from the start": held,
    "appearing": appearing,
    "raised": raised,
    "raised in a busy room": raised_in_a_busy_room,
}


@cache
def _grain(shape: tuple[int, ...], number: int) -> np.ndarray:
    return np.random.default_rng(number).normal(0, _GRAIN, shape).astype(np.int8)


def is_entered(recognizer: Recognizer, scene: Scene, how: str, fps: float = _FPS) -> bool:
    """Whether the first entry is the digit, and comes in time."""
    stream, picture = recognizer.stream(), STREAMS[how](scene)
    for number in count(round(-_LEAD_IN * fps)):
        if (time := number / fps) > _WITHIN:
            break
        if (pixels := picture(time)) is not None:
            pixels = cv2.add(pixels, _grain(pixels.shape, number % 5), dtype=cv2.CV_8U)
            if events := stream.step(Frame(pixels, "colour", time=_LEAD_IN + time)).events:
                return time >= 0 and events[0].label == scene.digit
    return False


def is_read(recognizer: Recognizer, scene: Scene) -> bool:
    return recognizer.predict(scene.shown).label == scene.digit


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with colour/")
    parser.add_argument("--lengths", type=int, nargs="+", default=[82, 55], help="of the hand, in pixels")
    parser.add_argument("--size", type=int, nargs=2, default=FULL_HD, help="of the frame")
    parser.add_argument("--fps", type=float, default=_FPS)
    parser.add_argument("--every", type=int, default=1, help="take every Nth photo")
    arguments = parser.parse_args()
    recognizer = Recognizer.load()
    print("| Hand | Photos | Stills", *STREAMS, sep=" | ", end=" |\n" + "|---" * (len(STREAMS) + 3) + "|\n")
    for length in arguments.lengths:
        results = [
            [
                1,
                is_read(recognizer, scene),
                *(is_entered(recognizer, scene, how, arguments.fps) for how in STREAMS),
            ]
            for scene in scenes(recognizer, arguments.data, length, tuple(arguments.size), arguments.every)
        ]
        print(f"| {length} px", *np.sum(results, axis=0), sep=" | ", end=" |\n", flush=True)


if __name__ == "__main__":
    main()
