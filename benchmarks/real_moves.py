"""What `watch --model signs --moves` gives on real clips: `python benchmarks/real_moves.py DATA_DIR`."""

import argparse
import time
from pathlib import Path

import numpy as np

from gesture import Recognizer
from gesture.sources import open_stream

DESK = ["swipe_left"] * 3 + ["swipe_right"] * 2 + ["thumbs_up", "thumbs_down", "thumbs_up"]
# By how a clip's name begins. Its turn is named as the picture shows it, which is the person's other.
_STEPS = {
    "horizontal": {"left", "right"},
    "vertical": {"up", "down"},
    "circle-cw": {"anticlockwise"},
    "circle-ccw": {"clockwise"},
    "none": set(),
}


def entries(recognizer: Recognizer, path: Path) -> list[str]:
    """Entries and swipes, without steps."""
    return [event.label for event in recognizer.watch(open_stream(path), moves=True) if event.move is None]


def wrong_moves(recognizer: Recognizer, data: Path) -> dict[str, set[str]]:
    """The steps and swipes of each clip in `moves/` that gave other than its own."""
    wrong = {}
    for path in sorted((data / "moves").iterdir()):
        events = recognizer.watch(open_stream(path), moves=True)
        came = {event.move or event.label for event in events} - set(recognizer.labels)
        if came != _STEPS[path.stem.rpartition("-")[0]]:
            wrong[path.name] = came
    return wrong


def false_in_life(recognizer: Recognizer, data: Path) -> list[str]:
    return [
        f"{path.name}: {label}"
        for path in sorted((data / "life").iterdir())
        for label in entries(recognizer, path)
    ]


def tracked_time(signs: Recognizer, paths: list[Path]) -> float:
    """The processor time of frames with a hand, over the default model's without moves. They take turns."""
    totals, default = np.zeros(2), Recognizer.load()
    for path in paths:
        streams = signs.stream(moves=True), default.stream()
        for index, frame in enumerate(open_stream(path)):
            seconds, hands = np.zeros(2), []
            for turn in (index % 2, 1 - index % 2):
                began = time.process_time()
                hands.append(streams[turn].step(frame).hands)
                seconds[turn] = time.process_time() - began
            totals += seconds * (all(hands) and path != paths[0])  # The first clip loads the models.
    return totals[0] / totals[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with clips/, life/, moves/ and video/")
    recognizer, data = Recognizer.load("signs"), parser.parse_args().data
    print("desk-swipes:", *entries(recognizer, data / "clips/colour/desk-swipes.mp4"), flush=True)
    print("Wrong in moves/:", wrong_moves(recognizer, data) or "none", flush=True)
    for kind in ("depth", "colour"):
        ratio = tracked_time(recognizer, sorted(data.glob(f"video/{kind}-*"))[:6])
        print(f"A tracked {kind} frame, over the default model without moves: {ratio:.2f}", flush=True)
    print("False in life/:", ", ".join(false_in_life(recognizer, data)) or "none")


if __name__ == "__main__":
    main()
