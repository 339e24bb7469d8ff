"""Long rendered sequences with known entries, on which the entry rules are tuned.

`python benchmarks/rendered_sequences.py` prints the errors of each kind of episode. A skeleton moves and
changes shape as hands do, with the landmark network's errors, and passes through the drawing and the shipped
SVM. No network runs, so this tries the rules and the colour head, and not the finder.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from gesture import Recognizer
from gesture.hands.colour.version_1 import draw_patch
from gesture.hands.hand import Hand
from gesture.model.classifier import Classifier
from gesture.render.poses import DIGITS, named_pose, random_pose
from gesture.streaming.evidence import Sighting
from gesture.streaming.hold import Hold
from gesture.streaming.options import DEFAULTS, WatchOptions
from gesture.tracking.path import Path, Point
from rebuild.colour_hands import reported_joints
from svm.metrics import edit_distance

RATE = 30  # frames/s; every third frame makes the slow camera
LENGTH = 100  # of the hand, in pixels
_RESTING = ("relaxed", "grip", "half closed", "cup", "fist", "thumb")
_LOST = 0.04  # share of frames in which the finder misses the hand
_JITTER = 0.015  # of the palm's centre, in hand lengths
_WANDER = 2.5  # of each joint, in millimetres, over about half a second


@dataclass(frozen=True)
class Move:
    """To a shape and a place, in hand lengths, within `seconds`. The shape is reached at `formed` of them."""

    shape: str
    place: tuple[float, float]
    seconds: float
    formed: float = 1.0


Seen = tuple[dict[str, float], tuple[float, float]] | None  # probabilities and the palm's centre


@dataclass(frozen=True)
class Episode:
    kind: str
    digits: list[str]
    settled: float  # seconds after which the first digit is formed and in place
    frames: list[Seen]


Script = tuple[list[str], list[Move]]
_UP, _DOWN = (0.0, 0.0), (0.5, 2.0)


def _shown(rng: np.random.Generator, rise: float, formed: float, held: float) -> Script:
    digit = str(rng.choice(DIGITS))
    return [digit], [Move(digit, _UP, rise, formed), Move(digit, _UP, held), Move("relaxed", _DOWN, 0.5, 0.6)]


def _counted(rng: np.random.Generator) -> Script:
    digits = rng.permutation(DIGITS)[:3].tolist()
    moves = [Move(digits[0], _UP, 0.7), Move(digits[0], _UP, 0.8)]
    for digit in digits[1:]:
        moves += [Move(digit, _UP, rng.uniform(0.15, 0.4)), Move(digit, _UP, rng.uniform(0.6, 1.2))]
    return digits, [*moves, Move("relaxed", _DOWN, 0.5)]


def _unfolded(rng: np.random.Generator) -> Script:
    fingers = [Move(digit, _UP, rng.uniform(0.12, 0.28)) for digit in "12345"]
    return ["5"], [Move("fist", _UP, 0.6), *fingers, Move("5", _UP, 1.0), Move("relaxed", _DOWN, 0.5)]


def _swept(rng: np.random.Generator) -> Script:
    digit = str(rng.choice(DIGITS))
    ends = [(side * rng.uniform(0.5, 1.2), 0.0) for side in (1, -1, 1, -1)[: rng.integers(2, 5)]]
    return [], [*(Move(digit, end, rng.uniform(0.35, 0.6)) for end in ends), Move("relaxed", _DOWN, 0.5)]


def _rested(rng: np.random.Generator) -> Script:
    shape = str(rng.choice(_RESTING))
    return [], [Move(shape, _UP, 0.7), Move(shape, _UP, 4.0), Move(shape, _DOWN, 0.6)]


SCRIPTS: dict[str, Callable[[np.random.Generator], Script]] = {
    "held": lambda rng: _shown(rng, rng.uniform(0.5, 1.0), rng.uniform(0.3, 1.0), rng.uniform(0.7, 1.5)),
    "0.6 s, still arriving": lambda rng: _shown(rng, 0.8, 0.6, 0.2),
    "counted in place": _counted,
    "unfolded finger by finger": _unfolded,
    "swept or waved": _swept,
    "at rest": _rested,
}


def episodes(classifier: Classifier, each: int, seed: int) -> Iterator[Episode]:
    rng = np.random.default_rng(seed)
    for kind, script in SCRIPTS.items():
        for _ in range(each):
            digits, moves = script(rng)
            yield Episode(kind, digits, moves[0].seconds, _filmed(classifier, moves, rng))


def _filmed(classifier: Classifier, moves: list[Move], rng: np.random.Generator) -> list[Seen]:
    person = int(rng.integers(2**32))  # the same seed gives each shape the same proportions and view
    shapes = {
        name: reported_joints(
            (random_pose if name in DIGITS else named_pose)(name, rng), np.random.default_rng(person)
        )
        for name in dict.fromkeys(["relaxed", *(move.shape for move in moves)])
    }
    joints, places, error = [shapes["relaxed"]], [np.array(_DOWN)], np.zeros((21, 3))
    for move in moves:
        shares = np.linspace(0, 1, max(round(move.seconds * RATE), 1) + 1)[1:]
        joints += _eased(joints[-1], shapes[move.shape], np.minimum(shares / move.formed, 1))
        places += _eased(places[-1], np.array(move.place), shares)
    hands, kept = [], np.exp(-2 / RATE)
    for true in joints:
        error = kept * error + np.sqrt(1 - kept**2) * rng.normal(0, _WANDER, (21, 3))
        hands.append(Hand(draw_patch(true + error), (0, 0, 1, 1), np.zeros((1, 2)), 0.0, (0.0, 0.0)))
    centres = LENGTH * (places + rng.normal(0, _JITTER, (len(places), 2)))
    return [
        (probabilities, (x, y)) if rng.random() > _LOST else None
        for probabilities, (x, y) in zip(classifier.probabilities(hands), centres.tolist(), strict=True)
    ] + [None] * RATE


def _eased(start: np.ndarray, end: np.ndarray, shares: np.ndarray) -> list[np.ndarray]:
    """With the least jerk, as people move."""
    return [start + (end - start) * share**3 * (10 - 15 * share + 6 * share**2) for share in shares]


@dataclass
class Score:
    digits: int = 0
    errors: int = 0  # by edit distance


def _sightings(frames: list[Seen], start: float, fps: int) -> Iterator[tuple[float, list[Sighting]]]:
    path = Path()
    for index, seen in enumerate(frames):
        time = start + index / fps
        if seen:
            path.add(Point(time, seen[1], LENGTH))
        yield time, [Sighting(1, seen[0], (0, 0, LENGTH, LENGTH), path.speed)] if seen else []


def scores(
    played: list[Episode], fps: int, options: WatchOptions = DEFAULTS
) -> tuple[dict[str, Score], float]:
    """The episodes as one stream. Also gives the median seconds from a settled digit to its entry."""
    hold, time, delays = Hold(), 0.0, []
    totals = {kind: Score() for kind in SCRIPTS}
    for episode in played:
        frames = episode.frames[:: RATE // fps]
        steps = [hold.step(*timed, options) for timed in _sightings(frames, time, fps)]
        events = [event for event in steps if event]
        totals[episode.kind].digits += len(episode.digits)
        totals[episode.kind].errors += edit_distance(episode.digits, [event.label for event in events])
        if episode.kind == "held" and events:
            delays.append(events[0].time - time - episode.settled)
        time += len(frames) / fps
    return totals, float(np.median(delays))


def main(each: int = 50) -> None:
    played = list(episodes(Recognizer.load().classifiers["colour"], each, seed=1))
    (slow, slow_delay), (fast, fast_delay) = scores(played, 10), scores(played, RATE)
    print(f"| {each} episodes | Digits | Errors at 10 frames/s | At 30 |\n|---|---|---|---|")
    for kind in SCRIPTS:
        print(f"| {kind} | {slow[kind].digits} | {slow[kind].errors} | {fast[kind].errors} |")
    print(f"| Median from a settled hand to its entry | | {slow_delay:.2f} s | {fast_delay:.2f} s |")


if __name__ == "__main__":
    main()
