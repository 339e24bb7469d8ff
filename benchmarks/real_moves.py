"""What `watch --model signs --moves` gives on real clips: `python benchmarks/real_moves.py DATA_DIR`."""

import argparse
from pathlib import Path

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with clips/, life/ and moves/")
    recognizer, data = Recognizer.load("signs"), parser.parse_args().data
    print("desk-swipes:", *entries(recognizer, data / "clips/colour/desk-swipes.mp4"), flush=True)
    print("Wrong in moves/:", wrong_moves(recognizer, data) or "none", flush=True)
    print("False in life/:", ", ".join(false_in_life(recognizer, data)) or "none")


if __name__ == "__main__":
    main()
