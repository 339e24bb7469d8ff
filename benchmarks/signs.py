"""The model `signs` on the real recordings: `python benchmarks/signs.py DATA_DIR`.

Prints each sign's figure and the digits' beside the default model's, and writes contact sheets of the errors.
The sheets show the recordings, so they are not for committing.
"""

import argparse
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from accuracy import write_errors
from recordings import Judged, count_right, showing

from gesture import Recognizer
from gesture.model.prediction import OTHER
from gesture.render.poses import DIGITS
from gesture.sources import read_frame, walk
from gesture.sources.frame import Frame

DIGIT_SETS = {
    "colour": ["ankara", "hagrid", "webcam", "standing"],
    "depth": ["senz3d", "kinect2", "kinect1", "asl-digits", "car"],
}
_HAGRID = {"call": "call", "dislike": "thumbs_down", "fist": "fist"}
# Its thumb points sideways.
_SENZ3D = {"fist": "fist", "flat": "stop", "horns": "horns", "ok": "ok", "little": OTHER, "thumb": OTHER}
_LETTERS = {"s": "fist", "b": "stop", "y": "call", "f": "ok"}

Labelled = Iterator[tuple[str, Frame]]


class JudgedSign(Judged):
    @property
    def right(self) -> bool:
        return self.prediction.status != "error" and (self.prediction.label or OTHER) == self.truth


def colour_signs(data: Path) -> Labelled:
    for folder in sorted([*data.glob("colour/standing/*"), *data.glob("colour/signs/*")]):
        if folder.name not in DIGITS:
            yield from _labelled(folder.name, [folder])
    for name, sign in _HAGRID.items():
        yield from _labelled(sign, sorted(data.glob(f"colour/hagrid/other/{name}_*")))


def depth_signs(data: Path) -> Labelled:
    for name, sign in _SENZ3D.items():
        yield from _labelled(sign, [data / "depth/senz3d-signs" / name])
    for letter, sign in _LETTERS.items():
        yield from _labelled(sign, sorted(data.glob(f"depth/asl-letters/*/{letter}")))


def depth_thumbs(data: Path) -> Labelled:
    """Senz3D's thumbs, which point to the right, turned up and down, and the drivers' raised ones."""
    for _, frame in _labelled("", [data / "depth/senz3d-signs/thumb"]):
        for sign, quarters in (("thumbs_up", 1), ("thumbs_down", -1)):
            yield sign, replace(frame, pixels=np.rot90(frame.pixels, quarters).copy())
    yield from _labelled("thumbs_up", [data / "depth/car/other/thumb-up"])


def digits(data: Path, kind: str) -> Labelled:
    """Without the take in which a driver's 3 is the OK sign."""
    for name in DIGIT_SETS[kind]:
        for digit in DIGITS:
            files = walk(data.glob(f"{kind}/{name}/{digit}"))
            yield from _labelled(digit, [file for file in files if file.parent.name != "ok"])


def _labelled(label: str, paths: Iterable[Path]) -> Labelled:
    return ((label, read_frame(file)) for file in walk(list(paths)))


def judged(recognizer: Recognizer, frames: Labelled) -> list[Judged]:
    return [JudgedSign(frame, truth, recognizer.predict(frame)) for truth, frame in frames]


def by_label(results: list[Judged]) -> dict[str, tuple[int, int]]:
    """How many frames of each label are right, and of how many."""
    totals = sorted(Counter(one.truth for one in results).items())
    return {label: (count_right(showing(results, label)), total) for label, total in totals}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder with depth/ and colour/")
    parser.add_argument("--sheets", type=Path, default=Path("build/errors"), help="default: %(default)s")
    arguments = parser.parse_args()
    signs, default = Recognizer.load("signs"), Recognizer.load()
    for frames in (colour_signs, depth_signs, depth_thumbs):
        results = judged(signs, frames(arguments.data))
        lost = sum(one.prediction.status == "no_hand" and not one.right for one in results)
        print(f"{frames.__name__}: {count_right(results)} of {len(results)}; no hand found in {lost}")
        for label, (right, total) in by_label(results).items():
            print(f"  {label}: {right} of {total}")
        write_errors(signs, results, arguments.sheets / f"{frames.__name__}.png")
    for kind in DIGIT_SETS:
        ours, usual = (judged(model, digits(arguments.data, kind)) for model in (signs, default))
        print(f"{kind} digits: {count_right(ours)} of {len(ours)}; the default model: {count_right(usual)}")
        write_errors(signs, ours, arguments.sheets / f"{kind}_digits_among_signs.png")


if __name__ == "__main__":
    main()
