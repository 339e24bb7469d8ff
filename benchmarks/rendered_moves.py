"""Swipes, slides and circles in rendered depth and colour frames: `python benchmarks/rendered_moves.py`.

The frames take the whole route, networks and tracker included. Speeds, sizes, blur, dropped frames and the
way back after a swipe are drawn at random. The hand is a cut-out that never turns, so a person is harder.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from gesture import Recognizer
from gesture.render.capsules import Camera, draw_capsules, moved
from gesture.render.hand_model import forearm_capsules, hand_capsules
from gesture.render.poses import named_pose
from gesture.render.skeleton import landmarks, rotation
from gesture.sources.frame import Frame, Kind

_CAMERA = Camera(480, 360, 450)
_DISTANCE, _WALL = 1000, 1600  # mm
_LENGTH = 190 * _CAMERA.focal / _DISTANCE  # of the hand, in pixels
_SKIN = np.array([140, 165, 215])
_TICK = 0.005  # seconds between the places of a path
_BELOW = 3.2  # hand lengths under the frame's middle, where the hand is out of view
_EXPOSURES = 7  # pictures that make one blurred frame


@dataclass(frozen=True)
class Act:
    path: np.ndarray  # (ticks, 2) in hand lengths from the frame's middle
    wanted: list[str]  # the events' labels, with the move after a step's
    slack: int = 0  # steps more or fewer that are still right

    def is_met_by(self, events: list[str]) -> bool:
        missing, extra = Counter(self.wanted) - Counter(events), Counter(events) - Counter(self.wanted)
        return set(events) == set(self.wanted) and (missing + extra).total() <= self.slack


def _through(start: tuple[float, float], *stops: tuple[float, float, float]) -> np.ndarray:
    """To each x and y within its seconds, with the least jerk, as people move."""
    places = [np.array(start)]
    for *end, seconds in stops:
        share = np.linspace(0, 1, round(seconds / _TICK) + 1)[1:, None]
        places += list(places[-1] + (end - places[-1]) * share**3 * (10 - 15 * share + 6 * share**2))
    return np.array(places)


def swipes(rng: np.random.Generator) -> Act:
    """One or two in a row. The hand comes back at the same height, or is lowered where it is."""
    side, times = int(rng.choice([-1, 1])), int(rng.integers(1, 3))
    x, slope = side * rng.uniform(0.9, 1.5), rng.uniform(-0.2, 0.2)
    stops = [(-x, _BELOW, 0.3), (-x, 0, 0.5), (-x, 0, rng.uniform(0, 0.2))]
    for swipe in range(times):
        stops += [(x, slope, rng.uniform(0.3, 0.65)), (x, slope, rng.uniform(0.05, 0.6))]
        if swipe < times - 1 or rng.random() < 0.5:
            stops += [(-x, 0, rng.uniform(0.4, 1.0)), (-x, 0, rng.uniform(0.05, 0.3))]
    path = _through((-x, _BELOW), *stops, (stops[-1][0], _BELOW, 0.5))
    return Act(path, ["swipe_left" if side > 0 else "swipe_right"] * times)


def slide(rng: np.random.Generator) -> Act:
    move, (x, y) = [("up", (0, -1)), ("down", (0, 1)), ("left", (1, 0)), ("right", (-1, 0))][rng.integers(4)]
    length = rng.uniform(0.8, 2.0)
    start, end = ((sign * x * length / 2, sign * y * length / 2) for sign in (-1, 1))
    stops = [(*start, 0.6), (*start, 0.8), (*end, length * rng.uniform(0.8, 1.6)), (*end, 0.6)]
    return Act(_through((start[0], _BELOW), *stops), ["5"] + [f"5 {move}"] * int(2 * length), slack=1)


def circles(rng: np.random.Generator) -> Act:
    side, turns, radius = int(rng.choice([-1, 1])), rng.uniform(1.3, 2.3), rng.uniform(0.5, 1.0)
    angles = np.linspace(0, 2 * np.pi * turns, round(turns * rng.uniform(1.1, 2.2) / _TICK))
    round_path = radius * np.column_stack([-side * np.cos(angles) * rng.uniform(0.75, 1.2), -np.sin(angles)])
    path = np.vstack([_through((round_path[0, 0], _BELOW), (*round_path[0], 0.6)), round_path])
    return Act(path, ["5 anticlockwise" if side > 0 else "5 clockwise"] * int(4 * turns), slack=1)


def tremor(rng: np.random.Generator) -> Act:
    shakes = [(*rng.uniform(-0.06, 0.06, 2), rng.uniform(0.1, 0.3)) for _ in range(12)]
    return Act(_through((0, _BELOW), (0, 0, 0.6), *shakes), ["5"])


ACTS: dict[str, Callable[[np.random.Generator], Act]] = {
    "swipes": swipes,
    "slide": slide,
    "circles": circles,
    "tremor": tremor,
}


def _cut_out(kind: Kind) -> np.ndarray:
    """An open hand on its forearm, in the frame's middle. The last channel is its mask."""
    rng, turn = np.random.default_rng(1), np.diag([1.0, -1, -1])
    hand = hand_capsules(landmarks(named_pose("five", rng), rng), rng)
    forearm = forearm_capsules(rotation(0, 0.3) @ (0, -1, 0), rng)[0]
    fine = Camera(3 * _CAMERA.width, 3 * _CAMERA.height, 3 * _CAMERA.focal)
    depth = np.full((fine.height, fine.width), _WALL, np.float32)
    draw_capsules(depth, moved(np.vstack([hand, forearm]), turn, np.array([0, 60, _DISTANCE])), fine)
    mask = (depth < _WALL)[..., None]
    if kind == "depth":
        return np.dstack([depth[..., None] * mask, mask])[1::3, 1::3].astype(np.float32)
    slope_y, slope_x = np.gradient(cv2.bilateralFilter(depth, 0, 6, 3) * fine.focal / _DISTANCE)
    light = (1 - 0.4 * slope_x - 0.5 * slope_y) / np.sqrt(1.41 * (1 + slope_x**2 + slope_y**2))
    shaded = np.dstack([(0.4 + 0.6 * light.clip(0, 1))[..., None] * _SKIN * mask, mask]).astype(np.float32)
    return cv2.resize(shaded, (_CAMERA.width, _CAMERA.height), interpolation=cv2.INTER_AREA)


def _filmed(act: Act, cut_out: np.ndarray, kind: Kind, rng: np.random.Generator) -> Iterator[Frame]:
    fps, size = rng.choice([15, 30]), (_CAMERA.width, _CAMERA.height)
    exposure, grains = rng.uniform(0.005, 0.03), rng.normal(0, 2, (5, *size[::-1], 1)).astype(np.float32)
    for index, time in enumerate(np.arange(0, len(act.path) * _TICK, 1 / fps)):
        if rng.random() < 0.05:
            continue
        ticks = np.rint((time + np.linspace(0, exposure, _EXPOSURES)) / _TICK).astype(int)
        shifts = np.unique(np.rint(_LENGTH * act.path[np.minimum(ticks, len(act.path) - 1)]), axis=0)
        seen = sum(cv2.warpAffine(cut_out, np.column_stack([np.eye(2), each]), size) for each in shifts)
        values, cover = seen[..., :-1] / len(shifts), seen[..., -1:] / len(shifts)
        pixels = values + (1 - cover) * (_WALL if kind == "depth" else 70) + grains[index % len(grains)]
        if kind == "depth":  # A sensor gives no depth where the scene changed during the exposure.
            yield Frame((pixels * (np.abs(cover - 0.5) > 0.3))[..., 0].astype(np.uint16), kind, time=time)
        else:
            yield Frame(pixels.clip(0, 255).astype(np.uint8), kind, time=time)


def mistakes(recognizer: Recognizer, kind: Kind, act_name: str, count: int) -> list[str]:
    """What was wanted and what came, for each of `count` sequences that went wrong."""
    cut_out, wrong = _cut_out(kind), []
    for seed in range(count):
        rng = np.random.default_rng([seed, *act_name.encode()])
        act = ACTS[act_name](rng)
        events = recognizer.watch(_filmed(act, cut_out, kind, rng), moves=True)
        came = [f"{event.label} {event.move or ''}".strip() for event in events]
        if not act.is_met_by(came):
            wrong.append(f"{seed}: {dict(Counter(act.wanted))} gave {dict(Counter(came))}")
    return wrong


def main(count: int = 20) -> None:
    recognizer = Recognizer.load()
    print(f"| Sequences | Right, of {count} | Where not |\n|---|---|---|")
    for kind in ("depth", "colour"):
        for name in ACTS:
            wrong = mistakes(recognizer, kind, name, count)
            print(f"| {kind} {name} | {count - len(wrong)} | {'; '.join(wrong)} |", flush=True)


if __name__ == "__main__":
    main()
